package io.flatql.engine.data.key;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import java.util.Arrays;

/** Hashes keys so that equal keys agree, and which unequal ones collide depends on the seed. */
public final class KeyHashes {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long SECOND_MULTIPLIER = 0xBF58476D1CE4E5B9L;

  private KeyHashes() {}

  /** One hash per row. */
  public static long[] of(Batch keys, long seed) {
    long[] hashes = new long[keys.rowCount()];
    Arrays.fill(hashes, mix(MULTIPLIER, seed));
    for (Vector column : keys.columns()) {
      mixColumn(column, hashes);
    }
    return hashes;
  }

  /** Folds a word into a hash, so that every bit of either can change every bit of the result. */
  static long mix(long hash, long word) {
    long mixed = hash ^ word;
    mixed = (mixed ^ (mixed >>> 32)) * MULTIPLIER;
    mixed = (mixed ^ (mixed >>> 29)) * SECOND_MULTIPLIER;
    return mixed ^ (mixed >>> 32);
  }

  private static void mixColumn(Vector column, long[] hashes) {
    if (column instanceof LongVector longs) {
      long[] values = longs.values();
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = longs.isNull(row) ? mixNull(hashes[row]) : mix(hashes[row], values[row]);
      }
    } else if (column instanceof TextVector texts) {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = texts.isNull(row) ? mixNull(hashes[row]) : mixText(hashes[row], texts, row);
      }
    } else {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = mixValue(hashes[row], column, row);
      }
    }
  }

  private static long mixValue(long hash, Vector column, int row) {
    if (column.isNull(row)) {
      return mixNull(hash);
    }
    if (column instanceof DoubleVector doubles) {
      return mix(hash, doubles.orderedBits(row));
    }
    if (column instanceof LongVector longs) {
      return mix(hash, longs.values()[row]);
    }
    if (column instanceof TextVector texts) {
      return mixText(hash, texts, row);
    }
    if (column instanceof WideVector wide) {
      return mix(mix(hash, wide.major(row)), wide.minor(row));
    }
    if (column instanceof ListVector list) {
      long mixed = mix(hash, list.size(row));
      for (int i = list.start(row); i < list.start(row) + list.size(row); i++) {
        mixed = mixValue(mixed, list.elements(), i);
      }
      return mixed;
    }
    long mixed = mix(hash, 0);
    for (Vector field : ((StructVector) column).fields()) {
      mixed = mixValue(mixed, field, row);
    }
    return mixed;
  }

  /** No fixed word stands for NULL, since a value could equal it under every seed. */
  private static long mixNull(long hash) {
    return mix(hash, mix(hash, MULTIPLIER));
  }

  private static long mixText(long hash, TextVector texts, int row) {
    int at = texts.offsets()[row];
    int end = texts.offsets()[row + 1];
    long mixed = mix(hash, end - at);
    for (; end - at > Long.BYTES; at += Long.BYTES) {
      mixed = mix(mixed, texts.word(at, Long.BYTES));
    }
    return mix(mixed, texts.word(at, end - at));
  }
}
