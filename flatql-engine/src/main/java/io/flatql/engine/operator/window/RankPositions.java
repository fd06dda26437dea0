package io.flatql.engine.operator.window;

/** Where each of the current rows stands among the rows that it is ranked with. */
interface RankPositions {
  /** The number of those rows. */
  int size(int row);

  /** How many of them come before it. */
  int before(int row);

  /** How many of them come before its first peer. */
  int beforePeers(int row);

  /** How many of them come before it or are its peers. */
  int throughPeers(int row);

  /** The position in the segment of the one that has this rank, from 0. */
  int positionAt(int row, int rank);
}
