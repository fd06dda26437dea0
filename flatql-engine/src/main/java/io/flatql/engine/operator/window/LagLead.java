package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** LAG and LEAD: the value some rows away, or a default where there is no such row. */
final class LagLead implements WindowEvaluation {
  private static final int NULL_OFFSET = -1;
  private static final int NO_ROW = -2;
  private static final long FARTHEST = Integer.MAX_VALUE;

  private final SegmentColumns values;
  private final Evaluator offsets;
  private final @Nullable Evaluator defaults;
  private final @Nullable RankSelectBitmap present;
  private final int direction;
  private final Function<CurrentRows, RankPositions> standings;

  LagLead(
      Segment segment,
      WindowCall call,
      int direction,
      Function<CurrentRows, RankPositions> standings) {
    this.direction = direction;
    this.standings = standings;
    List<Expr> arguments = call.function().arguments();
    SqlType type = call.function().type();
    values = segment.columns(List.of(Coercions.cast(arguments.get(0), type)));
    offsets = segment.evaluator(arguments.size() > 1 ? arguments.get(1) : Literal.of(1));
    defaults =
        arguments.size() > 2
            ? segment.evaluator(Coercions.explicitCast(arguments.get(2), type, false))
            : null;
    present = call.ignoreNulls() ? values.presentRows() : null;
  }

  @Override
  public Vector evaluate(CurrentRows rows) {
    RankPositions standing = standings.apply(rows);
    LongVector distances = (LongVector) offsets.evaluate(rows.batch());
    int[] positions = new int[rows.count()];
    for (int row = 0; row < positions.length; row++) {
      long steps = direction * Math.max(-FARTHEST, Math.min(FARTHEST, distances.values()[row]));
      if (distances.isNull(row)) {
        positions[row] = NULL_OFFSET;
      } else if (present != null && steps != 0) {
        positions[row] = stepOverNulls(present, rows, row, steps);
      } else {
        long rank = standing.before(row) + steps;
        positions[row] =
            rank < 0 || rank >= standing.size(row) ? NO_ROW : standing.positionAt(row, (int) rank);
      }
    }
    Vector found = values.valuesAt(positions);
    return defaults == null
        ? found
        : withDefaults(found, positions, defaults.evaluate(rows.batch()));
  }

  private static int stepOverNulls(
      RankSelectBitmap present, CurrentRows rows, int row, long steps) {
    int position = rows.position(row);
    long number =
        steps < 0
            ? present.countBefore(position) + steps
            : present.countBefore(position + 1) + steps - 1;
    return number < present.countBefore(rows.partitionStart(row))
            || number >= present.countBefore(rows.partitionEnd(row))
        ? NO_ROW
        : present.position(number);
  }

  private static Vector withDefaults(Vector found, int[] positions, Vector defaults) {
    int[] sources = new int[positions.length];
    for (int row = 0; row < sources.length; row++) {
      sources[row] = positions[row] == NO_ROW ? sources.length + row : row;
    }
    return Vector.concat(found.type(), List.of(found, defaults)).gather(sources, sources.length);
  }
}
