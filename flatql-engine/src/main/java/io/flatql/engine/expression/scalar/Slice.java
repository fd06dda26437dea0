package io.flatql.engine.expression.scalar;

/** The part of a text or a list from {@code start}, counted from 0, up to {@code end}. */
record Slice(int start, int end) {
  /** Beyond any text, and yet safe to add. */
  private static final long FAR = 1L << 60;

  /** The part between two positions that count from 1, or back from -1, and are both included. */
  static Slice between(long first, long last, int size) {
    int start = clamp(first < 0 ? size + first : first - 1, size);
    return new Slice(start, Math.max(start, clamp(last < 0 ? size + last + 1 : last, size)));
  }

  /** So many items from a position on or, if the length is negative, before it. */
  static Slice from(long position, long length, int size) {
    long start =
        position < 0 ? size + Math.max(position, -FAR / 2) : Math.min(position, FAR / 2) - 1;
    long end = start + Math.max(-FAR, Math.min(length, FAR));
    return new Slice(clamp(Math.min(start, end), size), clamp(Math.max(start, end), size));
  }

  /** The index of a position that counts from 1, or back from -1; -1 if there is no such item. */
  static int index(long position, int size) {
    long index = position < 0 ? size + position : position - 1;
    return index >= 0 && index < size ? (int) index : -1;
  }

  int size() {
    return end - start;
  }

  /** This part of a text, whose items are code points. */
  String of(String text) {
    int from = text.offsetByCodePoints(0, start);
    return text.substring(from, text.offsetByCodePoints(from, size()));
  }

  static int sizeOf(String text) {
    return text.codePointCount(0, text.length());
  }

  private static int clamp(long index, int size) {
    return (int) Math.max(0, Math.min(index, size));
  }
}
