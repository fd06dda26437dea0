package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
  private SortedBatch window;
  private @Nullable SortedBatch ahead;
  private int windowNumber = -1;

  AsofRightSide(
      Operator input,
      List<SortKey> order,
      boolean looksBack,
      boolean tracksChosen,
      ExecutionContext context) {
    this.input = new SortOperator(input, order, Limit.ALL, context);
    this.tracksChosen = tracksChosen;
    sortKeys = Projection.compile(Items.map(order, SortKey::expr), input.layout());
    keepsHistory = looksBack || tracksChosen;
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
    window = Objects.requireNonNull(ahead);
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
        Lone.UNMATCHED, batch(number).rows(), chosen.get(number), noLeftRows);
  }

  @Override
  public void close() {
    ahead = null;
    chosen.clear();
    reservation.close();
    history.close();
    input.close();
  }

  private @Nullable SortedBatch read() {
    Batch batch = input.next();
    return batch == null ? null : SortedBatch.of(batch, sortKeys);
  }
}
