package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.PagedRows;
import io.flatql.engine.operator.aggregate.RowFilter;
import io.flatql.engine.operator.aggregate.fold.Fold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fold over frames that start with their partition: one state takes in each row once. */
final class RunningAggregate implements WindowEvaluation {
  private static final int RUNNING = 0;
  private static final int FIRST_OUTPUT = 1;

  private final Fold fold;
  private final SegmentColumns inputs;
  private final RowFilter filter;
  private final BoundFinder frameEnd;
  private final long @Nullable [] firstOccurrences;
  private final int firstInput;
  private int inputSlots;
  private int partitionStart;
  private int taken;
  private PagedRows.Page loaded = new PagedRows.Page(0, new Batch(List.of(), 0));

  RunningAggregate(Segment segment, Aggregation aggregation, Fold fold, BoundFinder frameEnd) {
    this.fold = fold;
    this.frameEnd = frameEnd;
    inputs = segment.columns(aggregation.inputs());
    filter = aggregation.rowFilter();
    firstOccurrences = aggregation.distinct() ? FirstOccurrences.find(segment, aggregation) : null;
    firstInput = FIRST_OUTPUT + segment.mostBatchRows();
    fold.resize(firstInput);
  }

  @Override
  public Vector evaluate(CurrentRows rows) {
    int[] ends = frameEnd.find(rows);
    for (int row = 0; row < ends.length; row++) {
      // An end can step back: a month after 30 January is later in the day than after the 31st.
      if (rows.partitionStart(row) != partitionStart || ends[row] < taken) {
        partitionStart = rows.partitionStart(row);
        taken = partitionStart;
        fold.clear(RUNNING);
      }
      for (; taken < ends[row]; taken++) {
        if (!loaded.contains(taken)) {
          load(inputs.pageAt(taken));
        }
        if (firstOccurrences == null || Validity.get(firstOccurrences, taken)) {
          fold.merge(RUNNING, firstInput + taken - loaded.start());
        }
      }
      fold.copy(FIRST_OUTPUT + row, RUNNING);
    }
    return fold.results(FIRST_OUTPUT, ends.length);
  }

  /** Gives each row of a page a slot of its own, which stays empty if the row does not count. */
  private void load(PagedRows.Page page) {
    int count = page.rows().rowCount();
    if (count > inputSlots) {
      inputSlots = count;
      fold.resize(firstInput + count);
    }
    int[] slots = new int[count];
    for (int i = 0; i < count; i++) {
      slots[i] = firstInput + i;
      fold.clear(slots[i]);
    }
    filter.feed(slots, page.rows(), fold::add);
    loaded = page;
  }
}
