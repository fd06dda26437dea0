package io.flatql.planner.parser;

import io.flatql.planner.parser.Lexeme.Kind;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.NumberLiteral;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads {@code INTERVAL amount unit} as a call of the unit's function, such as {@code to_days}. */
final class IntervalSyntax {
  private static final Set<String> UNITS =
      Set.of(
          "MILLENNIUM",
          "CENTURY",
          "DECADE",
          "YEAR",
          "QUARTER",
          "MONTH",
          "WEEK",
          "DAY",
          "HOUR",
          "MINUTE",
          "SECOND",
          "MILLISECOND",
          "MICROSECOND");
  private static final Map<String, String> ODD_PLURALS =
      Map.of("MILLENNIUM", "MILLENNIA", "CENTURY", "CENTURIES");
  private static final Set<String> KEEP_FRACTIONS = Set.of("SECONDS", "MILLISECONDS");
  private static final Set<String> TAKE_BIGINT = Set.of("HOURS", "MINUTES", "MICROSECONDS");

  /** The plural of each unit, by its singular and by its plural. */
  private static final Map<String, String> PLURALS = new HashMap<>();

  static {
    for (String unit : UNITS) {
      String plural = ODD_PLURALS.getOrDefault(unit, unit + "S");
      PLURALS.put(unit, plural);
      PLURALS.put(plural, plural);
    }
  }

  private IntervalSyntax() {}

  static boolean isUnit(Lexeme lexeme) {
    return PLURALS.containsKey(lexeme.key());
  }

  /** Whether an amount and a unit follow the word; if not, it is a column or a typed literal. */
  static boolean startsLiteral(LexemeCursor cursor) {
    if (!cursor.at("INTERVAL")) {
      return false;
    }
    Lexeme amount = cursor.peek(1);
    return amount.kind() == Kind.SYMBOL
        ? (amount.is(":") || (amount.is("-") && cursor.peek(2).kind() == Kind.NUMBER))
            && isUnit(cursor.peek(3))
        : !Keywords.isReserved(amount) && isUnit(cursor.peek(2));
  }

  static SqlExpression read(LexemeCursor cursor) {
    Lexeme first = cursor.next();
    Lexeme amountStart = cursor.peek(0);
    int length = amountStart.kind() == Kind.SYMBOL ? 2 : 1;
    SqlExpression amount = Fragments.expression(cursor.next(length));
    String unit = PLURALS.getOrDefault(cursor.next().key(), "");
    if (cursor.at("TO")) {
      throw SyntaxErrors.unsupported(
          "An interval from one unit TO another",
          "write INTERVAL '1 day 2 hours'",
          cursor.since(first));
    }
    String function = "to_" + unit.toLowerCase(Locale.ROOT);
    return Call.of(function, List.of(converted(amount, unit)), cursor.since(first));
  }

  /** As in DuckDB, the amount may be text, and most units drop its fraction. */
  private static SqlExpression converted(SqlExpression amount, String unit) {
    if (amount instanceof NumberLiteral number && number.text().matches("-?\\d{1,9}")) {
      return amount;
    }
    SqlExpression number = TypeNames.cast(amount, "DOUBLE");
    return KEEP_FRACTIONS.contains(unit)
        ? number
        : TypeNames.cast(
            Call.of("trunc", List.of(number), amount.span()),
            TAKE_BIGINT.contains(unit) ? "BIGINT" : "INTEGER");
  }
}
