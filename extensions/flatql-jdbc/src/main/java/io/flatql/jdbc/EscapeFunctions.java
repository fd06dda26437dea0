package io.flatql.jdbc;

import static java.util.Map.entry;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The functions of JDBC's <code>{fn ...}</code> escape. Most are FlatQL's function of that name.
 */
final class EscapeFunctions {
  static final String NUMERIC =
      "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,"
          + "ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
  static final String STRING =
      "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,POSITION,"
          + "REPEAT,REPLACE,RIGHT,RTRIM,SPACE,SUBSTRING,UCASE";
  static final String TIME_AND_DATE =
      "CURDATE,CURRENT_DATE,CURRENT_TIMESTAMP,DAYNAME,DAYOFMONTH,DAYOFWEEK,DAYOFYEAR,EXTRACT,HOUR,"
          + "MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
  static final String SYSTEM = "CONVERT,IFNULL";

  /**
   * Those that have another name or meaning in FlatQL, by name and number of arguments. Each form
   * has its arguments once and in order, because they may hold a {@code ?}.
   */
  private static final Map<String, String> FORMS =
      Map.ofEntries(
          entry("CHAR/1", "chr(%s)"),
          entry("CONCAT/2", "(%s) || (%s)"),
          entry("CURRENT_DATE/0", "current_date"),
          entry("CURRENT_TIMESTAMP/0", "now()"),
          entry("DAYOFWEEK/1", "dayofweek(%s) + 1"),
          entry("LENGTH/1", "length(rtrim(%s))"),
          entry("LOCATE/2", "position(CAST(%s AS VARCHAR) IN CAST(%s AS VARCHAR))"),
          entry("LOG/1", "ln(%s)"),
          entry("SPACE/1", "repeat(' ', %s)"));

  private static final Map<String, String> TYPES =
      Map.of(
          "BIT", "BOOLEAN",
          "CHAR", "VARCHAR",
          "LONGVARCHAR", "VARCHAR",
          "NCHAR", "VARCHAR",
          "NVARCHAR", "VARCHAR",
          "FLOAT", "DOUBLE");

  private EscapeFunctions() {}

  /** The call in FlatQL's terms, or nothing if it means the same as it is written. */
  static Optional<String> translate(String name, List<String> arguments) {
    String signature = name.toUpperCase(Locale.ROOT) + "/" + arguments.size();
    return switch (signature) {
      case "CONVERT/2" -> {
        String type = keyword(arguments.get(1));
        yield Optional.of(
            "CAST(%s AS %s)".formatted(arguments.get(0), TYPES.getOrDefault(type, type)));
      }
      case "TIMESTAMPADD/3" -> Optional.of(withUnit("timestampadd", arguments));
      case "TIMESTAMPDIFF/3" -> Optional.of(withUnit("date_sub", arguments));
      default ->
          Optional.ofNullable(FORMS.get(signature))
              .map(form -> form.formatted(arguments.toArray()));
    };
  }

  private static String withUnit(String function, List<String> arguments) {
    String unit = keyword(arguments.get(0));
    return "%s(%s, %s, %s)"
        .formatted(
            function,
            unit.matches("\\w+") ? "'" + unit + "'" : unit,
            arguments.get(1),
            arguments.get(2));
  }

  /** {@code SQL_TSI_DAY} is DAY, and {@code SQL_BIGINT} is BIGINT. */
  private static String keyword(String argument) {
    return argument.toUpperCase(Locale.ROOT).replaceFirst("^SQL_(TSI_)?", "");
  }
}
