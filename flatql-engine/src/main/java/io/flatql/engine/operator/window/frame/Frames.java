package io.flatql.engine.operator.window.frame;

import java.util.function.IntUnaryOperator;

/**
 * The frames of consecutive rows. Each is the same number of ascending ranges, which may be empty:
 * one, or more when EXCLUDE cuts rows out.
 */
public final class Frames {
  /** The rows before the current row's peers, the row itself, and the rows after its peers. */
  public static final int MOST_PIECES = 3;

  private final int count;
  private final int pieces;
  private final int[] bounds;

  public Frames(int count, int pieces) {
    this.count = count;
    this.pieces = pieces;
    bounds = new int[2 * count * pieces];
  }

  public void set(int row, int piece, int start, int end) {
    bounds[2 * (row * pieces + piece)] = start;
    bounds[2 * (row * pieces + piece) + 1] = Math.max(start, end);
  }

  public int count() {
    return count;
  }

  public int pieces() {
    return pieces;
  }

  public int start(int row, int piece) {
    return bounds[2 * (row * pieces + piece)];
  }

  public int end(int row, int piece) {
    return bounds[2 * (row * pieces + piece) + 1];
  }

  public int size(int row) {
    int size = 0;
    for (int piece = 0; piece < pieces; piece++) {
      size += end(row, piece) - start(row, piece);
    }
    return size;
  }

  /** The position of a frame's row, counted from 0. */
  public int positionAt(int row, int rank) {
    int piece = 0;
    int position = start(row, piece) + rank;
    while (position >= end(row, piece)) {
      position += start(row, piece + 1) - end(row, piece);
      piece++;
    }
    return position;
  }

  /** The first position in any frame, or the largest int if all are empty. */
  public int lowest() {
    int lowest = Integer.MAX_VALUE;
    for (int i = 0; i < bounds.length; i += 2) {
      lowest = bounds[i] < bounds[i + 1] ? Math.min(lowest, bounds[i]) : lowest;
    }
    return lowest;
  }

  /** The position after the last in any frame, or 0 if all are empty. */
  public int highest() {
    int highest = 0;
    for (int i = 0; i < bounds.length; i += 2) {
      highest = bounds[i] < bounds[i + 1] ? Math.max(highest, bounds[i + 1]) : highest;
    }
    return highest;
  }

  /** Moves every bound, by a function that keeps their order. */
  public void renumber(IntUnaryOperator numbering) {
    for (int i = 0; i < bounds.length; i++) {
      bounds[i] = numbering.applyAsInt(bounds[i]);
    }
  }
}
