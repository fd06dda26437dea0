package io.flatql.engine.operator.aggregate;

import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_DECIMAL;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_TIMESTAMP;
import static io.flatql.planner.type.DecimalType.HUGE_INTEGER;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.INTERVAL;
import static io.flatql.planner.type.ScalarType.SMALLINT;
import static io.flatql.planner.type.ScalarType.TINYINT;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Overload;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.operator.aggregate.pick.QuantilePicker;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Declares the aggregate functions. */
public final class AggregateFunctions {
  private static final Map<String, Declaration<Algorithm>> DECLARATIONS = new LinkedHashMap<>();

  static {
    declareSums();
    declareChoices();
    declareLogic();
    declareStatistics();
    declareQuantiles();
    declareCollections();
  }

  private AggregateFunctions() {}

  public static List<Declaration<?>> declarations() {
    return List.copyOf(DECLARATIONS.values());
  }

  /** How to compute a call that has been resolved. */
  public static Aggregation aggregation(AggregateCall call) {
    return Objects.requireNonNull(Overload.implementationOf(call.handle(), Algorithm.class))
        .plan(call);
  }

  /** A call of {@code min}, for an operator that aggregates on its own behalf. */
  public static AggregateCall least(Expr value) {
    List<Expr> arguments = List.of(value);
    Declaration<Algorithm> min = Objects.requireNonNull(DECLARATIONS.get(BuiltIn.MIN.sqlName()));
    return new AggregateCall(min.handle(arguments), arguments, value.type());
  }

  /** The picker of a call of a quantile function that counts from the least value. */
  public static Optional<QuantilePicker> ascendingQuantiles(AggregateCall call) {
    Algorithm algorithm = Overload.implementationOf(call.handle(), Algorithm.class);
    boolean isContinuous = algorithm == Algorithm.CONTINUOUS_QUANTILE;
    return (isContinuous || algorithm == Algorithm.DISCRETE_QUANTILE)
            && !Quantiles.countsFromGreatest(call)
        ? Optional.of(Quantiles.picker(call, isContinuous))
        : Optional.empty();
  }

  private static void declareSums() {
    declare("count", "The number of rows, or of values that are not NULL.")
        .add(Signature.none().returns(BIGINT), Algorithm.COUNT)
        .add(Signature.of(ANY).returns(BIGINT), Algorithm.COUNT);
    declare(
            "approx_count_distinct",
            "The number of distinct values, which the cluster may estimate.")
        .alias("uniq")
        .estimating(BuiltIn.COUNT)
        .add(Signature.of(ANY).returns(BIGINT), Algorithm.COUNT);
    declare("count_if", "The number of values that are true.")
        .alias("countif")
        .add(Signature.of(BOOLEAN).returns(HUGE_INTEGER), Algorithm.EXACT_SUM);
    declare("sum", "The sum; exact for integers and decimals.")
        .with(Trait.NULL_WHEN_EMPTY)
        .add(Signature.of(BIGINT).returns(HUGE_INTEGER), Algorithm.EXACT_SUM)
        .add(Signature.of(INTEGER).returns(HUGE_INTEGER), Algorithm.EXACT_SUM)
        .add(Signature.of(BOOLEAN).returns(HUGE_INTEGER), Algorithm.EXACT_SUM)
        .add(
            Signature.of(ANY_DECIMAL).returns("DECIMAL", AggregateFunctions::widest),
            Algorithm.EXACT_SUM)
        .add(Signature.of(DOUBLE).returns(DOUBLE), Algorithm.DOUBLE_SUM);
    declare("avg", "The mean.")
        .with(Trait.NULL_WHEN_EMPTY)
        .alias("mean")
        .add(Signature.of(BIGINT).returns(DOUBLE), Algorithm.EXACT_SUM)
        .add(Signature.of(INTEGER).returns(DOUBLE), Algorithm.EXACT_SUM)
        .add(Signature.of(ANY_DECIMAL).returns(DOUBLE), Algorithm.EXACT_SUM)
        .add(Signature.of(DOUBLE).returns(DOUBLE), Algorithm.DOUBLE_MEAN)
        .add(Signature.of(ANY_TIMESTAMP).returnsTypeOf(0), Algorithm.EXACT_SUM)
        .add(Signature.of(INTERVAL).returns(INTERVAL), Algorithm.INTERVAL_MEAN);
    declare("product", "The product.").add(Signature.of(DOUBLE).returns(DOUBLE), Algorithm.PRODUCT);
  }

