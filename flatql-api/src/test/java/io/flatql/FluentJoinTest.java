package io.flatql;

import static io.flatql.FlatQLException.Code.UNSUPPORTED;
import static io.flatql.Offices.failure;
import static io.flatql.Offices.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.mock.MockElasticsearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FluentJoinTest {
  private static final Join ON_COMPANY = Join.on("o.id = e.company");

  private final MockElasticsearch mock = Offices.mock();
  private final FlatQL flatql = FlatQL.connect(mock.client());
  private final Relation offices = flatql.from("offices").as("o").orderBy("o.rank");
  private final Relation employees = flatql.from("employees").as("e").orderBy("e.name");

  record Item(int position, int key, String padding) {}

  @ParameterizedTest
  @CsvSource({
    "LEFT, UK-John UK-Lucy FR-Michel GE-null",
    "INNER, UK-John UK-Lucy FR-Michel",
    "RIGHT, UK-John UK-Lucy FR-Michel null-Mary",
    "FULL_OUTER, UK-John UK-Lucy FR-Michel GE-null null-Mary",
    "LEFT_EXCLUDING, GE-null"
  })
  void keepsTheOrderOfBothSides(JoinType type, String expected) {
    assertThat(lines(offices.join(employees, ON_COMPANY.type(type)).select("o.id", "e.name")))
        .containsExactly(expected.split(" "));
  }

  @Test
  void isLeftUnlessToldOtherwise() {
    assertThat(lines(offices.join(employees, ON_COMPANY).select("o.id"))).endsWith("GE");
  }

  @Test
  void semiJoinGivesEachLeftRowOnceAndOnlyItsColumns() {
    assertThat(lines(offices.join(employees, ON_COMPANY.type(JoinType.SEMI))))
        .containsExactly("UK-1", "FR-2");
  }

  @Test
  void asofJoinTakesTheNearestRow() {
    Join oldestUpTo = Join.on("o.id = e.company AND o.rank * ? >= e.age", 35);
    assertThat(
            lines(offices.join(employees, oldestUpTo.type(JoinType.ASOF)).select("o.id, e.name")))
        .containsExactly("UK-Lucy", "FR-Michel");
    assertThat(
            lines(
                offices
                    .join(employees, oldestUpTo.type(JoinType.ASOF_LEFT))
                    .select("o.id, e.name")))
        .containsExactly("UK-Lucy", "FR-Michel", "GE-null");
  }

  @Test
  void aggregateGivesEachLeftRowAListThatIsNeverNull() {
    Relation staffed =
        offices.join(employees.select("name, company"), ON_COMPANY.aggregate("staff"));
    assertThat(lines(staffed.select("o.id", "staff")))
        .containsExactly(
            "UK-[{name=John, company=UK}, {name=Lucy, company=UK}]",
            "FR-[{name=Michel, company=FR}]",
            "GE-[]");
    assertThat(lines(staffed.select("o.id", "len(staff) AS headcount").where("headcount < 2")))
        .containsExactly("FR-1", "GE-0");
  }

  @ParameterizedTest
  @CsvSource({"INNER, UK-2 FR-1", "SEMI, UK-2 FR-1", "LEFT_EXCLUDING, GE-0"})
  void aggregateKeepsTheLeftRowsOfItsType(JoinType type, String expected) {
    Join join = ON_COMPANY.aggregate("staff").type(type);
    assertThat(lines(offices.join(employees, join).select("o.id", "len(staff)")))
        .containsExactly(expected.split(" "));
  }

  @Test
  void aggregateTakesAnyConditionAndKeepsEqualLeftRowsApart() {
    Relation twice = offices.unionAll(offices).as("o").orderBy("rank");
    Join older = Join.on("e.age > o.rank * 25 AND o.id <> ?", "FR").aggregate("older");
    assertThat(lines(twice.join(employees, older).select("id", "len(older)", "older[2].name")))
        .containsExactly(
            "UK-4-Lucy", "UK-4-Lucy", "FR-0-null", "FR-0-null", "GE-0-null", "GE-0-null");
  }

  @ParameterizedTest
  @EnumSource(names = {"RIGHT", "FULL_OUTER", "ASOF", "ASOF_LEFT"})
  void aggregateRefusesTheTypesThatHaveNoSuchMeaning(JoinType type) {
    assertThat(failure(UNSUPPORTED, () -> ON_COMPANY.type(type).aggregate("staff")))
        .hasMessageContaining(type.name());
  }

  @Test
  void joinsAnyNumberOfSourcesWithAnyMixOfTypes() {
    Relation peers = flatql.from("employees").as("p").orderBy("p.age DESC");
    Relation joined =
        offices
            .join(employees, ON_COMPANY.type(JoinType.FULL_OUTER))
            .where("e.name IS DISTINCT FROM 'Michel'")
            .join(peers, Join.on("p.age > e.age"))
            .select("o._id", "e.name", "p.name");
    assertThat(lines(joined))
        .containsExactly(
            "london-John-null",
            "london-Lucy-John",
            "london-Lucy-Mary",
            "london-Lucy-Michel",
            "berlin-null-null",
            "null-Mary-John");
  }

  @Test
  void limitOfAnInputAppliesBeforeTheJoin() {
    assertThat(
            lines(offices.limit(2).join(employees.limit(3, 1), ON_COMPANY).select("o.id, e.name")))
        .containsExactly("UK-Lucy", "FR-Michel");
  }

  @Test
  void matchesOfLeftRowsThatTieStayTogether() {
    Relation tied = flatql.from("offices").as("o").orderBy("o.rank // 10");
    List<String> pairs = lines(tied.join(employees, Join.on("true")).select("o.id", "e.name"));
    assertThat(pairs).hasSize(12);
    for (int first = 0; first < pairs.size(); first += 4) {
      String office = pairs.get(first).substring(0, 3);
      assertThat(pairs.subList(first, first + 4))
          .containsExactly(office + "John", office + "Lucy", office + "Mary", office + "Michel");
    }
  }

  @Test
  void unmatchedRightRowsComeLastWithoutAnyOrder() {
    Relation joined =
        flatql
            .from("offices")
            .as("o")
            .join(flatql.from("employees").as("e"), ON_COMPANY.type(JoinType.FULL_OUTER));
    assertThat(lines(joined.select("o.id", "e.name"))).hasSize(5).endsWith("null-Mary");
  }

  @Test
  void orderOfASqlStatementIsKept() {
    Relation fromSql =
        flatql.sql("SELECT id FROM offices WHERE rank < ? ORDER BY rank DESC", 3).as("o");
    assertThat(lines(fromSql.join(employees.where("age > ?", 35), ON_COMPANY).select("id, name")))
        .containsExactly("FR-Michel", "UK-John");
  }

  @Test
  void relationsOfDifferentClientsAreRefused() {
    Relation elsewhere = FlatQL.connect(Offices.mock().client()).from("employees").as("e");
    failure(UNSUPPORTED, () -> offices.join(elsewhere, ON_COMPANY));
  }

  /** The smaller side is built, and the larger budget holds everything. */
  @ParameterizedTest
  @CsvSource({"300, 5000, false", "5000, 300, false", "6000, 9000, true", "9000, 6000, true"})
  void keepsOrderWhicheverSideIsBuiltAndAfterASpill(
      int leftRows, int rightRows, boolean spills, @TempDir Path folder) {
    Random random = new Random(leftRows);
    List<Item> left = items(leftRows, random);
    List<Item> right = items(rightRows, random);
    FlatQLBuilder builder = FlatQL.builder(mock.client()).memoryLimit(spills ? 3 << 20 : 256 << 20);
    FlatQL spilling = builder.spillFolder(folder).build();
    for (JoinType type :
        List.of(JoinType.INNER, JoinType.LEFT, JoinType.RIGHT, JoinType.FULL_OUTER)) {
      assertThat(positions(spilling, left, right, type))
          .as(type.name())
          .isEqualTo(nestedLoops(left, right, type));
    }
    assertThat(folder).isEmptyDirectory();
    if (spills) {
      FlatQL confined = builder.withoutSpilling().build();
      failure(
          FlatQLException.Code.MEMORY_LIMIT, () -> positions(confined, left, right, JoinType.LEFT));
    }
  }

  private static List<Item> items(int count, Random random) {
    List<Item> items =
        new ArrayList<>(
            IntStream.range(0, count)
                .mapToObj(i -> new Item(i, random.nextInt(4000), "x".repeat(400) + i))
                .toList());
    Collections.shuffle(items, random);
    return items;
  }

  private static List<String> positions(
      FlatQL flatql, List<Item> left, List<Item> right, JoinType type) {
    Relation joined =
        flatql
            .table("l", left)
            .orderBy("position")
            .join(
                flatql.table("r", right).orderBy("position DESC"),
                Join.on("l.key = r.key").type(type));
    try (RowStream rows =
        joined.select("l.position", "r.position", "l.padding", "r.padding").stream()) {
      return rows.rows().map(row -> row.get(0) + "-" + row.get(1)).toList();
    }
  }

  private static List<String> nestedLoops(List<Item> left, List<Item> right, JoinType type) {
    Comparator<Item> byPosition = Comparator.comparingInt(Item::position);
    List<Item> descending = right.stream().sorted(byPosition.reversed()).toList();
    Map<Integer, List<Item>> byKey = descending.stream().collect(Collectors.groupingBy(Item::key));
    List<String> pairs = new ArrayList<>();
    for (Item row : left.stream().sorted(byPosition).toList()) {
      List<Item> matches = byKey.getOrDefault(row.key(), List.of());
      matches.forEach(match -> pairs.add(row.position() + "-" + match.position()));
      if (matches.isEmpty() && (type == JoinType.LEFT || type == JoinType.FULL_OUTER)) {
        pairs.add(row.position() + "-null");
      }
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL_OUTER) {
      Set<Integer> keys = left.stream().map(Item::key).collect(Collectors.toSet());
      descending.stream()
          .filter(row -> !keys.contains(row.key()))
          .forEach(row -> pairs.add("null-" + row.position()));
    }
    return pairs;
  }
}
