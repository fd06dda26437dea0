package io.flatql.engine.expression.esql;

import static io.flatql.engine.expression.esql.EsqlValues.argument;
import static io.flatql.engine.expression.esql.EsqlValues.option;
import static io.flatql.engine.expression.esql.EsqlValues.require;
import static io.flatql.planner.esql.EsqlExpr.constant;

import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.EsqlForm;
import java.util.function.IntFunction;
import java.util.regex.Matcher;

/**
 * The ES|QL forms of regular expressions. All use REPLACE, which replaces every match of a pattern
 * in Java's syntax. To find only the first, the pattern is anchored, after a part that skips text.
 */
public final class RegexForms {
  public static final EsqlForm MATCHES = (call, x) -> finds(call, x.apply(0), false);
  public static final EsqlForm FULL_MATCH = (call, x) -> finds(call, x.apply(0), true);
  public static final EsqlForm EXTRACT = RegexForms::extract;
  public static final EsqlForm REPLACE = RegexForms::replace;

  private RegexForms() {}

  /** A text has a match if marking the match changes it. */
  private static EsqlExpr finds(Call call, EsqlExpr text, boolean isWhole) {
    require(option(call, 2).isEmpty(), call);
    JavaRegex regex = regex(call);
    String pattern = "\\A" + (isWhole ? "(?:" + regex.pattern() + ")\\z" : toFirstMatch(regex));
    return replaced(text, pattern, "$0!").compare("!=", text);
  }

  private static EsqlExpr extract(Call call, IntFunction<EsqlExpr> arguments) {
    JavaRegex regex = regex(call);
    long group = call.arguments().size() > 2 ? argument(call, 2, Long.class) : 0;
    require(option(call, 3).isEmpty() && group >= 0 && group <= regex.groups(), call);
    String pattern = "\\A(?:" + toFirstMatch(regex) + ")?(?s:.*)";
    return replaced(arguments.apply(0), pattern, "$" + (group + 2));
  }

  private static EsqlExpr replace(Call call, IntFunction<EsqlExpr> arguments) {
    JavaRegex regex = regex(call);
    String options = option(call, 3);
    // The two dialects differ on an empty match that follows another match.
    require(options.isEmpty() || (options.equals("g") && !regex.mayMatchNothing()), call);
    return options.isEmpty() && !regex.isAnchored()
        ? replaced(arguments.apply(0), "\\A" + toFirstMatch(regex), "$1" + template(call, regex, 2))
        : replaced(arguments.apply(0), "(" + regex.pattern() + ")", template(call, regex, 1));
  }

  /** The skipped text is group 1, and the match is group 2. */
  private static String toFirstMatch(JavaRegex regex) {
    return (regex.isAnchored() ? "()(" : "((?s:.*?))(") + regex.pattern() + ")";
  }

  /** The replacement in Java's syntax, for a pattern in which the given group is the match. */
  private static String template(Call call, JavaRegex regex, int match) {
    String source = argument(call, 2, String.class);
    StringBuilder template = new StringBuilder();
    for (int i = 0; i < source.length(); i++) {
      char next = source.charAt(i);
      if (next != '\\') {
        // A bare digit could be taken for a part of the group's number before it.
        template.append(
            Character.isDigit(next) ? "\\" + next : Matcher.quoteReplacement("" + next));
        continue;
      }
      char escaped = ++i < source.length() ? source.charAt(i) : ' ';
      require(
          escaped == '\\' || (escaped >= '0' && escaped <= '9' && escaped - '0' <= regex.groups()),
          call);
      template.append(escaped == '\\' ? "\\\\" : "$" + (escaped - '0' + match));
    }
    return template.toString();
  }

  private static JavaRegex regex(Call call) {
    return JavaRegex.of(argument(call, 1, String.class))
        .orElseThrow(() -> UntranslatableException.of(call));
  }

  private static EsqlExpr replaced(EsqlExpr text, String pattern, String template) {
    return EsqlExpr.call("REPLACE", text, constant(pattern), constant(template));
  }
}
