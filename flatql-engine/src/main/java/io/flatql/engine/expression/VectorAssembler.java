package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.type.SqlType;

/** Assembles a result from vectors that each hold the values of some of its rows. */
final class VectorAssembler {
  private final VectorBuilder values;
  private final int[] origins;

  VectorAssembler(SqlType type, int count) {
    values = VectorBuilder.of(type, count);
    origins = new int[count];
  }

  /** Gives the rows at these positions the values of the piece, in place of any that they had. */
  void put(int[] positions, Vector piece) {
    for (int i = 0; i < piece.length(); i++) {
      origins[positions[i]] = values.length() + i;
    }
    values.appendRange(piece, 0, piece.length());
  }

  Vector build() {
    return values.build().gather(origins, origins.length);
  }
}
