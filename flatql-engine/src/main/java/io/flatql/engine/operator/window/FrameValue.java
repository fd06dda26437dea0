package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.operator.window.frame.Frames;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.WindowCall;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** FIRST_VALUE, LAST_VALUE and NTH_VALUE: the value in one row of the frame. */
final class FrameValue implements WindowEvaluation {
  private final SegmentColumns values;
  private final Evaluator ordinals;
  private final boolean countsFromEnd;
  private final FrameFinder finder;
  private final @Nullable OrderedFrames ordered;
  private final @Nullable RankSelectBitmap present;

  FrameValue(Segment segment, WindowCall call, boolean countsFromEnd, FrameFinder finder) {
    this.countsFromEnd = countsFromEnd;
    this.finder = finder;
    List<Expr> arguments = call.function().arguments();
    List<Expr> value = arguments.subList(0, 1);
    List<SortKey> order = call.function().order();
    values = segment.columns(value);
    ordinals = segment.evaluator(arguments.size() > 1 ? arguments.get(1) : Literal.of(1));
    ordered =
        order.isEmpty()
            ? null
            : new OrderedFrames(segment, call.ignoreNulls() ? value : List.of(), order, finder);
    present = order.isEmpty() && call.ignoreNulls() ? values.presentRows() : null;
  }

  @Override
  public Vector evaluate(CurrentRows rows) {
    if (ordered != null) {
      RankPositions standing = ordered.standing(rows);
      return choose(rows, standing::size, standing::positionAt);
    }
    Frames frames = finder.find(rows);
    RankSelectBitmap marks = present;
    if (marks == null) {
      return choose(rows, frames::size, frames::positionAt);
    }
    frames.renumber(marks::countBefore);
    return choose(rows, frames::size, (row, rank) -> marks.position(frames.positionAt(row, rank)));
  }

  private Vector choose(CurrentRows rows, IntUnaryOperator sizeOf, IntBinaryOperator positionAt) {
    LongVector wanted = (LongVector) ordinals.evaluate(rows.batch());
    int[] positions = new int[rows.count()];
    for (int row = 0; row < positions.length; row++) {
      int size = sizeOf.applyAsInt(row);
      long ordinal = wanted.isNull(row) ? 0 : wanted.values()[row];
      positions[row] =
          ordinal < 1 || ordinal > size
              ? -1
              : positionAt.applyAsInt(row, (int) (countsFromEnd ? size - ordinal : ordinal - 1));
    }
    return values.valuesAt(positions);
  }
}
