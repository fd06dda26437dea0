package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.aggregate.pick.Picker;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stores every row, sorts them by group, and reads each group's picks as they stream past. Only the
 * results need to fit in memory.
 */
final class PickAccumulator implements Accumulator, PagedRows {
  private final Aggregation aggregation;
  private final Picker picker;
  private final SqlType type;
  private final ExecutionContext context;
  private final BatchStore store;
  private final WorkingMemory memory;
  private int[] sizes = new int[0];
  private int rowCount;
  private long valueBytes;
  private @Nullable Operator sorted;
  private int groupStart;
  private Page page = new Page(0, new Batch(List.of(), 0));
  private Page previous = page;

  PickAccumulator(Aggregation aggregation, Picker picker, ExecutionContext context) {
    this.aggregation = aggregation;
    this.picker = picker;
    this.context = context;
    type = aggregation.types().get(0);
    store = GroupedRows.newStore(aggregation, context);
    memory = new WorkingMemory(context, "result of an aggregate");
  }

  @Override
  public void ensure(int groupCount) {
    if (groupCount > sizes.length) {
      sizes = Arrays.copyOf(sizes, Math.max(groupCount, 2 * sizes.length));
    }
  }

  @Override
  public void add(int[] groups, Batch rows) {
    rowCount = PagedRows.extend(rowCount, rows.rowCount());
    valueBytes += rows.column(0).byteSize();
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      sizes[groups[i]]++;
    }
    store.add(GroupedRows.of(groups, rows));
  }

  @Override
  public long bytesFor(int groupCount) {
    return 3L * groupCount * Integer.BYTES;
  }

  @Override
  public int fitting(int from, int count) {
    long bytesPerPick = 1 + valueBytes / Math.max(1, rowCount) + picker.bytesPerPick();
    long picksLeft = context.options().batchBytes() / bytesPerPick;
    for (int i = 0; i < count; i++) {
      picksLeft -= picker.picks(sizes[from + i]);
      if (picksLeft < 0) {
        return Math.max(1, i);
      }
    }
    return count;
  }

  @Override
  public Vector results(int from, int count) {
    int[] asked = Arrays.copyOfRange(sizes, from, from + count);
    long total = Arrays.stream(asked).mapToLong(picker::picks).sum();
    memory.require(total * 2 * Long.BYTES);
    int[] positions = new int[Math.toIntExact(total)];
    int next = 0;
    for (int size : asked) {
      for (int pick = 0, picks = picker.picks(size); pick < picks; pick++) {
        positions[next++] = groupStart + picker.rank(size, pick);
      }
      groupStart += size;
    }
    return pick(picker, type, asked, positions, memory);
  }

  @Override
  public Page pageAt(int position) {
    if (sorted == null) {
      sorted = GroupedRows.sorted(store, aggregation, sizes[0] < rowCount, context);
    }
    while (position >= page.end()) {
      context.cancellation().check();
      Batch rows = Objects.requireNonNull(sorted.next());
      previous = page;
      page = new Page(page.end(), new Batch(List.of(rows.column(1)), rows.rowCount()));
    }
    return page.contains(position) ? page : previous;
  }

  @Override
  public void close() {
    if (sorted != null) {
      sorted.close();
    }
    store.close();
    memory.close();
  }
}
