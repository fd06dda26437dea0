package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toDouble;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.prepared;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_TIMESTAMP;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.INTERVAL;
import static io.flatql.planner.type.ScalarType.TIME;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.time.DatePart;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.expression.esql.TimeForms;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Functions that take, cut at or count a part of the calendar. */
final class DatePartFunctions extends FunctionGroup {
  private static final Parameter CONSTANT_TEXT = Parameter.constant(Parameter.of(VARCHAR));

  private static final OrderRule SPAN =
      OrderRule.of(Monotonicity.NONE, Monotonicity.DECREASING, Monotonicity.INCREASING);

  /** The parts of a time that never start over. */
  private static final Set<DatePart> RISING_PARTS =
      Set.of(
          DatePart.MILLENNIUM,
          DatePart.CENTURY,
          DatePart.DECADE,
          DatePart.YEAR,
          DatePart.ISOYEAR,
          DatePart.JULIAN,
          DatePart.EPOCH);

  DatePartFunctions() {
    super("Date parts");
    declareDatePart();
    declare("date_trunc", "Cuts off what is smaller than a part, such as 'month'.")
        .inEsql(TimeForms.DATE_TRUNC)
        .alias("datetrunc")
        .add(
            Signature.of(VARCHAR).and(ANY_TIMESTAMP).returnsTypeOf(1),
            byPart(
                    part ->
                        toLong(
                            row ->
                                Micros.toUnits(part.get(row).truncate(row.micros(1)), row.type(1))))
                .monotone(FOLLOWS_TIME))
        .add(
            Signature.of(VARCHAR, INTERVAL).returns(INTERVAL),
            byPart(part -> toValue(row -> part.get(row).truncate(row.interval(1)))));
    Signature timesOfDay = Signature.of(CONSTANT_TEXT).and(TIME, TIME).returns(BIGINT);
    Signature span = Signature.of(VARCHAR).and(ANY_TIMESTAMP, ANY_TIMESTAMP).returns(BIGINT);
    declare("date_diff", "How many boundaries of a part lie between a start and an end.")
        .inEsql(TimeForms.DATE_DIFF)
        .alias("datediff", "timestampdiff", "timestamp_diff")
        .add(timesOfDay, TimeOfDayFunctions.ON_FIRST_DAY)
        .add(
            span,
            byPart(
                    part ->
                        toLong(
                            row -> part.get(row).boundariesBetween(row.micros(1), row.micros(2))))
                .monotone(SPAN));
    Signature shift = Signature.of(ANY_TIMESTAMP).and(INTERVAL).returnsTypeOf(0);
    declare("date_sub", "How many whole parts fit between a start and an end; or subtracts.")
        .inEsql(TimeForms.DATE_SUB)
        .alias("datesub")
        .add(timesOfDay, TimeOfDayFunctions.ON_FIRST_DAY)
        .add(
            span,
            byPart(part -> toLong(row -> part.get(row).unitsBetween(row.micros(1), row.micros(2))))
                .monotone(SPAN.when(DatePartFunctions::hasFixedLength)))
        .add(
            shift,
            expansion((functions, call) -> functions.scalar(BuiltIn.MINUS, call.arguments())));
    declare("date_add", "Adds an interval, or so many of a part.")
        .alias("dateadd", "timestampadd", "timestamp_add")
        .add(
            Signature.of(ANY, ANY).returnsTypeOf(0),
            expansion((functions, call) -> functions.scalar(BuiltIn.PLUS, call.arguments())))
        .add(
            Signature.of(CONSTANT_TEXT).and(BIGINT).and(ANY_TIMESTAMP).returnsTypeOf(2),
            expansion(DatePartFunctions::addParts));
    declareShorthands();
  }

