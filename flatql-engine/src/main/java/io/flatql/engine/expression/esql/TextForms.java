package io.flatql.engine.expression.esql;

import static io.flatql.engine.expression.esql.EsqlValues.argument;
import static io.flatql.engine.expression.esql.EsqlValues.option;
import static io.flatql.engine.expression.esql.EsqlValues.require;
import static io.flatql.planner.esql.EsqlExpr.call;
import static io.flatql.planner.esql.EsqlExpr.constant;

import io.flatql.engine.expression.text.LikeSyntax;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.EsqlForm;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The ES|QL forms of the functions of text. Both languages count code points. */
public final class TextForms {
  public static final EsqlForm LENGTH = (call, x) -> x.apply(0).then("LENGTH").then("TO_LONG");
  public static final EsqlForm BYTES = (call, x) -> x.apply(0).then("BYTE_LENGTH").then("TO_LONG");
  public static final EsqlForm CONCAT = TextForms::concat;
  public static final EsqlForm SUBSTRING = TextForms::substring;
  public static final EsqlForm LEFT = (call, x) -> call("LEFT", x.apply(0), count(call, 1, 0));
  public static final EsqlForm RIGHT = (call, x) -> call("RIGHT", x.apply(0), count(call, 1, 0));
  public static final EsqlForm LOWER = (call, x) -> lower(x.apply(0));
  public static final EsqlForm REPLACE = TextForms::replace;
  public static final EsqlForm LIKE = (call, x) -> like(call, x.apply(0));
  public static final EsqlForm STARTS_WITH = test("STARTS_WITH");
  public static final EsqlForm ENDS_WITH = test("ENDS_WITH");
  public static final EsqlForm POSITION = (call, x) -> locate(x).then("TO_LONG");
  public static final EsqlForm CONTAINS = (call, x) -> locate(x).compare(">", constant(0));

  /** A node builds an automaton of a pattern, which single wildcards can make very large. */
  private static final int MOST_PATTERN_PARTS = 200;

  private static final int MOST_SINGLE_WILDCARDS = 6;

  /** ES|QL adds a position and a length as integers. */
  private static final long MOST_CHARACTERS = Integer.MAX_VALUE / 2;

  private TextForms() {}

  private static EsqlForm test(String function) {
    return (call, arguments) -> call(function, arguments.apply(0), arguments.apply(1)).shielded();
  }

  private static EsqlExpr locate(IntFunction<EsqlExpr> arguments) {
    return call("LOCATE", arguments.apply(0), arguments.apply(1));
  }

  private static EsqlExpr concat(Call call, IntFunction<EsqlExpr> arguments) {
    return EsqlExpr.call(
        "CONCAT",
        IntStream.rangeClosed(0, call.arguments().size())
            .mapToObj(i -> i == 0 ? constant("") : arguments.apply(i - 1).orElse(constant("")))
            .toArray(EsqlExpr[]::new));
  }

  private static EsqlExpr substring(Call call, IntFunction<EsqlExpr> arguments) {
    return call.arguments().size() == 2
        ? call("SUBSTRING", arguments.apply(0), count(call, 1, 1))
        : call("SUBSTRING", arguments.apply(0), count(call, 1, 1), count(call, 2, 0));
  }

  /** A constant position or length. The two languages differ on those below the least. */
  private static EsqlExpr count(Call call, int position, int least) {
    long count = argument(call, position, Long.class);
    require(count >= least && count <= MOST_CHARACTERS, call);
    return constant((int) count);
  }

  /**
   * The engine maps each letter by itself, and ES|QL does too but for these two. The conversion
   * keeps ES|QL from comparing the result in a way that folds only ASCII.
   */
  private static EsqlExpr lower(EsqlExpr text) {
    EsqlExpr plain =
        call(
            "REPLACE",
            call("REPLACE", text, constant("İ"), constant("i")),
            constant("Σ"),
            constant("σ"));
    return plain.then("TO_LOWER").then("TO_STRING");
  }

  private static EsqlExpr replace(Call call, IntFunction<EsqlExpr> arguments) {
    String found = argument(call, 1, String.class);
    String replacement = Matcher.quoteReplacement(argument(call, 2, String.class));
    return found.isEmpty()
        ? arguments.apply(0)
        : call(
            "REPLACE", arguments.apply(0), constant(Pattern.quote(found)), constant(replacement));
  }

  private static EsqlExpr like(Call call, EsqlExpr text) {
    int[] parts;
    try {
      parts = LikeSyntax.parts(argument(call, 1, String.class), option(call, 2));
    } catch (QueryException faulty) {
      throw UntranslatableException.of(call);
    }
    long singles = IntStream.of(parts).filter(part -> part == LikeSyntax.ANY_CHARACTER).count();
    require(parts.length <= MOST_PATTERN_PARTS && singles <= MOST_SINGLE_WILDCARDS, call);
    // ES|QL rewrites a pattern that any text matches, so that it is false for NULL.
    if (parts.length > 0 && IntStream.of(parts).allMatch(part -> part == LikeSyntax.ANY_TEXT)) {
      return text.then("LENGTH").compare(">=", constant(0));
    }
    StringBuilder pattern = new StringBuilder();
    for (int part : parts) {
      switch (part) {
        case LikeSyntax.ANY_TEXT -> pattern.append('*');
        case LikeSyntax.ANY_CHARACTER -> pattern.append('?');
        case '*', '?', '\\' -> pattern.append('\\').append((char) part);
        default -> pattern.appendCodePoint(part);
      }
    }
    return new EsqlExpr.WildcardMatch(text, pattern.toString()).shielded();
  }
}
