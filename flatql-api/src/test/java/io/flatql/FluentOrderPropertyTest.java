package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.mock.MockElasticsearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random chains of steps over ordered tables give what the same steps do to Java lists. */
class FluentOrderPropertyTest {
  private static final int CHAINS = 200;
  private static final int TABLE_ROWS = 9;
  private static final Comparator<Integer> NULLS_LAST =
      Comparator.nullsLast(Comparator.naturalOrder());

  private final MockElasticsearch mock = new MockElasticsearch();
  private final Random random = new Random(1);
  private final List<Item> items = new ArrayList<>();
  private FlatQL flatql;
  private int aliases;

  record Item(int position, Integer a, Integer b) {}

  /** A relation, the names of its columns, and its rows in their order. */
  private record Model(Relation relation, List<String> names, List<List<Integer>> rows) {}

  @Test
  void chainsAgreeWithLists() {
    IntStream.range(0, TABLE_ROWS).forEach(i -> items.add(new Item(i, value(), value())));
    Collections.shuffle(items, random);
    mock.load("items", items);
    for (int i = 0; i < CHAINS; i++) {
      flatql = FlatQL.builder(mock.client()).batchRows(1 + random.nextInt(4)).pageRows(4).build();
      Model model = chain(1 + random.nextInt(5));
      Relation all = model.relation().select(model.names().toArray(String[]::new));
      assertThat(all.fetch().rows().stream().map(FluentOrderPropertyTest::integers))
          .as(all.toString())
          .containsExactlyElementsOf(model.rows());
    }
  }

  private Model chain(int steps) {
    if (steps == 0) {
      return table();
    }
    Model input = chain(steps - 1);
    int column = random.nextInt(input.names().size());
    String name = input.names().get(column);
    Stream<List<Integer>> rows = input.rows().stream();
    int amount = random.nextInt(4);
    return switch (random.nextInt(8)) {
      case 0 ->
          then(
              input,
              input.relation().where(name + " <> ?", amount),
              rows.filter(row -> row.get(column) != null && row.get(column) != amount));
      case 1 ->
          then(
              input,
              input.relation().where(name + " IS NULL"),
              rows.filter(row -> row.get(column) == null));
      case 2 ->
          then(
              input,
              input.relation().orderBy(name),
              rows.sorted(Comparator.comparing(row -> row.get(column), NULLS_LAST)));
      case 3 -> then(input, input.relation().limit(5, amount), rows.skip(amount).limit(5));
      case 4 -> {
        String alias = "t" + aliases++;
        yield new Model(
            input.relation().select(name + " AS kept").distinct().as(alias),
            List.of(alias + ".kept"),
            rows.map(row -> Arrays.asList(row.get(column))).distinct().toList());
      }
      default -> join(input, column, chain(random.nextInt(Math.min(steps, 3))));
    };
  }

  private Model table() {
    String alias = "t" + aliases++;
    Relation table = random.nextBoolean() ? flatql.from("items") : flatql.table("items", items);
    return new Model(
        table.as(alias).orderBy("position"),
        List.of(alias + ".position", alias + ".a", alias + ".b"),
        items.stream()
            .sorted(Comparator.comparing(Item::position))
            .map(item -> Arrays.asList(item.position(), item.a(), item.b()))
            .toList());
  }

  private Model join(Model left, int leftKey, Model right) {
    int rightKey = random.nextInt(right.names().size());
    boolean byEquality = random.nextInt(4) > 0;
    BiPredicate<List<Integer>, List<Integer>> matches =
        (first, second) ->
            first.get(leftKey) != null
                && second.get(rightKey) != null
                && Integer.signum(first.get(leftKey) - second.get(rightKey))
                    == (byEquality ? 0 : 1);
    String comparison = left.names().get(leftKey) + (byEquality ? " = " : " > ");
    Join on = Join.on(comparison + right.names().get(rightKey));
    if (random.nextInt(4) == 0) {
      String list = "list" + aliases++;
      return new Model(
          left.relation()
              .join(
                  right
                      .relation()
                      .select(
                          right.names().get(0) + " AS item",
                          right.names().get(rightKey) + " AS key")
                      .as("r"),
                  Join.on(comparison + "r.key").aggregate(list)),
          concat(left.names(), List.of("len(" + list + ")", list + "[2].item")),
          left.rows().stream()
              .map(
                  row ->
                      concat(
                          row,
                          summary(
                              right.rows().stream()
                                  .filter(other -> matches.test(row, other))
                                  .toList())))
              .toList());
    }
    JoinType type = JoinType.values()[random.nextInt(JoinType.SEMI.ordinal() + 1)];
    Relation joined = left.relation().join(right.relation(), on.type(type));
    if (type == JoinType.SEMI) {
      return then(
          left,
          joined,
          left.rows().stream()
              .filter(row -> right.rows().stream().anyMatch(other -> matches.test(row, other))));
    }
    return new Model(
        joined, concat(left.names(), right.names()), pairs(left, right, type, matches));
  }

  private static List<Integer> summary(List<List<Integer>> matches) {
    return Arrays.asList(matches.size(), matches.size() < 2 ? null : matches.get(1).get(0));
  }

  private static List<List<Integer>> pairs(
      Model left, Model right, JoinType type, BiPredicate<List<Integer>, List<Integer>> matches) {
    List<List<Integer>> pairs = new ArrayList<>();
    for (List<Integer> row : left.rows()) {
      List<List<Integer>> found =
          right.rows().stream().filter(other -> matches.test(row, other)).toList();
      if (type != JoinType.LEFT_EXCLUDING) {
        found.forEach(other -> pairs.add(concat(row, other)));
      }
      if (found.isEmpty() && type != JoinType.INNER && type != JoinType.RIGHT) {
        pairs.add(concat(row, Collections.nCopies(right.names().size(), null)));
      }
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL_OUTER) {
      right.rows().stream()
          .filter(other -> left.rows().stream().noneMatch(row -> matches.test(row, other)))
          .forEach(
              other -> pairs.add(concat(Collections.nCopies(left.names().size(), null), other)));
    }
    return pairs;
  }

  private static Model then(Model input, Relation relation, Stream<List<Integer>> rows) {
    return new Model(relation, input.names(), rows.toList());
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<Integer> integers(Row row) {
    return IntStream.range(0, row.values().size()).mapToObj(row::getInt).toList();
  }

  private Integer value() {
    return random.nextInt(5) == 0 ? null : random.nextInt(4);
  }
}