  private static void declareChoices() {
    Parameter limit = Parameter.constant(Parameter.of(BIGINT));
    Signature one = Signature.of(ANY).returnsTypeOf(0);
    Signature few = Signature.of(ANY, limit).returns("LIST", AggregateFunctions::limitedList);
    Signature oneBy = Signature.of(ANY, ANY).returnsTypeOf(0);
    Signature fewBy =
        Signature.of(ANY, ANY, limit).returns("LIST", AggregateFunctions::limitedList);
    declare("min", "The least value, or a list of the n least.")
        .with(Trait.NULL_WHEN_EMPTY)
        .add(one, Algorithm.LEAST)
        .add(few, Algorithm.LEAST_FEW);
    declare("max", "The greatest value, or a list of the n greatest.")
        .with(Trait.NULL_WHEN_EMPTY)
        .add(one, Algorithm.GREATEST)
        .add(few, Algorithm.GREATEST_FEW);
    declare("arg_min", "The first argument where the second is least, or a list of n such.")
        .with(Trait.ORDER_SENSITIVE)
        .alias("argmin", "min_by")
        .add(oneBy, Algorithm.LEAST)
        .add(fewBy, Algorithm.LEAST_FEW);
    declare("arg_max", "The first argument where the second is greatest, or a list of n such.")
        .with(Trait.ORDER_SENSITIVE)
        .alias("argmax", "max_by")
        .add(oneBy, Algorithm.GREATEST)
        .add(fewBy, Algorithm.GREATEST_FEW);
    declare("first", "The first value, even if it is NULL.")
        .with(Trait.ORDER_SENSITIVE)
        .alias("arbitrary")
        .add(one, Algorithm.FIRST);
    declare("last", "The last value, even if it is NULL.")
        .with(Trait.ORDER_SENSITIVE)
        .add(one, Algorithm.LAST);
    declare("any_value", "The first value that is not NULL.")
        .with(Trait.ORDER_SENSITIVE)
        .add(one, Algorithm.FIRST_NOT_NULL);
    declare("mode", "The most frequent value; on a tie, the first.")
        .with(Trait.ORDER_SENSITIVE, Trait.ORDERED_SET)
        .add(one, Algorithm.MODE);
  }

  private static void declareLogic() {
    Signature truth = Signature.of(BOOLEAN).returns(BOOLEAN);
    declare("bool_and", "Whether every value is true.").alias("every").add(truth, Algorithm.AND);
    declare("bool_or", "Whether any value is true.").add(truth, Algorithm.OR);
    declareBitwise("bit_and", "The bits that are set in every value.", Algorithm.AND);
    declareBitwise("bit_or", "The bits that are set in any value.", Algorithm.OR);
    declareBitwise("bit_xor", "The bits that are set in an odd number of values.", Algorithm.XOR);
  }

  private static void declareBitwise(String name, String help, Algorithm algorithm) {
    Declaration<Algorithm> declaration = declare(name, help);
    for (SqlType type : List.of(TINYINT, SMALLINT, INTEGER, BIGINT)) {
      declaration.add(Signature.of(type).returns(type), algorithm);
    }
  }

  private static void declareStatistics() {
    Signature one = Signature.of(DOUBLE).returns(DOUBLE);
    declare("var_samp", "The variance of a sample.").alias("variance").add(one, Algorithm.VARIANCE);
    declare("var_pop", "The variance of a population.").add(one, Algorithm.VARIANCE);
    declare("stddev_samp", "The standard deviation of a sample.")
        .alias("stddev")
        .add(one, Algorithm.VARIANCE);
    declare("stddev_pop", "The standard deviation of a population.").add(one, Algorithm.VARIANCE);
    declare("skewness", "The skewness of a sample.").add(one, Algorithm.MOMENTS);
    declare("kurtosis", "The excess kurtosis of a sample.").add(one, Algorithm.MOMENTS);
    declare("kurtosis_pop", "The excess kurtosis of a population.").add(one, Algorithm.MOMENTS);
    declare("mad", "The median of the distances from the median.").add(one, Algorithm.DISTRIBUTION);
    declare("entropy", "The entropy of the values, in bits.")
        .add(Signature.of(ANY).returns(DOUBLE), Algorithm.DISTRIBUTION);
    Signature pair = Signature.of(DOUBLE, DOUBLE).returns(DOUBLE);
    declare("covar_samp", "The covariance of a sample of pairs.").add(pair, Algorithm.COVARIANCE);
    declare("covar_pop", "The covariance of a population of pairs.")
        .add(pair, Algorithm.COVARIANCE);
    declare("corr", "The correlation coefficient of pairs.").add(pair, Algorithm.COVARIANCE);
    declare("regr_slope", "The slope of the line fitted to pairs (y, x).")
        .add(pair, Algorithm.COVARIANCE);
    declare("regr_intercept", "The y at x = 0 of the line fitted to pairs (y, x).")
        .add(pair, Algorithm.COVARIANCE);
    declare("regr_r2", "The share of y's variance that the line fitted to pairs (y, x) explains.")
        .add(pair, Algorithm.COVARIANCE);
  }

