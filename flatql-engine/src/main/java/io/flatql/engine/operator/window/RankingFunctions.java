package io.flatql.engine.operator.window;

import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.window.frame.RankSelectBitmap;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ScalarType;

/** The functions that tell where a row stands. */
final class RankingFunctions {
  private RankingFunctions() {}

  static Vector rowNumber(RankPositions standing, int count) {
    long[] numbers = new long[count];
    for (int row = 0; row < count; row++) {
      numbers[row] = standing.before(row) + 1L;
    }
    return new LongVector(ScalarType.BIGINT, count, numbers, null);
  }

  static Vector rank(RankPositions standing, int count) {
    long[] ranks = new long[count];
    for (int row = 0; row < count; row++) {
      ranks[row] = standing.beforePeers(row) + 1L;
    }
    return new LongVector(ScalarType.BIGINT, count, ranks, null);
  }

  static Vector denseRank(CurrentRows rows, RankSelectBitmap peers) {
    long[] ranks = new long[rows.count()];
    for (int row = 0; row < ranks.length; row++) {
      ranks[row] =
          (long) peers.countBefore(rows.position(row) + 1)
              - peers.countBefore(rows.partitionStart(row));
    }
    return new LongVector(ScalarType.BIGINT, ranks.length, ranks, null);
  }

  static Vector percentRank(RankPositions standing, int count) {
    double[] shares = new double[count];
    for (int row = 0; row < count; row++) {
      int others = standing.size(row) - 1;
      shares[row] = others > 0 ? (double) standing.beforePeers(row) / others : 0;
    }
    return new DoubleVector(ScalarType.DOUBLE, count, shares, null);
  }

  static Vector cumulativeDistribution(RankPositions standing, int count) {
    double[] shares = new double[count];
    for (int row = 0; row < count; row++) {
      shares[row] = (double) standing.throughPeers(row) / Math.max(1, standing.size(row));
    }
    return new DoubleVector(ScalarType.DOUBLE, count, shares, null);
  }

  /** Buckets differ in size by at most one row, and the larger come first. */
  static Vector bucket(RankPositions standing, LongVector bucketCounts) {
    long[] buckets = new long[bucketCounts.length()];
    for (int row = 0; row < buckets.length; row++) {
      if (bucketCounts.isNull(row)) {
        continue;
      }
      long bucketCount = bucketCounts.values()[row];
      if (bucketCount < 1) {
        throw new QueryException(
            ErrorCode.INVALID_VALUE, "ntile needs at least one bucket, not " + bucketCount);
      }
      long size = standing.size(row) / bucketCount;
      long larger = standing.size(row) % bucketCount;
      long before = standing.before(row);
      buckets[row] =
          1
              + (size == 0 || before < larger * (size + 1)
                  ? before / (size + 1)
                  : (before - larger) / size);
    }
    return new LongVector(ScalarType.BIGINT, buckets.length, buckets, bucketCounts.validity());
  }
}