  private void declareDatePart() {
    Declaration<Implementation> datePart =
        declare(
                "date_part",
                "A part, such as 'year', 'dow' or 'epoch', as EXTRACT gives it; or a struct of parts.")
            .inEsql(TimeForms.DATE_PART)
            .alias("datepart")
            .add(
                Signature.of(CONSTANT_TEXT).and(TIME).returns(BIGINT),
                TimeOfDayFunctions.ON_FIRST_DAY);
    for (Parameter source : List.of(ANY_TIMESTAMP, Parameter.of(INTERVAL))) {
      datePart
          .add(
              Signature.of(VARCHAR).and(source).returns(BIGINT),
              prepared(DatePartFunctions::extraction)
                  .rewritten(DatePartFunctions::withExactType)
                  .monotone(FOLLOWS_TIME.when(DatePartFunctions::takesRisingPart)))
          .add(
              Signature.of(CONSTANT_TEXTS, source)
                  .returns(
                      "STRUCT",
                      arguments ->
                          StructFunctions.namedBy(
                              constant(arguments, 0), name -> typeOf(DatePart.named(name)))),
              expansion(DatePartFunctions::severalParts));
    }
  }

  private void declareShorthands() {
    shorthand(DatePart.MILLENNIUM, "millennium", "The millennium, from 1.");
    shorthand(DatePart.CENTURY, "century", "The century, from 1.");
    shorthand(DatePart.DECADE, "decade", "The year divided by 10.");
    shorthand(DatePart.YEAR, "year", "The year.").alias("toyear");
    shorthand(DatePart.ISOYEAR, "isoyear", "The year that the ISO week belongs to.");
    shorthand(DatePart.QUARTER, "quarter", "The quarter, from 1 to 4.").alias("toquarter");
    shorthand(DatePart.MONTH, "month", "The month, from 1 to 12.")
        .alias("tomonth", "month_of_year");
    shorthand(DatePart.WEEK, "week", "The ISO week, from 1 to 53.")
        .alias("weekofyear", "iso_week_of_year", "isoweekofyear", "isoweek", "iwoy", "iw");
    shorthand(DatePart.YEARWEEK, "yearweek", "The ISO year and week, such as 202644.");
    shorthand(DatePart.DAY, "day", "The day of the month.")
        .alias("dayofmonth", "todayofmonth", "day_of_month", "dom");
    shorthand(DatePart.DOW, "dayofweek", "The weekday, from 0 for Sunday.").alias("weekday");
    shorthand(DatePart.ISODOW, "isodow", "The weekday, from 1 for Monday.")
        .alias("todayofweek", "iso_day_of_week", "isodayofweek", "idow");
    shorthand(DatePart.DOY, "dayofyear", "The day of the year, from 1.")
        .alias("todayofyear", "day_of_year", "doy");
    shorthand(DatePart.HOUR, "hour", "The hour, from 0 to 23.").alias("tohour", "hour_of_day");
    shorthand(DatePart.MINUTE, "minute", "The minute of the hour.")
        .alias("tominute", "minute_of_hour");
    shorthand(DatePart.SECOND, "second", "The second of the minute.")
        .alias("tosecond", "second_of_minute");
    shorthand(DatePart.MILLISECOND, "millisecond", "The milliseconds since the minute began.");
    shorthand(DatePart.MICROSECOND, "microsecond", "The microseconds since the minute began.");
    shorthand(DatePart.ERA, "era", "1 for the years from 1 on, and 0 before.");
    shorthand(DatePart.JULIAN, "julian", "The Julian day, with its fraction.");
    shorthand(DatePart.EPOCH, "epoch", "The seconds since 1970 began, or in an interval.");
    for (DatePart part : List.of(DatePart.MINUTE, DatePart.HOUR, DatePart.DAY, DatePart.MONTH)) {
      declare("tostartof" + part, "The start of the " + part + ".")
          .add(Signature.of(ANY_TIMESTAMP).returnsTypeOf(0), withPart(BuiltIn.DATE_TRUNC, part));
    }
  }

  private Declaration<Implementation> shorthand(DatePart part, String name, String help) {
    SqlType result = typeOf(part);
    Implementation datePart = withPart(BuiltIn.DATE_PART, part);
    Declaration<Implementation> function =
        declare(name, help)
            .add(Signature.of(ANY_TIMESTAMP).returns(result), datePart)
            .add(Signature.of(INTERVAL).returns(result), datePart);
    return TimeOfDayFunctions.has(part)
        ? function.add(Signature.of(TIME).returns(result), datePart)
        : function;
  }

