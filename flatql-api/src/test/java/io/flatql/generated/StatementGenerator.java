package io.flatql.generated;

import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random statements over a {@link World}, each with exactly one right answer. */
public final class StatementGenerator {
  private final Dice dice;
  private int aliases;

  /** A FROM clause or a query, with the columns that it gives. */
  private record Rows(String sql, List<Term> columns) {}

  public StatementGenerator(long seed) {
    dice = new Dice(seed);
  }

  public GeneratedStatement next() {
    aliases = 0;
    if (dice.oneIn(30)) {
      return GeneratedStatement.of(wideFirstRows().sql(), true);
    }
    Rows query =
        switch (dice.below(13)) {
          case 0 -> setOperation();
          case 1 -> reusedCte();
          case 2 -> dice.oneIn(2) ? select(joinOnFewSharedKeys(), 0) : groupsOfSeveralRows();
          default -> select(from(1), 1);
        };
    boolean ordered = dice.oneIn(3);
    return GeneratedStatement.of(ordered ? firstRows(query).sql() : query.sql(), ordered);
  }

  /** A statement that reads the first table once and one other at most, so its answer is small. */
  public GeneratedStatement nextOverFirstTableOnce() {
    while (true) {
      GeneratedStatement statement = next();
      String sql = statement.flatql();
      String first = World.TABLES.get(0);
      boolean isOnce = sql.contains(first) && sql.indexOf(first) == sql.lastIndexOf(first);
      if (isOnce && aliases <= 2) {
        return statement;
      }
    }
  }

  private Rows select(Rows from, int depth) {
    Expressions scope = new Expressions(dice, from.columns());
    String body = " FROM " + from.sql() + where(scope, depth);
    if (dice.oneIn(3)) {
      List<Term> keys = dice.oneIn(4) ? List.of() : dice.some(2, scope::value);
      String groupBy = keys.isEmpty() ? "" : " GROUP BY " + joined(keys);
      String having = dice.oneIn(6) ? " HAVING count(*) > 1" : "";
      return query(
          "SELECT ",
          Stream.concat(keys.stream(), dice.some(3, () -> aggregate(scope, true)).stream())
              .toList(),
          body + groupBy + having);
    }
    List<Term> items = new ArrayList<>(dice.some(3, scope::value));
    switch (dice.below(12)) {
      case 0, 1 -> items.add(window(scope));
      case 2 -> items.add(scalarSubquery(scope));
      case 3 -> items.add(new Term("(" + subqueryTest(scope) + ")", ValueKind.BOOLEAN));
      case 4 -> scope.column(Term::isList).ifPresent(items::add);
      default -> {}
    }
    return query(dice.oneIn(6) ? "SELECT DISTINCT " : "SELECT ", items, body);
  }

  private String where(Expressions scope, int depth) {
    List<String> conditions = new ArrayList<>();
    if (!dice.oneIn(3)) {
      conditions.add(scope.condition(2));
    }
    if (depth > 0 && dice.oneIn(6)) {
      conditions.add(subqueryTest(scope));
    }
    return conditions.isEmpty()
        ? ""
        : " WHERE " + String.join(dice.oneIn(5) ? " OR " : " AND ", conditions);
  }

  private static Rows query(String start, List<Term> items, String rest) {
    List<Term> columns =
        IntStream.range(0, items.size())
            .mapToObj(i -> new Term("c" + i, items.get(i).kind(), items.get(i).isList()))
            .toList();
    return new Rows(
        start
            + joined(
                IntStream.range(0, items.size()).mapToObj(i -> items.get(i) + " AS c" + i).toList())
            + rest,
        columns);
  }

  private Rows firstRows(Rows query) {
    List<String> keys =
        query.columns().stream()
            .map(column -> column + dice.pick("", " DESC", " NULLS FIRST", " DESC NULLS FIRST"))
            .toList();
    String limit =
        dice.oneIn(6)
            ? ""
            : " LIMIT " + (1 + dice.below(6)) + (dice.oneIn(4) ? " OFFSET " + dice.below(4) : "");
    return new Rows(query.sql() + " ORDER BY " + joined(keys) + limit, query.columns());
  }

  /** Many columns, in an order that the cluster cannot compute. */
  private Rows wideFirstRows() {
    Rows table = table();
    Term id = table.columns().get(0);
    String order = " ORDER BY %1$s * 7 %% 11, %1$s LIMIT %2$d".formatted(id, 1 + dice.below(5));
    return query(
        "SELECT ", table.columns(), " FROM " + table.sql() + where(scope(table), 0) + order);
  }

  /** Months, or more bands than a first request asks for. */
  private Rows groupsOfSeveralRows() {
    Term key =
        dice.oneIn(3)
            ? new Term("date_trunc('month', t" + aliases + ".ts)", ValueKind.TIMESTAMP)
            : new Term("t" + aliases + ".band", ValueKind.INTEGER);
    Rows table = table();
    return query(
        "SELECT ",
        List.of(key, aggregate(scope(table), false)),
        " FROM " + table.sql() + " GROUP BY " + key);
  }

