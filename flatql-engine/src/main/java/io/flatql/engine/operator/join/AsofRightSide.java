package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.BinarySearch;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sorted right side of an ASOF join, seen through a window of one batch. Earlier batches are
 * stored if the join may need them again: to look further back, or to give those never chosen.
 */
final class AsofRightSide implements AutoCloseable {
  private static final String OWNER = "ASOF join";

  private final Operator input;
  private final Projection sortKeys;
  private final boolean keepsHistory;
  private final BatchStore history;
  private final Reservation reservation;
  private final List<long[]> chosen = new ArrayList<>();
  private final boolean tracksChosen;
  private final BandOperands operands;
  // Per batch, a summary of the rows of its last key, in it and before it; null if it is unknown.
  private final List<@Nullable Batch> summaries = new ArrayList<>();
  private SortedBatch window;
  private @Nullable SortedBatch ahead;
  private int windowNumber = -1;

  AsofRightSide(Operator input, AsofPlan plan, boolean tracksChosen, ExecutionContext context) {
    List<SortKey> order = plan.rightOrder();
    operands = new BandOperands(Items.map(plan.bands(), Band::flipped), input.layout());
    this.input = new SortOperator(input, Items.concat(order, plan.tieOrder()), Limit.ALL, context);
    this.tracksChosen = tracksChosen;
    sortKeys = Projection.compile(Items.map(order, SortKey::expr), input.layout());
    keepsHistory = plan.looksBack() || tracksChosen;
    history = new BatchStore(input.types(), context, OWNER);
    reservation = context.reserve(OWNER);
    window = SortedBatch.of(Batch.empty(input.types()), sortKeys);
  }

  /** Sorts the rows. The window is then empty, with the first batch ahead of it. */
  void start() {
    ahead = read();
  }

  SortedBatch window() {
    return window;
  }

  int windowNumber() {
    return windowNumber;
  }

  /** The batch after the window, if there is one. */
  @Nullable SortedBatch ahead() {
    return ahead;
  }

  void advance() {
    SortedBatch before = window;
    window = Objects.requireNonNull(ahead);
    if (!operands.bands().isEmpty()) {
      Batch summary = summariseWindow(before);
      reservation.grow(summary == null ? 0 : summary.retainedBytes());
      summaries.add(summary);
    }
    windowNumber++;
    if (keepsHistory) {
      history.add(window.batch());
    }
    if (tracksChosen) {
      long[] bits = new long[Validity.words(window.rowCount())];
      reservation.grow((long) bits.length * Long.BYTES);
      chosen.add(bits);
    }
    ahead = read();
  }

  /** The window or a batch before it. */
  SortedBatch batch(int number) {
    return number == windowNumber ? window : SortedBatch.of(history.batch(number), sortKeys);
  }

  /** An index of a batch by the bands, or null if they cannot narrow the search. */
  @Nullable ZoneMap zones(SortedBatch batch) {
    Batch values = operands.evaluate(batch.rows());
    return values == null
        ? null
        : new ZoneMap(operands.bands(), values, IntStream.range(0, batch.rowCount()).toArray());
  }

  /**
   * Whether a row with a batch's last key, in it or before it, may pass the bands with a left row.
   */
  boolean mayPassUpTo(int number, Batch leftOperands, int leftRow) {
    Batch summary = summaries.get(number);
    return summary == null || ZoneMap.mayPass(operands.bands(), summary, leftOperands, leftRow);
  }

  void recordChosen(int number, Pairs pairs) {
    for (int i = 0; tracksChosen && i < pairs.count(); i++) {
      if (pairs.buildRows()[i] >= 0) {
        Validity.set(chosen.get(number), pairs.buildRows()[i]);
      }
    }
  }

  /** The rows of a batch that no left row chose. */
  Pairs unchosen(int number, HeldRows noLeftRows) {
    return Pairs.loneBuildRows(
        UnpairedRows.UNMATCHED, batch(number).rows(), chosen.get(number), noLeftRows);
  }

  @Override
  public void close() {
    ahead = null;
    chosen.clear();
    summaries.clear();
    reservation.close();
    history.close();
    input.close();
  }

  private @Nullable Batch summariseWindow(SortedBatch before) {
    Batch values = operands.evaluate(window.rows());
    if (values == null) {
      return null;
    }
    int last = window.rowCount() - 1;
    int keyStart = BinarySearch.first(0, last, row -> window.hasSameKey(last, window, row));
    Batch own = ZoneMap.summarise(operands.bands(), values, keyStart);
    if (summaries.isEmpty() || !window.hasSameKey(last, before, before.rowCount() - 1)) {
      return own;
    }
    Batch earlier = summaries.get(summaries.size() - 1);
    List<SqlType> types = Items.map(own.columns(), Vector::type);
    return earlier == null
        ? null
        : ZoneMap.summarise(operands.bands(), Batch.concat(types, List.of(earlier, own)), 0);
  }

  private @Nullable SortedBatch read() {
    Batch batch = input.next();
    return batch == null ? null : SortedBatch.of(batch, sortKeys);
  }
}
