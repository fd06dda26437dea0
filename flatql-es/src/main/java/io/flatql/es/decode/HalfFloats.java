package io.flatql.es.decode;

/** The precision of a {@code half_float} field. */
final class HalfFloats {
  private static final float LARGEST = 65_504;
  private static final int FRACTION_BITS = 10;
  private static final int LEAST_EXPONENT = -14;

  private HalfFloats() {}

  /** The nearest half-precision value, ties to even. */
  static float round(float value) {
    int step = Math.max(Math.getExponent(value), LEAST_EXPONENT) - FRACTION_BITS;
    float rounded = (float) Math.scalb(Math.rint(Math.scalb((double) value, -step)), step);
    return Math.abs(rounded) > LARGEST ? Math.copySign(Float.POSITIVE_INFINITY, value) : rounded;
  }
}
