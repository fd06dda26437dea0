package io.flatql.generated;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Random values and conditions over the columns in scope. None can fail on any row. */
final class Expressions {
  private final Dice dice;
  private final List<Term> scope;

  Expressions(Dice dice, List<Term> scope) {
    this.dice = dice;
    this.scope = scope;
  }

  Term column() {
    return dice.pick(scope.stream().filter(column -> !column.isList()).toList());
  }

  Optional<Term> column(Predicate<Term> test) {
    List<Term> fitting = scope.stream().filter(test).toList();
    return fitting.isEmpty() ? Optional.empty() : Optional.of(dice.pick(fitting));
  }

  /** A column that can be compared with the term, or else a constant that can. */
  Term comparableWith(Term term) {
    boolean anyInteger = term.isExactNumber() && dice.oneIn(4);
    return column(
            other ->
                !other.isList()
                    && (anyInteger ? other.isExactNumber() : other.kind() == term.kind()))
        .orElseGet(
            () ->
                new Term(
                    "CAST(" + member(term.kind()) + " AS " + term.kind().sqlType + ")",
                    term.kind()));
  }

  Term value() {
    Term column = column();
    if (!dice.oneIn(4)) {
      return column;
    }
    String template =
        switch (column.kind()) {
          case TEXT ->
              dice.pick("lower(%s)", "coalesce(%s, 'a')", "substr(%s, 1, 1)", "(%s || 'b')");
          case INTEGER -> dice.pick("(%s + 1)", "(%s %% 2)", "coalesce(%s, 0)", "abs(%s)");
          case TIMESTAMP ->
              dice.pick(
                  "date_trunc('day', %s)",
                  "date_trunc('month', %s)",
                  "date_trunc('hour', %s)",
                  "time_bucket(INTERVAL 6 HOUR, %s)");
          default -> "%s";
        };
    return new Term(template.formatted(column), column.kind());
  }

  String condition(int depth) {
    if (depth == 0 || dice.oneIn(2)) {
      return dice.oneIn(8)
          ? column(Term::isList).map(this::listTest).orElseGet(this::test)
          : test();
    }
    return switch (dice.below(5)) {
      case 0 -> "NOT (" + condition(depth - 1) + ")";
      case 1, 2 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
      default -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
    };
  }

  String comparison() {
    return dice.pick(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  private String test() {
    Term term = value();
    String not = dice.oneIn(3) ? " NOT" : "";
    return switch (dice.below(10)) {
      case 0 -> term + " IS" + not + " NULL";
      case 1, 2 ->
          term
              + not
              + " IN ("
              + String.join(", ", dice.some(6, () -> dice.oneIn(20) ? "NULL" : member(term.kind())))
              + ")";
      case 3 -> term + not + " BETWEEN " + member(term.kind()) + " AND " + member(term.kind());
      case 4 -> term + comparison() + comparableWith(term);
      case 5 -> "(" + term + " IS" + not + " DISTINCT FROM " + member(term.kind()) + ")";
      case 6, 7 -> special(term, not);
      default -> term + comparison() + member(term.kind());
    };
  }

  private String special(Term term, String not) {
    return switch (term.kind()) {
      case TEXT ->
          term
              + not
              + dice.pick(" LIKE ", " LIKE ", " ILIKE ")
              + dice.pick("'a%'", "'%ork'", "'_'", "'%'", "'a*%'", "'New York'", "'%a%'", "'N%k'");
      case BOOLEAN -> not + " " + term;
      case TIMESTAMP ->
          dice.pick(
              "CAST(" + term + " AS DATE)" + comparison() + "DATE '2026-10-01'",
              "year(" + term + ")" + comparison() + "2026",
              term
                  + comparison()
                  + dice.pick(
                      "'2026-10-01'",
                      "'2026-10-01 12:00:00.0005'",
                      "'1960-01-01'",
                      "DATE '2026-10-01'"));
      case ADDRESS ->
          not
              + GeneratedStatement.spelt(
                  " cidr_match(" + term + ", '10.0.0.0/8')",
                  " (" + term + " IN ('10.0.0.2', '10.0.0.10'))");
      case BIGINT -> term + comparison() + dice.pick("2.5", "-0.5", "9223372036854775808", "'7'");
      default ->
          term
              + comparison()
              + dice.pick("2.5", "-0.5", "0.1", "CAST(0.1 AS DOUBLE)", "3000000000", "1e30", "0");
    };
  }

  private String listTest(Term list) {
    String value = member(list.kind());
    String operator = dice.pick(" = ", " < ", " >= ");
    return dice.pick(
        "list_contains(" + list + ", " + value + ")",
        list + " IS NULL",
        "len(" + list + ") > 1",
        GeneratedStatement.spelt(
            list + operator + value,
            "(len(list_filter(" + list + ", lambda e: e" + operator + value + ")) > 0)"));
  }

  private String member(ValueKind kind) {
    return kind.literal(dice.pick(kind.values));
  }
}
