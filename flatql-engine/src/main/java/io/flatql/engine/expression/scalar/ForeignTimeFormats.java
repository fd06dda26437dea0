package io.flatql.engine.expression.scalar;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates the time formats of other dialects to strftime, which a source may then compute. */
enum ForeignTimeFormats {
  MYSQL(
      "%.?",
      """
      %a=%a %b=%b %c=%-m %d=%d %e=%-d %f=%f %H=%H %h=%I %I=%I %i=%M %j=%j %k=%-H %l=%-I %M=%B %m=%m
      %p=%p %r=%I:%M:%S_%p %S=%S %s=%S %T=%H:%M:%S %U=%U %v=%V %W=%A %w=%w %x=%G %Y=%Y %y=%y %%=%%"""),

  /** A code in capitals or in lower case gives a name in that case. A name without FM is padded. */
  POSTGRESQL(
      "\"[^\"]*\"|%|(?i:(?:FM)?(?:YYYY|IYYY|MONTH|MON|MM|DAY|DY|DDD|DD|HH24|HH12|HH|MI|SS(?!SS)|MS|US|AM|PM|IW|IDDD|ID|YY|Q|TZ(?![HM]))"
          + "|SSSS|[ABP]\\.[CDM]\\.|AD|BC|CC|OF|RM|FF|FX|TH|TZ[HM]|[DIJWY])",
      """
      YYYY=%Y IYYY=%G YY=%y MM=%m DDD=%j DD=%d HH24=%H HH12=%I HH=%I MI=%M SS=%S MS=%g US=%f IW=%V
      ID=%u FMMM=%-m FMDDD=%-j FMDD=%-d FMHH24=%-H FMHH12=%-I FMHH=%-I FMMI=%-M FMSS=%-S FMYYYY=%Y %=%%""");

  private static final Map<String, String> NAMES =
      Map.of(
          "MONTH", "%B", "MON", "%b", "DAY", "%A", "DY", "%a", "AM", "%p", "PM", "%p", "TZ", "%Z");
  private static final int LONGEST_NAME = 9;

  private final String code;
  private final String table;

  /** The table pairs codes with those of strftime, in which an underscore stands for a space. */
  ForeignTimeFormats(String code, String table) {
    this.code = code;
    this.table = table;
  }

  /** One strftime if that can write the whole format, and otherwise several texts joined. */
  Expr expand(Functions functions, Call call) {
    if (!(FunctionGroup.constant(call.arguments(), 1) instanceof String format)) {
      return Literal.nullOf(ScalarType.VARCHAR);
    }
    Expr time = call.arguments().get(0);
    List<Expr> parts = new ArrayList<>();
    StringBuilder plain = new StringBuilder();
    Matcher codes = Pattern.compile(code).matcher(format);
    while (codes.find()) {
      String translated = translate(codes.group());
      codes.appendReplacement(
          plain, translated == null ? "" : Matcher.quoteReplacement(translated));
      if (translated == null) {
        parts.add(strftime(functions, time, plain.toString()));
        parts.add(compute(codes.group(), functions, call));
        plain.setLength(0);
      }
    }
    parts.add(strftime(functions, time, codes.appendTail(plain).toString()));
    return parts.size() == 1
        ? parts.get(0)
        : Case.of(
            new IsNull(time),
            Literal.nullOf(ScalarType.VARCHAR),
            functions.scalar("concat", parts));
  }

  private @Nullable String translate(String written) {
    if (written.startsWith("\"")) {
      return written.substring(1, written.length() - 1).replace("%", "%%");
    }
    String key = (this == MYSQL ? written : written.toUpperCase(Locale.ROOT)) + "=";
    return Arrays.stream(table.split("\\s", -1))
        .filter(pair -> pair.startsWith(key))
        .map(pair -> pair.substring(key.length()).replace('_', ' '))
        .findFirst()
        .orElse(null);
  }

  private static Expr compute(String written, Functions functions, Call call) {
    Expr time = call.arguments().get(0);
    String word = written.replaceFirst("(?i)^FM", "");
    String upper = word.toUpperCase(Locale.ROOT);
    if (upper.equals("Q") || upper.equals("D")) {
      return functions.scalar(upper.equals("Q") ? "quarter" : "day_of_week", List.of(time));
    }
    String name = NAMES.get(upper);
    if (name == null) {
      throw new QueryException(
          ErrorCode.UNSUPPORTED,
          call.handle().name() + " does not support the code " + written + "; use strftime");
    }
    Expr text = strftime(functions, time, name);
    if (word.equals(upper) || Character.isLowerCase(word.charAt(0))) {
      text = functions.scalar(word.equals(upper) ? "upper" : "lower", List.of(text));
    }
    boolean isPadded = word.equals(written) && (upper.equals("MONTH") || upper.equals("DAY"));
    return isPadded
        ? functions.scalar("rpad", List.of(text, Literal.of(LONGEST_NAME), Literal.of(" ")))
        : text;
  }

  private static Expr strftime(Functions functions, Expr time, String format) {
    return functions.scalar(BuiltIn.STRFTIME, List.of(time, Literal.of(format)));
  }
}
