package io.flatql.engine.operator.window.frame;

/** Finds the rows of a frame by their rank in some order. */
interface FrameOrder {
  /** Turns to one frame, and returns the number of its rows. */
  int moveTo(Frames frames, int row);

  /** The row of the current frame that has this rank, from 0. */
  int rowAt(int rank);

  /** The order of the window itself. */
  final class Positional implements FrameOrder {
    private Frames frames = new Frames(0, 1);
    private int row;

    @Override
    public int moveTo(Frames newFrames, int newRow) {
      frames = newFrames;
      row = newRow;
      return frames.size(row);
    }

    @Override
    public int rowAt(int rank) {
      return frames.positionAt(row, rank);
    }
  }
}
