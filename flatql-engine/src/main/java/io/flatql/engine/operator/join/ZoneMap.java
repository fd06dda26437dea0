package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the next position whose row passes all bands. It is a tree of zones of consecutive
 * positions, each with the least and the greatest operand of every band, so that a zone in which no
 * row can pass is skipped whole.
 */
final class ZoneMap {
  /** Each zone is made of eight of the level below. The zones of level 0 are the rows. */
  private static final int FANOUT_BITS = 3;

  private static final int NONE = -1;

  private final List<Band> bands;
  private final Batch operands;
  private final int topLevel;
  // Per band, level and zone, the row with the extreme, or NONE if all are NULL.
  private final int[][][] least;
  private final int[][][] greatest;

  /**
   * Indexes the operands on the bands' left.
   *
   * @param rows the row of the operands at each position
   */
  ZoneMap(List<Band> bands, Batch operands, int[] rows) {
    this.bands = bands;
    this.operands = operands;
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(rows.length);
    topLevel = Math.max(0, bits - 1) / FANOUT_BITS;
    least = new int[bands.size()][][];
    greatest = new int[bands.size()][][];
    for (int band = 0; band < bands.size(); band++) {
      least[band] = levels(band, rows, -1);
      greatest[band] = levels(band, rows, 1);
    }
  }

  /** The least and then the greatest operands of some rows: one zone, to keep without them. */
  static Batch summarise(List<Band> bands, Batch operands, int from) {
    int[] rows = IntStream.range(from, operands.rowCount()).toArray();
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < bands.size(); i++) {
      Vector values = operands.column(i);
      int[] extremes = {
        extreme(bands.get(i), values, rows, 0, rows.length, -1),
        extreme(bands.get(i), values, rows, 0, rows.length, 1)
      };
      columns.add(values.gather(extremes, extremes.length));
    }
    return new Batch(columns, 2);
  }

  /** Whether a row of a {@linkplain #summarise summarised} zone may pass with the other side's. */
  static boolean mayPass(List<Band> bands, Batch summary, Batch others, int other) {
    return IntStream.range(0, bands.size())
        .allMatch(i -> mayPass(bands.get(i), summary.column(i), 0, 1, others.column(i), other));
  }

  /** The first position from {@code from} on that passes, or {@code to}. */
  int first(int from, int to, Batch others, int other) {
    return Math.min(to, search(from, to, 1, others, other));
  }

  /** The last position from {@code from} back to {@code lowest} that passes, or one below that. */
  int last(int from, int lowest, Batch others, int other) {
    return Math.max(lowest - 1, search(from, lowest - 1, -1, others, other));
  }

  private int search(int from, int stop, int step, Batch others, int other) {
    int position = from;
    int level = 0;
    while (step > 0 ? position < stop : position > stop) {
      int shift = level * FANOUT_BITS;
      int zone = position >> shift;
      if (!mayPass(level, zone, others, other)) {
        position = step > 0 ? (zone + 1) << shift : (zone << shift) - 1;
        boolean leftParent = (zone + step) >> FANOUT_BITS != zone >> FANOUT_BITS;
        level += leftParent && level < topLevel ? 1 : 0;
      } else if (level-- == 0) {
        break;
      }
    }
    return position;
  }

  private boolean mayPass(int level, int zone, Batch others, int other) {
    for (int i = 0; i < least.length; i++) {
      int low = least[i][level][zone];
      int high = greatest[i][level][zone];
      if (low == NONE
          || !mayPass(bands.get(i), operands.column(i), low, high, others.column(i), other)) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayPass(
      Band band, Vector values, int low, int high, Vector others, int other) {
    if (!band.operator().seesNulls() && (values.isNull(low) || others.isNull(other))) {
      return false;
    }
    return switch (band.operator()) {
      case LESS -> values.compare(low, others, other) < 0;
      case LESS_OR_EQUAL -> values.compare(low, others, other) <= 0;
      case GREATER -> values.compare(high, others, other) > 0;
      case GREATER_OR_EQUAL -> values.compare(high, others, other) >= 0;
      case NOT_EQUAL, DISTINCT ->
          values.compare(low, others, other) != 0 || values.compare(high, others, other) != 0;
      case EQUAL, NOT_DISTINCT ->
          values.compare(low, others, other) <= 0 && values.compare(high, others, other) >= 0;
    };
  }

  private int[][] levels(int band, int[] rows, int direction) {
    int[][] levels = new int[topLevel + 1][];
    levels[0] = rows;
    for (int level = 1; level <= topLevel; level++) {
      int[] below = levels[level - 1];
      levels[level] = new int[((below.length - 1) >> FANOUT_BITS) + 1];
      Arrays.setAll(
          levels[level],
          zone ->
              extreme(
                  bands.get(band),
                  operands.column(band),
                  below,
                  zone << FANOUT_BITS,
                  Math.min(below.length, (zone + 1) << FANOUT_BITS),
                  direction));
    }
    return levels;
  }

  private static int extreme(
      Band band, Vector values, int[] rows, int from, int to, int direction) {
    int best = NONE;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      if (row != NONE
          && (band.operator().seesNulls() || !values.isNull(row))
          && (best == NONE || direction * Integer.signum(values.compare(row, values, best)) > 0)) {
        best = row;
      }
    }
    return best;
  }
}