  private Rows joinOnFewSharedKeys() {
    String on = " ON t%d.band = t%d.band".formatted(aliases, aliases + 1);
    Rows left = table();
    Rows right = table();
    return new Rows(
        left.sql() + " JOIN " + right.sql() + on, Items.concat(left.columns(), right.columns()));
  }

  private Rows from(int depth) {
    Rows rows = source(depth);
    for (int joins = dice.oneIn(2) ? 0 : dice.oneIn(4) ? 2 : 1; joins > 0; joins--) {
      rows =
          switch (dice.below(12)) {
            case 0 -> asofJoin(rows);
            case 1 -> unnest(rows);
            default -> join(rows, source(depth));
          };
    }
    return rows;
  }

  private Rows source(int depth) {
    if (depth == 0 || !dice.oneIn(5)) {
      return table();
    }
    Rows query = select(table(), 0);
    return aliased("(" + (dice.oneIn(3) ? firstRows(query) : query).sql() + ")", query.columns());
  }

  private Rows table() {
    List<Term> columns = new ArrayList<>(List.of(new Term("id", ValueKind.INTEGER)));
    World.COLUMNS.forEach(
        (name, kind) ->
            columns.add(
                new Term(
                    name.contains(".") ? '"' + name + '"' : name,
                    kind,
                    World.LISTS.contains(name))));
    return aliased('"' + dice.pick(World.TABLES) + '"', columns);
  }

  private Rows aliased(String sql, List<Term> columns) {
    String alias = "t" + aliases++;
    return new Rows(
        sql + " " + alias,
        columns.stream()
            .map(column -> new Term(alias + "." + column, column.kind(), column.isList()))
            .toList());
  }

