package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;

/** The rows of one side that a join gives on their own, without a partner. */
enum UnpairedRows {
  NONE,
  UNMATCHED,
  MATCHED,
  /** All of them, each with a column that says whether it has a match. */
  MARKED;

  static UnpairedRows ofLeft(JoinKind kind) {
    return switch (kind) {
      case INNER -> NONE;
      case LEFT, FULL, SINGLE, ANTI -> UNMATCHED;
      case SEMI -> MATCHED;
      case MARK -> MARKED;
    };
  }

  static UnpairedRows ofRight(JoinKind kind) {
    return kind == JoinKind.FULL ? UNMATCHED : NONE;
  }

  boolean includes(boolean matched) {
    return this == MARKED || this == (matched ? MATCHED : UNMATCHED);
  }

  /** The numbers of the rows that are given. */
  int[] rows(int rowCount, long[] matched) {
    int[] rows = new int[rowCount];
    int count = 0;
    for (int row = 0; row < rowCount; row++) {
      if (includes(Validity.get(matched, row))) {
        rows[count++] = row;
      }
    }
    return Arrays.copyOf(rows, count);
  }

  /** The rows with the columns that they are given with. */
  HeldRows columns(HeldRows rows, long[] matched) {
    if (this != MARKED) {
      return rows;
    }
    long[] marks = new long[rows.rowCount()];
    Arrays.setAll(marks, row -> Validity.get(matched, row) ? 1 : 0);
    Vector mark = new LongVector(ScalarType.BOOLEAN, marks.length, marks, null);
    return rows.append(mark);
  }
}
