package io.flatql.engine.operator.aggregate;

import io.flatql.engine.expression.signature.OverloadTraits;
import io.flatql.engine.operator.aggregate.fold.ChoiceFold;
import io.flatql.engine.operator.aggregate.fold.CountFold;
import io.flatql.engine.operator.aggregate.fold.CovarianceFold;
import io.flatql.engine.operator.aggregate.fold.DoubleSumFold;
import io.flatql.engine.operator.aggregate.fold.ExactSumFold;
import io.flatql.engine.operator.aggregate.fold.Fold;
import io.flatql.engine.operator.aggregate.fold.IntervalMeanFold;
import io.flatql.engine.operator.aggregate.fold.MomentsFold;
import io.flatql.engine.operator.aggregate.fold.ReduceFold;
import io.flatql.engine.operator.aggregate.fold.ReduceFold.Operation;
import io.flatql.engine.operator.aggregate.fold.VarianceFold;
import io.flatql.engine.operator.aggregate.pick.DistinctPicker;
import io.flatql.engine.operator.aggregate.pick.DistributionPicker;
import io.flatql.engine.operator.aggregate.pick.ListPicker;
import io.flatql.engine.operator.aggregate.pick.Picker;
import io.flatql.engine.operator.aggregate.pick.TextPicker;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Plans how one overload of an aggregate function is computed. */
enum Algorithm implements OverloadTraits {
  COUNT,
  EXACT_SUM,
  DOUBLE_SUM,
  DOUBLE_MEAN,
  INTERVAL_MEAN,
  PRODUCT,
  AND,
  OR,
  XOR,
  VARIANCE,
  COVARIANCE,
  MOMENTS,
  DISTRIBUTION,
  /** The first argument of the row whose last argument is the least. */
  LEAST,
  GREATEST,
  /** As {@link #LEAST}, for as many rows as one more argument says. */
  LEAST_FEW,
  GREATEST_FEW,
  FIRST,
  LAST,
  FIRST_NOT_NULL,
  LIST,
  JOIN,
  DISCRETE_QUANTILE,
  CONTINUOUS_QUANTILE,
  MODE;

  Aggregation plan(AggregateCall call) {
    boolean isOrderedByOthers =
        !call.arguments().containsAll(Items.map(call.order(), SortKey::expr));
    return call.distinct() && isOrderedByOthers ? planFirstOfEach(call) : planPlain(call);
  }

  /** DISTINCT under an order by other values: each value stands where it first occurs. */
  private Aggregation planFirstOfEach(AggregateCall call) {
    Aggregation all = planPlain(call.with(false, call.filter(), call.order()));
    if ((this == LIST || this == JOIN) && all.method() instanceof Aggregation.Picked picked) {
      return new Aggregation(
          new Aggregation.Picked(new DistinctPicker(picked.picker())),
          all.values(),
          all.required(),
          all.order(),
          false,
          all.filter());
    }
    if (this == LAST) {
      throw new QueryException(
          ErrorCode.UNSUPPORTED, "With DISTINCT, last can be ordered only by its argument");
    }
    if (this == MODE) {
      // Each value counts once, so the first wins the tie.
      return choice(call, 1, call.order(), false);
    }
    return planPlain(call.followsRowOrder() ? call : call.with(true, call.filter(), List.of()));
  }

  private Aggregation planPlain(AggregateCall call) {
    List<Expr> arguments = call.arguments();
    SqlType type = call.type();
    String name = call.handle().name().toUpperCase(Locale.ROOT);
    return switch (this) {
      case COUNT -> count(call);
      case EXACT_SUM -> exact(call, () -> new ExactSumFold(arguments.get(0).type(), type));
      case DOUBLE_SUM -> rounding(call, DoubleSumFold::sum);
      case DOUBLE_MEAN -> rounding(call, DoubleSumFold::mean);
      case INTERVAL_MEAN -> exact(call, IntervalMeanFold::new);
      case PRODUCT -> rounding(call, () -> new ReduceFold(type, Operation.PRODUCT));
      case AND -> idempotent(call, Operation.AND);
      case OR -> idempotent(call, Operation.OR);
      case XOR -> exact(call, () -> new ReduceFold(type, Operation.XOR));
      case VARIANCE -> rounding(call, () -> new VarianceFold(VarianceFold.Statistic.valueOf(name)));
      case COVARIANCE ->
          rounding(call, () -> new CovarianceFold(CovarianceFold.Statistic.valueOf(name)));
      case MOMENTS -> rounding(call, () -> new MomentsFold(MomentsFold.Statistic.valueOf(name)));
      case DISTRIBUTION ->
          picked(
              call,
              DistributionPicker.valueOf(name),
              arguments,
              1,
              List.of(SortKey.ascending(arguments.get(0))));
      case LEAST, GREATEST -> extreme(call, this == GREATEST);
      case LEAST_FEW, GREATEST_FEW -> extremes(call, this == GREATEST_FEW);
      case FIRST, LAST -> choice(call, 0, call.order(), this == LAST);
      case FIRST_NOT_NULL -> choice(call, 1, call.order(), false);
      case LIST -> picked(call, new ListPicker(Integer.MAX_VALUE), arguments, 0, call.order());
      case JOIN -> join(call);
      case DISCRETE_QUANTILE, CONTINUOUS_QUANTILE -> quantile(call, this == CONTINUOUS_QUANTILE);
      case MODE ->
          new Aggregation(
              new Aggregation.Mode(), arguments, 1, call.order(), call.distinct(), call.filter());
    };
  }

