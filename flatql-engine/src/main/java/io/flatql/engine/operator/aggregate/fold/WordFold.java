package io.flatql.engine.operator.aggregate.fold;

import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.SqlType;
import java.util.Arrays;

/** A fold whose state is a few longs per slot, side by side. The first counts the slot's rows. */
abstract class WordFold implements Fold {
  private final SqlType type;
  private final int width;
  long[] words = new long[0];

  WordFold(SqlType type, int width) {
    this.type = type;
    this.width = width;
  }

  /** Merges two states that both have rows, before their counts are added. */
  abstract void combine(int targetOffset, int sourceOffset);

  /** Appends the result of a state that has rows. */
  abstract void append(VectorBuilder results, int offset);

  void appendEmpty(VectorBuilder results) {
    results.appendNull();
  }

  @Override
  public final void resize(int slots) {
    words = Arrays.copyOf(words, Math.multiplyExact(slots, width));
  }

  @Override
  public final void merge(int target, int source) {
    long rows = words[source * width];
    if (words[target * width] == 0) {
      copy(target, source);
    } else if (rows != 0) {
      combine(target * width, source * width);
      words[target * width] += rows;
    }
  }

  @Override
  public final void copy(int target, int source) {
    for (int i = 0; i < width; i++) {
      words[target * width + i] = words[source * width + i];
    }
  }

  @Override
  public final void clear(int slot) {
    for (int i = 0; i < width; i++) {
      words[slot * width + i] = 0;
    }
  }

  @Override
  public final Vector results(int from, int count) {
    VectorBuilder results = VectorBuilder.of(type, count);
    for (int offset = from * width; offset < (from + count) * width; offset += width) {
      if (words[offset] == 0) {
        appendEmpty(results);
      } else {
        append(results, offset);
      }
    }
    return results.build();
  }

  @Override
  public final int slotBytes() {
    return width * Long.BYTES;
  }

  final double getDouble(int offset) {
    return Double.longBitsToDouble(words[offset]);
  }

  final void setDouble(int offset, double value) {
    words[offset] = Double.doubleToRawLongBits(value);
  }

  final void addDouble(int offset, double value) {
    setDouble(offset, getDouble(offset) + value);
  }
}
