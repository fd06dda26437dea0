package io.flatql.engine.operator.aggregate;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;

/** Changes which rows another accumulator sees, or in what order. */
abstract class WrappingAccumulator implements Accumulator {
  final Accumulator inner;
  private boolean isComplete;

  WrappingAccumulator(Accumulator inner) {
    this.inner = inner;
  }

  /** Passes on the rows that were held back. It runs once, before the first result. */
  void complete() {}

  @Override
  public final void ensure(int groupCount) {
    inner.ensure(groupCount);
  }

  @Override
  public final long bytesFor(int groupCount) {
    return inner.bytesFor(groupCount);
  }

  @Override
  public final long bytesToHold(Batch rows) {
    return inner.bytesToHold(rows);
  }

  @Override
  public final int fitting(int from, int count) {
    return completed().fitting(from, count);
  }

  @Override
  public final Vector results(int from, int count) {
    return completed().results(from, count);
  }

  @Override
  public void close() {
    inner.close();
  }

  private Accumulator completed() {
    if (!isComplete) {
      isComplete = true;
      complete();
    }
    return inner;
  }
}