  private static Implementation withPart(BuiltIn function, DatePart part) {
    return expansion(
        (functions, call) ->
            functions.scalar(function, List.of(Literal.of(part.toString()), argument(call, 0))));
  }

  private static Implementation byPart(Function<PreparedArgument<DatePart>, Kernel> kernel) {
    return prepared(call -> kernel.apply(part(call))).rewritten(DatePartFunctions::canonical);
  }

  private static PreparedArgument<DatePart> part(Call call) {
    return new PreparedArgument<>(call, row -> DatePart.named(row.text(0)), 0);
  }

  private static Kernel extraction(Call call) {
    PreparedArgument<DatePart> part = part(call);
    if (argument(call, 1).type() == INTERVAL) {
      return call.type() == DOUBLE
          ? toDouble(row -> part.get(row).exactlyOf(row.interval(1)))
          : toLong(row -> part.get(row).of(row.interval(1)));
    }
    return call.type() == DOUBLE
        ? toDouble(row -> part.get(row).exactlyOf(row.micros(1)))
        : toLong(row -> part.get(row).of(row.micros(1)));
  }

  /** The call with a constant part checked, and spelled one way. */
  private static Call canonical(Functions functions, Call call) {
    Expr part = argument(call, 0);
    if (!Exprs.isConstant(part) || !(functions.evaluate(part).value() instanceof String name)) {
      return call;
    }
    List<Expr> arguments = new ArrayList<>(call.arguments());
    arguments.set(0, Literal.of(DatePart.named(name).toString()));
    return new Call(call.handle(), List.copyOf(arguments), call.type());
  }

  private static Expr withExactType(Functions functions, Call call) {
    Call canonical = canonical(functions, call);
    boolean fractional =
        argument(canonical, 0) instanceof Literal literal
            && literal.value() instanceof String name
            && DatePart.named(name).isFractional();
    return fractional ? new Call(call.handle(), canonical.arguments(), DOUBLE) : canonical;
  }

  private static boolean takesRisingPart(List<Expr> arguments) {
    Expr source = arguments.get(1);
    return constantPart(arguments)
        .filter(
            part ->
                source.type().isTimestamp()
                    ? RISING_PARTS.contains(part)
                    : part == DatePart.EPOCH && isElapsedTime(source))
        .isPresent();
  }

  /** Other intervals may hold years, which count as more seconds than they compare as. */
  private static boolean isElapsedTime(Expr interval) {
    return interval instanceof Call call
        && call.is(BuiltIn.MINUS)
        && argument(call, 0).type().isTimestamp();
  }

  private static boolean hasFixedLength(List<Expr> arguments) {
    return constantPart(arguments).filter(part -> part.length().months() == 0).isPresent();
  }

  private static Optional<DatePart> constantPart(List<Expr> arguments) {
    return arguments.get(0) instanceof Literal part && part.value() instanceof String name
        ? Optional.of(DatePart.named(name))
        : Optional.empty();
  }

  private static SqlType typeOf(DatePart part) {
    return part.isFractional() ? DOUBLE : BIGINT;
  }

  private static Expr severalParts(Functions functions, Call call) {
    Expr source = argument(call, 1);
    List<Expr> parts =
        Items.map(
            ((StructType) call.type()).fields(),
            field ->
                functions.scalar(BuiltIn.DATE_PART, List.of(Literal.of(field.name()), source)));
    return Case.of(
        new IsNull(source),
        Literal.nullOf(call.type()),
        functions.struct((StructType) call.type(), parts));
  }

  private static Expr addParts(Functions functions, Call call) {
    DatePart part = DatePart.named(String.valueOf(constant(call.arguments(), 0)));
    if (!part.isUnit()) {
      throw invalid("Time cannot be measured by " + part);
    }
    Expr unit = new Literal(part.length(), INTERVAL);
    Expr interval = functions.scalar(BuiltIn.TIMES, List.of(unit, argument(call, 1)));
    return functions.scalar(BuiltIn.PLUS, List.of(argument(call, 2), interval));
  }
}
