package io.flatql;

import static io.flatql.FlatQLException.Code.INVALID_PARAMETER;
import static io.flatql.FlatQLException.Code.LIMIT_EXCEEDED;
import static io.flatql.FlatQLException.Code.SYNTAX_ERROR;
import static io.flatql.FlatQLException.Code.UNKNOWN_COLUMN;
import static io.flatql.FlatQLException.Code.UNKNOWN_TABLE;
import static io.flatql.FlatQLException.Code.UNSUPPORTED;
import static io.flatql.Offices.failure;
import static io.flatql.Offices.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.mock.MockElasticsearch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RelationTest {
  private final MockElasticsearch mock = Offices.mock();
  private final FlatQL flatql = FlatQL.connect(mock.client());
  private final Relation employees = flatql.from("employees");
  private final Relation byAge = employees.orderBy("age");

  @Test
  void buildingSendsNothingAndChangesNothing() {
    Relation names = byAge.select("name");
    Relation first = names.limit(1);
    assertThat(mock.requests()).isEmpty();
    assertThat(lines(first)).containsExactly("Lucy");
    assertThat(lines(names)).containsExactly("Lucy", "Michel", "Mary", "John");
    assertThat(lines(first)).containsExactly("Lucy");
    assertThat(first).hasToString("from(employees).orderBy(age).select(name).limit(1)");
  }

  @Test
  void eachConditionHasItsOwnParameters() {
    Relation chosen =
        byAge
            .where("age > ?", 30)
            .where("company IN (?) OR age = ?", List.of("UK", "FR"), 0)
            .where("name <> :name", Map.of("name", "Michel"));
    assertThat(lines(chosen.select("name"))).containsExactly("John");
    assertThat(chosen.toString()).doesNotContain("Michel");
    failure(INVALID_PARAMETER, () -> employees.where("age > ?").fetch());
    failure(INVALID_PARAMETER, () -> employees.where("age > ?", 1, 2).fetch());
  }

  @Test
  void parametersAreCopied() {
    List<String> companies = new ArrayList<>(List.of("FR"));
    Relation french = employees.where("company IN (?)", companies).select("name");
    companies.add("UK");
    assertThat(lines(french)).containsExactly("Michel");
  }

  @Test
  void stepsApplyInTheOrderInWhichTheyAreWritten() {
    assertThat(lines(byAge.limit(2).where("company = 'UK'").select("name")))
        .containsExactly("Lucy");
    assertThat(lines(byAge.where("company = 'UK'").limit(2).select("name")))
        .containsExactly("Lucy", "John");
    assertThat(lines(byAge.limit(3).limit(5, 1).select("name"))).containsExactly("Michel", "Mary");
    assertThat(lines(byAge.limit(3).orderBy("name DESC").select("name")))
        .containsExactly("Michel", "Mary", "Lucy");
    assertThat(lines(byAge.select("-age AS age"))).containsExactly("-30", "-40", "-50", "-60");
  }

  @Test
  void tiesKeepTheEarlierOrder() {
    assertThat(lines(byAge.orderBy("company DESC").select("name")))
        .containsExactly("Mary", "Lucy", "John", "Michel");
    assertThat(lines(byAge.select("name").orderBy("len(name)")))
        .containsExactly("Lucy", "Mary", "John", "Michel");
  }

  @Test
  void orderOutlastsAWindowFunction() {
    assertThat(lines(byAge.limit(3).select("name", "rank() OVER (ORDER BY name DESC)")))
        .containsExactly("Lucy-3", "Michel-1", "Mary-2");
  }

  @Test
  void groupByGoesWithTheSelectOnEitherSide() {
    List<String> expected = List.of("UK-90", "US-50", "FR-40");
    assertThat(
            lines(
                employees
                    .groupBy("company")
                    .select("company", "sum(age)")
                    .orderBy("sum(age) DESC")))
        .isEqualTo(expected);
    assertThat(
            lines(
                employees
                    .select("company", "sum(age) AS years")
                    .groupBy("company")
                    .orderBy("years DESC")))
        .isEqualTo(expected);
    assertThat(lines(byAge.groupBy("company").orderBy("1"))).containsExactly("FR", "UK", "US");
    assertThat(
            lines(byAge.groupBy("company").select("company, count(*) AS staff").where("staff > 1")))
        .containsExactly("UK-2");
    assertThat(lines(byAge.select("count(*)"))).containsExactly("4");
  }

  @Test
  void aConditionAfterAGroupingCanUseItsAggregatesAndKeys() {
    Relation staff = employees.groupBy("company").select("count(*) AS staff");
    assertThat(lines(staff.where("sum(age) > ? AND company <> 'US'", 45).where("staff > 0")))
        .containsExactly("2");
    assertThat(
            lines(
                employees.groupBy("company").select("sum(count(*)) OVER ()").where("count(*) > 1")))
        .containsExactly("4");
    failure(FlatQLException.Code.UNKNOWN_COLUMN, () -> staff.where("sum(wage) > 1").fetch());
  }

  @Test
  void aggregatesAndWindowsWithoutAnOrderOfTheirOwnSeeThatOfTheRows() {
    Relation oldestFirst = employees.orderBy("age DESC");
    assertThat(lines(oldestFirst.select("list(age)", "first(name)")))
        .containsExactly("[60, 50, 40, 30]-John");
    assertThat(
            lines(oldestFirst.select("list((SELECT max(rank) FROM offices WHERE id = company))")))
        .containsExactly("[1, null, 2, 1]");
    assertThat(lines(oldestFirst.groupBy("company").select("last(name)").where("company = 'UK'")))
        .containsExactly("Lucy");
    assertThat(
            lines(
                oldestFirst
                    .select(
                        "rank() OVER (ORDER BY name)", "row_number() OVER ()", "lag(age) OVER ()")
                    .limit(2)))
        .containsExactly("1-1-null", "3-2-60");
  }

  @Test
  void distinctKeepsTheFirstOfEqualRows() {
    assertThat(lines(byAge.select("company").distinct())).containsExactly("UK", "FR", "US");
    assertThat(lines(employees.select("company").distinct().select("count(*)")))
        .containsExactly("3");
  }

  @Test
  void unionPairsColumnsByPosition() {
    Relation companies = employees.select("company");
    Relation ids = flatql.from("offices").select("id");
    assertThat(lines(companies.union(ids).orderBy("company")))
        .containsExactly("FR", "GE", "UK", "US");
    assertThat(lines(companies.union(ids).unionAll(ids))).hasSize(7);
  }

  @Test
  void aLongRunOfUnionsIsNotNesting() {
    Relation all = flatql.sql("SELECT ?", 0);
    for (int i = 1; i <= 300; i++) {
      all = all.unionAll(flatql.sql("SELECT ? AS n", i));
    }
    assertThat(all.fetch().rows(Integer.class)).hasSize(301).doesNotHaveDuplicates();
  }

  @Test
  void sqlCanNameARelation() {
    Relation statement = flatql.sql("SELECT count(*) FROM young WHERE company = ?", "UK");
    assertThat(lines(statement.with("young", employees.where("age < ?", 45)))).containsExactly("1");
  }

  @Test
  void columnsMayShareAName() {
    Relation twice = flatql.sql("SELECT name, company AS name FROM employees").limit(1);
    assertThat(twice.columns()).extracting(Column::name).containsExactly("name", "name");
  }

  @Test
  void faultsPointIntoTheirOwnText() {
    assertThat(failure(SYNTAX_ERROR, () -> employees.where("age > 1) OR (true")).column())
        .isEqualTo(8);
    FlatQLException unknown =
        failure(UNKNOWN_COLUMN, () -> employees.select("age", "1 + nmae").fetch());
    assertThat(unknown).hasMessageContaining("Did you mean name");
    assertThat(unknown.column()).isEqualTo(5);
    assertThat(failure(UNKNOWN_TABLE, () -> flatql.from("employes").fetch()))
        .hasMessageContaining("employees");
    failure(INVALID_PARAMETER, () -> employees.limit(-1));
    failure(UNSUPPORTED, () -> flatql.sql("SHOW TABLES").limit(1));
  }

  @Test
  void chainsThatAreTooLargeAreRefused() {
    Relation deep = employees;
    for (int i = 0; i < 5_000; i++) {
      deep = deep.where("age > 0");
    }
    failure(LIMIT_EXCEEDED, deep::fetch);
    Relation doubled = flatql.sql("SELECT 1");
    for (int i = 0; i < 40; i++) {
      doubled = doubled.join(doubled, Join.on("true").type(JoinType.SEMI));
    }
    failure(LIMIT_EXCEEDED, doubled::fetch);
  }
}
