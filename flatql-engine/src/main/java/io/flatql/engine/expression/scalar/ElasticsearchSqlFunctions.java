package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toDouble;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.costly;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_TIMESTAMP;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.TIME;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.time.Micros;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.text.Substrings;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.SqlType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The functions of Elasticsearch SQL that DuckDB lacks, with the meaning that they have there. A
 * name that means the same as one of DuckDB's is an alias of that.
 */
final class ElasticsearchSqlFunctions extends FunctionGroup {
  private static final Parameter PATTERN = Parameter.constant(Parameter.of(VARCHAR));

  ElasticsearchSqlFunctions() {
    super("Functions of Elasticsearch SQL");
    declareDateParts();
    declareFormats();
    declareTexts();
    declare("e", "The base of the natural logarithm.")
        .add(
            Signature.none().returns(DOUBLE),
            expansion((functions, call) -> new Literal(Math.E, DOUBLE)));
    declare("expm1", "Raises e to a power, and subtracts 1.")
        .add(
            Signature.of(DOUBLE).returns(DOUBLE), strict(toDouble(row -> Math.expm1(row.real(0)))));
  }

  private void declareDateParts() {
    Signature part = Signature.of(ANY_TIMESTAMP).returns(BIGINT);
    declare("day_of_week", "The weekday, from 1 for Sunday.")
        .alias("dow")
        .add(
            part,
            expansion(
                (functions, call) ->
                    functions.scalar(
                        BuiltIn.PLUS,
                        List.of(functions.scalar("dayofweek", call.arguments()), Literal.of(1)))));
    Implementation minutes = expansion(ElasticsearchSqlFunctions::minuteOfDay);
    declare("minute_of_day", "The minutes since midnight.")
        .add(part, minutes)
        .add(Signature.of(TIME).returns(BIGINT), minutes);
    declare("week_of_year", "The week, where weeks start on Sunday and the first holds January 1.")
        .add(
            part,
            strict(
                toLong(
                    row -> Micros.date(row.micros(0)).get(WeekFields.SUNDAY_START.weekOfYear()))));
  }

  private void declareFormats() {
    Signature written = Signature.of(ANY_TIMESTAMP, PATTERN).returns(VARCHAR);
    declare("date_format", "Writes a time in a format of MySQL's, such as '%Y-%m-%d %H:%i'.")
        .add(written, expansion(ForeignTimeFormats.MYSQL::expand));
    declare("to_char", "Writes a time in a format of PostgreSQL's, such as 'YYYY-MM-DD HH24:MI'.")
        .add(written, expansion(ForeignTimeFormats.POSTGRESQL::expand));
    declare("datetime_format", "Writes a time in a pattern of Java's, such as 'yyyy-MM-dd HH:mm'.")
        .add(written, withPattern((pattern, row) -> pattern.format(inUtc(row))));
    parsing("datetime_parse", TIMESTAMP, ElasticsearchSqlFunctions::instantOf);
    parsing("date_parse", DATE, LocalDate::from);
    parsing("time_parse", TIME, LocalTime::from);
  }

  private void declareTexts() {
    Implementation locate = strict(toLong(ElasticsearchSqlFunctions::locate));
    declare("locate", "The position of the first text in the second, at or after a position, or 0.")
        .alias("charindex")
        .add(Signature.of(VARCHAR, VARCHAR).returns(BIGINT), locate)
        .add(Signature.of(VARCHAR, VARCHAR, BIGINT).returns(BIGINT), locate);
    declare("insert", "Replaces so many characters, from a position, with another text.")
        .add(
            Signature.of(VARCHAR, BIGINT, BIGINT, VARCHAR).returns(VARCHAR),
            strict(toValue(ElasticsearchSqlFunctions::insert)));
    declare("space", "So many spaces, or NULL if the number is negative.")
        .add(
            Signature.of(BIGINT).returns(VARCHAR),
            strict(toValue(ElasticsearchSqlFunctions::spaces)));
    declare("char", "The character with a code from 0 to 255, and otherwise NULL.")
        .add(
            Signature.of(BIGINT).returns(VARCHAR),
            strict(
                toValue(
                    row ->
                        row.integer(0) < 0 || row.integer(0) > 255
                            ? null
                            : EncodingFunctions.chr(row.integer(0)))));
  }

  private void parsing(String name, SqlType type, Function<TemporalAccessor, Object> value) {
    declare(name, "Reads a " + type + " in a pattern of Java's.")
        .add(
            Signature.of(VARCHAR).and(PATTERN).returns(type),
            withPattern((pattern, row) -> value.apply(pattern.parse(row.text(0)))));
  }

  private static Implementation withPattern(
      BiFunction<DateTimeFormatter, ArgumentRow, Object> function) {
    return costly(
        call -> {
          PreparedArgument<DateTimeFormatter> pattern =
              new PreparedArgument<>(call, row -> pattern(row.text(1)), 1);
          return toValue(row -> function.apply(pattern.get(row), row));
        });
  }

  private static DateTimeFormatter pattern(String text) {
    try {
      return DateTimeFormatter.ofPattern(text, Locale.ENGLISH);
    } catch (IllegalArgumentException malformed) {
      throw invalid("'" + text + "' is not a pattern of Java's: " + malformed.getMessage());
    }
  }

  private static ZonedDateTime inUtc(ArgumentRow row) {
    return EpochUnits.toInstant(row.integer(0), row.type(0)).atZone(ZoneOffset.UTC);
  }

  private static Instant instantOf(TemporalAccessor time) {
    if (time.isSupported(ChronoField.INSTANT_SECONDS)) {
      return Instant.from(time);
    }
    return LocalDate.from(time)
        .atTime(LocalTime.from(time))
        .atZone(Objects.requireNonNullElse(time.query(TemporalQueries.zone()), ZoneOffset.UTC))
        .toInstant();
  }

  private static Expr minuteOfDay(Functions functions, Call call) {
    Expr hours =
        functions.scalar(
            BuiltIn.TIMES, List.of(functions.scalar("hour", call.arguments()), Literal.of(60)));
    return functions.scalar(
        BuiltIn.PLUS, List.of(hours, functions.scalar("minute", call.arguments())));
  }

  private static long locate(ArgumentRow row) {
    String text = row.text(1);
    int index =
        Substrings.indexOf(text, row.text(0), offset(text, Math.max(1, row.integer(2, 1)) - 1));
    return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
  }

  /** A position past the end leaves the text as it is. */
  private static String insert(ArgumentRow row) {
    String text = row.text(0);
    long start = Math.max(1, row.integer(1)) - 1;
    if (row.integer(2) < 0) {
      throw invalid("insert cannot replace " + row.integer(2) + " characters");
    }
    if (start > text.codePointCount(0, text.length())) {
      return text;
    }
    int end = offset(text, start + Math.min(row.integer(2), text.length()));
    return text.substring(0, offset(text, start)) + row.text(3) + text.substring(end);
  }

  private static int offset(String text, long characters) {
    return text.offsetByCodePoints(
        0, (int) Math.min(characters, text.codePointCount(0, text.length())));
  }

  private static @Nullable String spaces(ArgumentRow row) {
    row.willProduce((double) Math.max(0, row.integer(0)));
    return row.integer(0) < 0 ? null : " ".repeat((int) row.integer(0));
  }
}
