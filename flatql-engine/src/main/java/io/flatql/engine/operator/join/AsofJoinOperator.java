package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.BinarySearch;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each left row with the nearest right rows, by sorting both sides and merging them. The
 * merge holds a batch of each side, however many rows share a key. Its columns are the left ones,
 * then the right ones.
 */
public final class AsofJoinOperator implements Operator {
  private final JoinKind kind;
  private final AsofPlan plan;
  private final RowOrder order;
  private final Operator leftInput;
  private final Projection leftSortKeys;
  private final BandOperands leftOperands;
  private final AsofRightSide right;
  private final PairFilter filter;
  private final PairLayout output;
  private final ExecutionContext context;
  private boolean started;
  private boolean ended;
  private @Nullable SortedBatch left;
  private @Nullable Batch leftBounds;
  private int leftPosition;
  private int rightPosition;
  private int nextUnchosenBatch;
  private @Nullable AsofSearch search;
  private @Nullable Pairs pairs;

  public AsofJoinOperator(AsofJoin node, Operator left, Operator right, ExecutionContext context) {
    this.context = context;
    kind = node.kind();
    plan = AsofPlan.of(node, left.layout(), right.layout());
    order = RowOrder.of(plan.leftOrder());
    leftInput = new SortOperator(left, plan.leftOrder(), Limit.ALL, context);
    leftSortKeys = Projection.compile(Items.map(plan.leftOrder(), SortKey::expr), left.layout());
    filter = new PairFilter(plan.residual(), left.layout(), right.layout(), context);
    leftOperands = new BandOperands(plan.bands(), left.layout());
    this.right = new AsofRightSide(right, plan, kind == JoinKind.FULL, context);
    output =
        new PairLayout(Items.concat(left.layout(), right.layout()), left.layout(), right.layout());
  }

  @Override
  public List<Symbol> layout() {
    return output.symbols();
  }

  @Override
  public @Nullable Batch next() {
    while (!ended) {
      context.cancellation().check();
      Batch batch = pairs == null ? null : pairs.next(output, context.options());
      if (batch != null) {
        return batch;
      }
      pairs = nextPairs();
      if (pairs == null) {
        close();
      }
    }
    return null;
  }

  @Override
  public void close() {
    ended = true;
    pairs = null;
    search = null;
    left = null;
    leftBounds = null;
    leftInput.close();
    right.close();
  }

  private @Nullable Pairs nextPairs() {
    if (!started) {
      started = true;
      readLeft();
      if (left != null || kind == JoinKind.FULL) {
        right.start();
      }
    }
    Pairs decided = search == null ? null : search.next();
    if (decided != null) {
      return decided;
    }
    if (left != null && leftPosition == left.rowCount()) {
      readLeft();
    }
    if (left == null) {
      return kind == JoinKind.FULL ? nextUnchosen() : null;
    }
    search = merge(left);
    return search.next();
  }

  private void readLeft() {
    Batch batch = leftInput.next();
    left = batch == null ? null : SortedBatch.of(batch, leftSortKeys);
    leftBounds = left == null ? null : leftOperands.evaluate(left.rows());
    leftPosition = 0;
  }

  /** Finds the nearest candidates of the next left rows: all those that have it in one window. */
  private AsofSearch merge(SortedBatch rows) {
    int end = endWithinWindow(rows);
    while (end == leftPosition) {
      right.advance();
      rightPosition = 0;
      end = endWithinWindow(rows);
    }
    SortedBatch window = right.window();
    long[] matchable = NullKeys.matchable(rows.sortKeys(), plan.keys());
    AsofSearch merged =
        new AsofSearch(
            plan,
            rows,
            leftBounds,
            end - leftPosition,
            right,
            filter,
            kind.keepsUnmatchedLeft(),
            context.options().batchRows());
    for (; leftPosition < end; leftPosition++) {
      while (rightPosition < window.rowCount()
          && isReached(window, rightPosition, rows, leftPosition)) {
        rightPosition++;
      }
      boolean canMatch = matchable == null || Validity.get(matchable, leftPosition);
      merged.add(leftPosition, canMatch ? rightPosition - 1 : -1);
    }
    return merged;
  }

  private int endWithinWindow(SortedBatch rows) {
    SortedBatch ahead = right.ahead();
    return ahead == null
        ? rows.rowCount()
        : BinarySearch.first(leftPosition, rows.rowCount(), row -> isReached(ahead, 0, rows, row));
  }

  /** Whether a right row has a lower key than a left row, or the same key and a time it accepts. */
  private boolean isReached(
      SortedBatch rightRows, int rightRow, SortedBatch leftRows, int leftRow) {
    int comparison = order.compare(rightRows.sortKeys(), rightRow, leftRows.sortKeys(), leftRow);
    return plan.isStrict() ? comparison < 0 : comparison <= 0;
  }

  private @Nullable Pairs nextUnchosen() {
    if (nextUnchosenBatch > right.windowNumber()) {
      if (right.ahead() == null) {
        return null;
      }
      right.advance();
    }
    return right.unchosen(nextUnchosenBatch++, HeldRows.of(Batch.empty(leftInput.types())));
  }
}
