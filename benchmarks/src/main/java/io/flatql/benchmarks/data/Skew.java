package io.flatql.benchmarks.data;

import java.util.List;
import java.util.SplittableRandom;

/** Random draws in which a few values are common and most are rare. */
final class Skew {
  private Skew() {}

  /** A number below {@code count}. The higher the exponent, the more often it is small. */
  static int below(int count, double exponent, SplittableRandom random) {
    return (int) (count * StrictMath.pow(random.nextDouble(), exponent));
  }

  static <T> T pick(List<T> values, SplittableRandom random) {
    return values.get(below(values.size(), 2.5, random));
  }

  static long logNormal(double mean, double deviation, SplittableRandom random) {
    return (long) StrictMath.exp(random.nextGaussian(mean, deviation));
  }
}
