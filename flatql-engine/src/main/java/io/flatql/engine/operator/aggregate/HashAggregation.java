package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.engine.operator.spill.Partitioner;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows by their first columns. Once it is refused memory it goes on with the groups that it
 * has, and sends rows of other groups to partitions on disk, which are grouped afterwards in the
 * same way. So a frequent key costs nothing, and each group sees its rows in order.
 */
final class HashAggregation implements AutoCloseable {
  static final String OWNER = "aggregate";

  private final List<SqlType> types;
  private final int keyCount;
  private final List<Measure> measures;
  private final int level;
  private final ExecutionContext context;
  private final WorkingMemory memory;
  private final List<Accumulator> accumulators = new ArrayList<>();
  private @Nullable GroupTable table;
  private int[] groups = new int[0];
  private int emitted;
  private long unreservedBytes;
  private @Nullable Partitioner overflow;
  private final Deque<BatchStore> partitions = new ArrayDeque<>();
  private @Nullable HashAggregation nested;
  private int nestedBatches;

  /** An aggregate: the columns that it reads, and how to start computing it. */
  static final class Measure {
    private final int[] columns;
    private final Supplier<Accumulator> start;

    Measure(int[] columns, Supplier<Accumulator> start) {
      this.columns = columns;
      this.start = start;
    }
  }

  HashAggregation(
      List<SqlType> types, int keyCount, List<Measure> measures, ExecutionContext context) {
    this(types, keyCount, measures, 0, context);
  }

  private HashAggregation(
      List<SqlType> types,
      int keyCount,
      List<Measure> measures,
      int level,
      ExecutionContext context) {
    this.types = types;
    this.keyCount = keyCount;
    this.measures = measures;
    this.level = level;
    this.context = context;
    memory = new WorkingMemory(context, OWNER);
    table = GroupTable.of(types.subList(0, keyCount));
    if (keyCount == 0) {
      table.add(new Batch(List.of(), 1), new int[1]);
    }
    for (Measure measure : measures) {
      Accumulator accumulator = measure.start.get();
      accumulator.ensure(table.size());
      accumulators.add(accumulator);
    }
  }

  /** Adds rows. With no measures, keys that are known to be new are returned at once. */
  @Nullable Batch add(Batch rows) {
    context.cancellation().check();
    GroupTable known = Objects.requireNonNull(table);
    if (groups.length < rows.rowCount()) {
      groups = new int[rows.rowCount()];
    }
    Batch keys = keys(rows);
    if (keyCount == 0) {
      accumulate(groups, rows);
    } else if (overflow == null && hasRoom(known, rows)) {
      addAll(known, rows);
    } else if (known.size() == 0) {
      // One batch needs no reservation, so that every pass finishes some groups.
      addAll(known, rows);
      unreservedBytes = byteSize(known);
    } else {
      known.find(keys, groups);
      addKnownAndSpillOthers(rows);
      memory.require(byteSize(known) - unreservedBytes);
    }
    return measures.isEmpty() && emitted < known.size()
        ? emit(known, known.size() - emitted)
        : null;
  }

  /** After the last rows: the next keys with their measures, or null from the end on. */
  @Nullable Batch next() {
    context.cancellation().check();
    if (table != null) {
      if (emitted < table.size()) {
        return emit(table, fitting(table));
      }
      releaseGroups();
      if (overflow != null) {
        overflow.finish().stream().filter(store -> store.rowCount() > 0).forEach(partitions::add);
      }
    }
    while (!partitions.isEmpty()) {
      Batch batch = nextOf(partitions.getFirst());
      if (batch != null) {
        return batch;
      }
      partitions.removeFirst();
    }
    close();
    return null;
  }

  @Override
  public void close() {
    releaseGroups();
    partitions.clear();
    if (nested != null) {
      nested.close();
    }
    if (overflow != null) {
      overflow.close();
    }
  }

  private Batch keys(Batch rows) {
    return new Batch(rows.columns().subList(0, keyCount), rows.rowCount());
  }

  private boolean hasRoom(GroupTable known, Batch rows) {
    long bytes = known.byteSizeWith(keys(rows)) + stateBytes(known.size() + rows.rowCount());
    for (int i = 0; i < accumulators.size(); i++) {
      bytes += accumulators.get(i).bytesToHold(rows.select(measures.get(i).columns));
    }
    return memory.request(bytes);
  }

  private long byteSize(GroupTable known) {
    return known.byteSize() + stateBytes(known.size());
  }

  private long stateBytes(int groupCount) {
    long bytes = 0;
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.bytesFor(groupCount);
    }
    return bytes;
  }

  private void addAll(GroupTable known, Batch rows) {
    known.add(keys(rows), groups);
    accumulators.forEach(accumulator -> accumulator.ensure(known.size()));
    accumulate(groups, rows);
  }

  private void accumulate(int[] rowGroups, Batch rows) {
    for (int i = 0; i < accumulators.size(); i++) {
      accumulators.get(i).add(rowGroups, rows.select(measures.get(i).columns));
    }
  }

  private void addKnownAndSpillOthers(Batch rows) {
    int[] knownRows = new int[rows.rowCount()];
    int[] otherRows = new int[rows.rowCount()];
    int knownCount = 0;
    int otherCount = 0;
    for (int row = 0; row < rows.rowCount(); row++) {
      if (groups[row] == GroupTable.ABSENT) {
        otherRows[otherCount++] = row;
      } else {
        groups[knownCount] = groups[row];
        knownRows[knownCount++] = row;
      }
    }
    if (knownCount > 0 && !measures.isEmpty()) {
      accumulate(groups, rows.gather(knownRows, knownCount));
    }
    if (otherCount > 0) {
      if (overflow == null) {
        overflow = new Partitioner(types, Partitioner.defaultCount(context), level, context, OWNER);
      }
      Batch others = knownCount == 0 ? rows : rows.gather(otherRows, otherCount);
      overflow.add(others, keys(others));
    }
  }

  private int fitting(GroupTable known) {
    long bytesPerGroup = 1 + byteSize(known) / known.size();
    long most =
        Math.min(context.options().batchRows(), 1 + context.options().batchBytes() / bytesPerGroup);
    int count = (int) Math.min(most, known.size() - emitted);
    for (Accumulator accumulator : accumulators) {
      count = accumulator.fitting(emitted, count);
    }
    return count;
  }

  private Batch emit(GroupTable known, int count) {
    int from = emitted;
    emitted += count;
    return known
        .keys(from, count)
        .append(Items.map(accumulators, accumulator -> accumulator.results(from, count)));
  }

  private @Nullable Batch nextOf(BatchStore partition) {
    if (nested == null) {
      nested = new HashAggregation(types, keyCount, measures, level + 1, context);
      nestedBatches = 0;
    }
    while (nestedBatches < partition.batchCount()) {
      Batch fresh = nested.add(partition.batch(nestedBatches++));
      if (fresh != null) {
        return fresh;
      }
    }
    partition.close();
    Batch batch = nested.next();
    if (batch == null) {
      nested = null;
    }
    return batch;
  }

  private void releaseGroups() {
    table = null;
    accumulators.forEach(Accumulator::close);
    accumulators.clear();
    memory.close();
  }
}