  /** The fold skips NULLs itself, which spares copying the other rows. */
  private static Aggregation count(AggregateCall call) {
    int required = call.distinct() ? call.arguments().size() : 0;
    return new Aggregation(
        new Aggregation.Folded(CountFold::new),
        call.arguments(),
        required,
        List.of(),
        call.distinct(),
        call.filter());
  }

  /** A fold of doubles, whose last digits depend on the order of its rows. */
  private static Aggregation rounding(AggregateCall call, Supplier<Fold> fold) {
    List<Expr> values = call.arguments();
    return new Aggregation(
        new Aggregation.Folded(fold),
        values,
        values.size(),
        call.order(),
        call.distinct(),
        call.filter());
  }

  private static Aggregation exact(AggregateCall call, Supplier<Fold> fold) {
    return rounding(call.with(call.distinct(), call.filter(), List.of()), fold);
  }

  private static Aggregation idempotent(AggregateCall call, Operation operation) {
    return exact(
        call.with(false, call.filter(), List.of()), () -> new ReduceFold(call.type(), operation));
  }

  private static Aggregation extreme(AggregateCall call, boolean greatest) {
    List<Expr> values = call.arguments();
    if (values.size() == 1 && ReduceFold.supports(call.type())) {
      return idempotent(call, greatest ? Operation.MAX : Operation.MIN);
    }
    return choice(call, values.size(), byLast(values, greatest, call), false);
  }

  private static Aggregation extremes(AggregateCall call, boolean greatest) {
    List<Expr> values = call.arguments().subList(0, call.arguments().size() - 1);
    if (values.size() > 1 && !call.order().isEmpty()) {
      // It could only order ties, which DuckDB leaves in the order of its heap.
      throw new QueryException(
          ErrorCode.UNSUPPORTED,
          call.handle().name()
              + " with a count does not take ORDER BY; use list(x ORDER BY ...)[1:n]");
    }
    Picker picker = new ListPicker(ConstantArguments.limit(call.arguments()));
    return picked(call, picker, values, values.size(), byLast(values, greatest, call));
  }

  private static List<SortKey> byLast(List<Expr> values, boolean descending, AggregateCall call) {
    return Items.concat(
        List.of(new SortKey(values.get(values.size() - 1), descending, false)), call.order());
  }

  private static Aggregation choice(
      AggregateCall call, int required, List<SortKey> order, boolean takesLast) {
    List<Expr> columns = Aggregation.withKeys(call.arguments(), order);
    Aggregation.Method method =
        new Aggregation.Folded(() -> new ChoiceFold(columns, order, takesLast));
    return new Aggregation(method, columns, required, List.of(), false, call.filter());
  }

  private static Aggregation join(AggregateCall call) {
    List<Expr> text =
        List.of(Coercions.explicitCast(call.arguments().get(0), ScalarType.VARCHAR, false));
    String separator = ConstantArguments.separator(call.arguments());
    return separator == null
        ? picked(call.with(false, Literal.FALSE, List.of()), new TextPicker(""), text, 1, List.of())
        : picked(call, new TextPicker(separator), text, 1, call.order());
  }

  private static Aggregation quantile(AggregateCall call, boolean isContinuous) {
    List<Expr> value = call.arguments().subList(0, 1);
    SortKey order = new SortKey(value.get(0), Quantiles.countsFromGreatest(call), false);
    return picked(call, Quantiles.picker(call, isContinuous), value, 1, List.of(order));
  }

  private static Aggregation picked(
      AggregateCall call, Picker picker, List<Expr> values, int required, List<SortKey> order) {
    return new Aggregation(
        new Aggregation.Picked(picker), values, required, order, call.distinct(), call.filter());
  }
}