  private Rows join(Rows left, Rows right) {
    String kind =
        dice.pick("INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
    List<Term> both = Stream.concat(left.columns().stream(), right.columns().stream()).toList();
    String on = link(scope(left), scope(right));
    if (dice.oneIn(4)) {
      on +=
          " AND "
              + (dice.oneIn(2)
                  ? link(scope(left), scope(right))
                  : new Expressions(dice, both).condition(1));
    }
    return new Rows(
        left.sql() + " " + kind + " JOIN " + right.sql() + " ON " + on,
        kind.equals("SEMI") || kind.equals("ANTI") ? left.columns() : both);
  }

  private String link(Expressions left, Expressions right) {
    Term key = left.value();
    Optional<Term> list =
        dice.oneIn(10)
            ? right.column(column -> column.isList() && column.kind() == key.kind())
            : Optional.empty();
    if (list.isPresent()) {
      return GeneratedStatement.spelt(
          key + " = " + list.get(), "list_contains(" + list.get() + ", " + key + ")");
    }
    String operator =
        dice.oneIn(10) ? " IS NOT DISTINCT FROM " : dice.oneIn(12) ? left.comparison() : " = ";
    return "(" + key + operator + right.comparableWith(key) + ")";
  }

  /**
   * Of the right side only the time is in scope, since rows that tie on it may be chosen either
   * way.
   */
  private Rows asofJoin(Rows left) {
    Optional<Term> time = scope(left).column(column -> column.kind() == ValueKind.TIMESTAMP);
    Optional<Term> key =
        scope(left).column(column -> column.kind() == ValueKind.INTEGER && !column.isList());
    if (time.isEmpty() || key.isEmpty()) {
      return left;
    }
    String alias = "t" + aliases;
    String right = table().sql();
    String kind = dice.pick("", "LEFT ");
    String operator = dice.pick(">", ">=", "<", "<=");
    String on =
        "%s = %s.i AND %s %s %s.ts".formatted(key.get(), alias, time.get(), operator, alias);
    // DuckDB's own ASOF join sometimes matches NULL times, so it is given the definition.
    String definition =
        "%sJOIN LATERAL (SELECT %s(%s.ts) AS ts FROM %s WHERE %s HAVING count(*) > 0) %s ON TRUE"
            .formatted(kind, operator.startsWith(">") ? "max" : "min", alias, right, on, alias);
    String sql =
        left.sql()
            + " "
            + GeneratedStatement.spelt("ASOF " + kind + "JOIN " + right + " ON " + on, definition);
    return new Rows(sql, with(left.columns(), new Term(alias + ".ts", ValueKind.TIMESTAMP)));
  }

  private Rows unnest(Rows left) {
    String alias = "t" + aliases++;
    return scope(left)
        .column(Term::isList)
        .map(
            list ->
                new Rows(
                    left.sql() + " CROSS JOIN UNNEST(" + list + ") " + alias + "(e)",
                    with(left.columns(), new Term(alias + ".e", list.kind()))))
        .orElse(left);
  }

  private Term aggregate(Expressions scope, boolean anyKind) {
    Term column = scope.column();
    Term number =
        scope
            .column(
                other ->
                    !other.isList()
                        && (other.kind() == ValueKind.INTEGER || other.kind() == ValueKind.DOUBLE))
            .orElse(new Term("1", ValueKind.INTEGER));
    return switch (dice.below(anyKind ? 11 : 6)) {
      case 0, 1 -> new Term("count(*)", ValueKind.BIGINT);
      case 2 -> new Term("count(" + column + ")", ValueKind.BIGINT);
      case 3 -> new Term(dice.pick("min(", "max(") + column + ")", column.kind());
      case 4, 5 -> new Term("sum(" + number + ")", number.kind());
      case 6 -> new Term("round(avg(" + number + ") + 0.00003, 3)", ValueKind.DOUBLE);
      case 9, 10 ->
          new Term(
              "%s(CASE WHEN %s THEN %s%s END)"
                  .formatted(
                      dice.pick("sum", "count"),
                      scope.condition(0),
                      number,
                      dice.pick("", " ELSE 0", " ELSE 2")),
              number.kind());
      case 7 -> new Term("count(DISTINCT " + column + ")", ValueKind.BIGINT);
      default ->
          column.kind() == ValueKind.BIGINT
              ? new Term("CAST(sum(" + column + ") AS VARCHAR)", ValueKind.TEXT)
              : new Term("count(*) FILTER (WHERE " + scope.condition(0) + ")", ValueKind.BIGINT);
    };
  }

  /** Only functions and frames that treat tied rows alike. */
  private Term window(Expressions scope) {
    String window =
        (dice.oneIn(3) ? "" : "PARTITION BY " + scope.value())
            + " ORDER BY "
            + scope.value()
            + dice.pick("", " DESC", " NULLS FIRST");
    if (dice.oneIn(3)) {
      return new Term(
          dice.pick("rank()", "dense_rank()") + " OVER (" + window + ")", ValueKind.BIGINT);
    }
    Term call = aggregate(scope, false);
    String frame =
        dice.pick(
            "",
            " GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING",
            " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING EXCLUDE GROUP");
    return new Term(call + " OVER (" + window + frame + ")", call.kind());
  }

  private String subqueryTest(Expressions outer) {
    Rows inner = table();
    Term value = outer.value();
    String candidates =
        "(SELECT "
            + scope(inner).comparableWith(value)
            + subqueryBody(inner, outer, dice.oneIn(3))
            + ")";
    return switch (dice.below(6)) {
      case 0, 1 ->
          dice.pick("EXISTS", "NOT EXISTS") + " (SELECT 1" + subqueryBody(inner, outer, true) + ")";
      case 2, 3 -> value + dice.pick(" IN ", " NOT IN ") + candidates;
      case 4 -> value + outer.comparison() + dice.pick("ANY ", "ALL ") + candidates;
      default -> {
        Term scalar = scalarSubquery(outer);
        yield outer.comparableWith(scalar) + outer.comparison() + scalar;
      }
    };
  }

  private Term scalarSubquery(Expressions outer) {
    Rows inner = table();
    String body = subqueryBody(inner, outer, !dice.oneIn(3));
    boolean firstRow = dice.oneIn(4);
    Term value = firstRow ? scope(inner).column() : aggregate(scope(inner), false);
    return new Term(
        "(SELECT " + value + body + (firstRow ? " ORDER BY 1 LIMIT 1)" : ")"), value.kind());
  }

  private String subqueryBody(Rows inner, Expressions outer, boolean correlated) {
    return " FROM "
        + inner.sql()
        + " WHERE "
        + (correlated ? link(outer, scope(inner)) + " AND " : "")
        + scope(inner).condition(1);
  }

  private Rows setOperation() {
    Rows left = table();
    Rows right = table();
    List<Term> items = dice.some(2, scope(left)::value);
    Rows first = query("SELECT ", items, " FROM " + left.sql() + where(scope(left), 0));
    Rows second =
        query(
            "SELECT ",
            items.stream().map(scope(right)::comparableWith).toList(),
            " FROM " + right.sql() + where(scope(right), 0));
    Rows both =
        new Rows(
            first.sql()
                + dice.pick(" UNION", " UNION", " INTERSECT", " EXCEPT")
                + dice.pick(" ", " ALL ")
                + second.sql(),
            first.columns());
    return dice.oneIn(2)
        ? both
        : select(join(table(), aliased("(" + both.sql() + ")", widened(both.columns()))), 0);
  }

  private Rows reusedCte() {
    Rows body = select(table(), 0);
    Rows query = select(join(aliased("cte", body.columns()), aliased("cte", body.columns())), 0);
    return new Rows("WITH cte AS (" + body.sql() + ") " + query.sql(), query.columns());
  }

  /** A union of integer columns may hold the largest BIGINT, on which arithmetic would overflow. */
  private static List<Term> widened(List<Term> columns) {
    return columns.stream()
        .map(column -> column.isExactNumber() ? new Term(column.sql(), ValueKind.BIGINT) : column)
        .toList();
  }

  private Expressions scope(Rows rows) {
    return new Expressions(dice, rows.columns());
  }

  private static List<Term> with(List<Term> columns, Term more) {
    return Stream.concat(columns.stream(), Stream.of(more)).toList();
  }

  private static String joined(List<?> items) {
    return items.stream().map(Object::toString).collect(Collectors.joining(", "));
  }
}
