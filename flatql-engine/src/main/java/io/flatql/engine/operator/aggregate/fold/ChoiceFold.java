package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the first or the last row in some order, and gives its first column, of any type. Slots
 * point into the batches that their rows came in, and are copied out once those are mostly waste.
 */
public final class ChoiceFold implements Fold {
  private static final int SLOT_BYTES = 12;

  private final List<SqlType> types;
  private final int[] keyColumns;
  private final RowOrder order;
  private final boolean takesLast;
  private @Nullable Holder[] holders = new Holder[0];
  private int[] chosen = new int[0];
  private long heldBytes;
  private long compactBytes;

  private record Holder(Batch rows, Batch keys) {}

  /** Chooses among rows of these columns, which include the expression of each key. */
  public ChoiceFold(List<Expr> columns, List<SortKey> keys, boolean takesLast) {
    this.types = Items.map(columns, Expr::type);
    this.keyColumns = keys.stream().map(SortKey::expr).mapToInt(columns::indexOf).toArray();
    this.order = RowOrder.of(keys);
    this.takesLast = takesLast;
  }

  @Override
  public void resize(int slots) {
    holders = Arrays.copyOf(holders, slots);
    chosen = Arrays.copyOf(chosen, slots);
  }

  @Override
  public void add(int[] slots, Batch rows) {
    if (heldBytes > 2 * compactBytes + chosen.length) {
      compact();
    }
    Holder candidates = new Holder(rows, rows.select(keyColumns));
    boolean isHeld = false;
    for (int i = 0, count = rows.rowCount(); i < count; i++) {
      isHeld |= offer(slots[i], candidates, i);
    }
    heldBytes += isHeld ? rows.retainedBytes() : 0;
  }

  @Override
  public void merge(int target, int source) {
    Holder holder = holders[source];
    if (holder != null) {
      offer(target, holder, chosen[source]);
    }
  }

  @Override
  public void clear(int slot) {
    holders[slot] = null;
  }

  @Override
  public Vector results(int from, int count) {
    return collect(0, from, count);
  }

  @Override
  public int slotBytes() {
    return SLOT_BYTES;
  }

  @Override
  public long heldBytes() {
    return heldBytes;
  }

  @Override
  public long bytesToHold(Batch rows) {
    return rows.retainedBytes();
  }

  private boolean offer(int slot, Holder candidates, int row) {
    Holder holder = holders[slot];
    if (holder != null
        && takesLast == (order.compare(candidates.keys, row, holder.keys, chosen[slot]) < 0)) {
      return false;
    }
    holders[slot] = candidates;
    chosen[slot] = row;
    return true;
  }

  private Vector collect(int column, int from, int count) {
    VectorBuilder values = VectorBuilder.of(types.get(column), count);
    for (int slot = from; slot < from + count; slot++) {
      Holder holder = holders[slot];
      if (holder == null) {
        values.appendNull();
      } else {
        values.append(holder.rows.column(column), chosen[slot]);
      }
    }
    return values.build();
  }

  private void compact() {
    int used = chosen.length;
    while (used > 0 && holders[used - 1] == null) {
      used--;
    }
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      columns.add(collect(column, 0, used));
    }
    Batch rows = new Batch(columns, used);
    Holder compact = new Holder(rows, rows.select(keyColumns));
    for (int slot = 0; slot < used; slot++) {
      if (holders[slot] != null) {
        holders[slot] = compact;
        chosen[slot] = slot;
      }
    }
    compactBytes = rows.retainedBytes();
    heldBytes = compactBytes;
  }
}