  private static void declareQuantiles() {
    Parameter fraction = Parameter.constant(Parameter.of(DOUBLE));
    Parameter fractions = Parameter.constant(Parameter.of(new ListType(DOUBLE)));
    Function<List<Expr>, SqlType> type = AggregateFunctions::quantileType;
    declare("median", "The middle value; for numbers and times, halfway between the middle two.")
        .add(Signature.of(Interpolable.VALUE).returnsTypeOf(0), Algorithm.CONTINUOUS_QUANTILE)
        .add(Signature.of(ANY).returnsTypeOf(0), Algorithm.DISCRETE_QUANTILE);
    declare("quantile_cont", "The exact quantile at each fraction, interpolated between values.")
        .with(Trait.ORDERED_SET)
        .alias("percentile_cont")
        .add(
            Signature.of(Interpolable.VALUE, fraction).returns(Interpolable.VALUE.toString(), type),
            Algorithm.CONTINUOUS_QUANTILE)
        .add(
            Signature.of(Interpolable.VALUE, fractions).returns("LIST", type),
            Algorithm.CONTINUOUS_QUANTILE);
    declare("approx_quantile", "As quantile_disc, but the cluster may estimate it.")
        .alias("approx_percentile")
        .estimating(BuiltIn.QUANTILE_DISC)
        .add(Signature.of(ANY, fraction).returns("ANY", type), Algorithm.DISCRETE_QUANTILE)
        .add(Signature.of(ANY, fractions).returns("LIST", type), Algorithm.DISCRETE_QUANTILE);
    declare("quantile_disc", "The first value with at least each fraction of the values up to it.")
        .with(Trait.ORDERED_SET)
        .alias("quantile", "percentile_disc")
        .add(Signature.of(ANY, fraction).returns("ANY", type), Algorithm.DISCRETE_QUANTILE)
        .add(Signature.of(ANY, fractions).returns("LIST", type), Algorithm.DISCRETE_QUANTILE);
  }

  private static void declareCollections() {
    declare("list", "All the values as a list, NULLs too.")
        .with(Trait.ORDER_SENSITIVE, Trait.NULL_WHEN_EMPTY)
        .alias("array_agg")
        .add(Signature.of(ANY).returns("LIST", AggregateFunctions::listOfFirst), Algorithm.LIST);
    declare("string_agg", "The values as text, joined by a separator, or by commas.")
        .with(Trait.ORDER_SENSITIVE)
        .alias("group_concat", "listagg")
        .add(Signature.of(ANY).returns(VARCHAR), Algorithm.JOIN)
        .add(
            Signature.of(ANY, Parameter.constant(Parameter.of(VARCHAR))).returns(VARCHAR),
            Algorithm.JOIN);
  }

  private static Declaration<Algorithm> declare(String name, String help) {
    Declaration<Algorithm> declaration =
        new Declaration<>(FunctionDefinition.Kind.AGGREGATE, name, help);
    DECLARATIONS.put(name, declaration);
    return declaration;
  }

  private static SqlType widest(List<Expr> arguments) {
    return new DecimalType(
        DecimalType.MAX_PRECISION, ((DecimalType) arguments.get(0).type()).scale());
  }

  private static SqlType listOfFirst(List<Expr> arguments) {
    return new ListType(arguments.get(0).type());
  }

  private static SqlType limitedList(List<Expr> arguments) {
    ConstantArguments.limit(arguments);
    return listOfFirst(arguments);
  }

  private static SqlType quantileType(List<Expr> arguments) {
    ConstantArguments.fractions(arguments);
    return arguments.get(1).type() instanceof ListType
        ? listOfFirst(arguments)
        : arguments.get(0).type();
  }
}
