package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.operator.aggregate.AggregateFunctions;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.window.WindowFunctions.Kind;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.WindowCall;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses how one call is evaluated, and refuses the clauses that its function cannot honour. */
final class CallPlan {
  /** More values per row than this make a result that grows with its frame. */
  private static final int FEW_PICKS = 64;

  private final WindowCall call;
  private final AggregateCall function;
  private final Frame frame;
  private final List<SortKey> order;
  private final @Nullable Kind kind;

  /** Plans a call in a window of this order. */
  CallPlan(WindowCall call, List<SortKey> order) {
    this.call = call;
    this.order = order;
    function = call.function();
    frame = call.frame();
    kind = WindowFunctions.kind(function);
    checkClauses();
  }

  /** Whether the result depends on nothing but the number of rows before. */
  boolean onlyNumbersRows() {
    return kind == Kind.ROW_NUMBER && function.order().isEmpty();
  }

  /** Whether one row's result can be as large as its whole frame. */
  boolean collectsFrame() {
    return kind == null
        && AggregateFunctions.aggregation(function).method() instanceof Aggregation.Picked picked
        && picked.picker().picks(Integer.MAX_VALUE) > FEW_PICKS;
  }

  WindowEvaluation start(Segment segment) {
    if (kind == null) {
      return aggregate(segment, AggregateFunctions.aggregation(function));
    }
    if (readsFrameRow()) {
      return new FrameValue(segment, call, kind == Kind.FROM_FRAME_END, frames(segment));
    }
    Function<CurrentRows, RankPositions> standings =
        function.order().isEmpty()
            ? rows -> rows
            : new OrderedFrames(segment, List.of(), function.order(), frames(segment))::standing;
    return switch (kind) {
      case ROW_NUMBER -> rows -> RankingFunctions.rowNumber(standings.apply(rows), rows.count());
      case RANK -> rows -> RankingFunctions.rank(standings.apply(rows), rows.count());
      case DENSE_RANK -> rows -> RankingFunctions.denseRank(rows, segment.peers());
      case PERCENT_RANK ->
          rows -> RankingFunctions.percentRank(standings.apply(rows), rows.count());
      case CUME_DIST ->
          rows -> RankingFunctions.cumulativeDistribution(standings.apply(rows), rows.count());
      case NTILE -> {
        Evaluator buckets = segment.evaluator(function.arguments().get(0));
        yield rows ->
            RankingFunctions.bucket(
                standings.apply(rows), (LongVector) buckets.evaluate(rows.batch()));
      }
      default -> new LagLead(segment, call, kind == Kind.LAG ? -1 : 1, standings);
    };
  }

  private WindowEvaluation aggregate(Segment segment, Aggregation aggregation) {
    boolean startsWithPartition =
        frame.exclusion() == Frame.Exclusion.NO_OTHERS
            && reachesEdge(frame.start(), Frame.BoundKind.UNBOUNDED_PRECEDING);
    if (startsWithPartition && reachesEdge(frame.end(), Frame.BoundKind.UNBOUNDED_FOLLOWING)) {
      return new PartitionAggregate(segment, aggregation);
    }
    if (aggregation.method() instanceof Aggregation.Folded folded) {
      if (startsWithPartition && hasConstantOffset(frame.end())) {
        return new RunningAggregate(
            segment,
            aggregation,
            folded.fold().get(),
            new BoundFinder(segment, frame, true, order));
      }
      if (!aggregation.distinct()) {
        return new MovingFold(segment, aggregation, folded.fold().get(), frames(segment));
      }
    }
    return new MovingAggregate(segment, aggregation, frames(segment));
  }

  /** With no order all rows are peers, so that CURRENT ROW reaches the partition's edge too. */
  private boolean reachesEdge(Frame.Bound bound, Frame.BoundKind unbounded) {
    return bound.kind() == unbounded
        || (bound.kind() == Frame.BoundKind.CURRENT_ROW
            && order.isEmpty()
            && frame.unit() != Frame.Unit.ROWS);
  }

  private boolean hasConstantOffset(Frame.Bound bound) {
    Expr value = bound.value();
    if (value == null || Exprs.isConstant(value)) {
      return true;
    }
    while (value instanceof Cast cast) {
      value = cast.operand();
    }
    return frame.unit() == Frame.Unit.RANGE
        && value instanceof Call sum
        && sum.arguments().size() == 2
        && Exprs.isConstant(sum.arguments().get(1));
  }

  private FrameFinder frames(Segment segment) {
    return new FrameFinder(segment, frame, order);
  }

  private boolean readsFrameRow() {
    return kind == Kind.FROM_FRAME_START || kind == Kind.FROM_FRAME_END;
  }

  private void checkClauses() {
    boolean isOrdered = !function.order().isEmpty();
    boolean isShift = kind == Kind.LAG || kind == Kind.LEAD;
    if (kind != null) {
      refuseIf(function.distinct(), "DISTINCT");
      refuseIf(!function.filter().equals(Literal.TRUE), "FILTER");
      refuseIf(isOrdered && kind == Kind.DENSE_RANK, "an ORDER BY of its own");
      refuseIf(
          isOrdered && !readsFrameRow() && frame.exclusion() != Frame.Exclusion.NO_OTHERS,
          "EXCLUDE with an ORDER BY of its own");
    }
    refuseIf(call.ignoreNulls() && !isShift && !readsFrameRow(), "IGNORE NULLS");
    refuseIf(
        call.ignoreNulls() && isShift && isOrdered, "IGNORE NULLS with an ORDER BY of its own");
  }

  private void refuseIf(boolean isPresent, String clause) {
    if (isPresent) {
      throw new QueryException(
          ErrorCode.UNSUPPORTED, function.handle().name() + " does not take " + clause);
    }
  }
}
