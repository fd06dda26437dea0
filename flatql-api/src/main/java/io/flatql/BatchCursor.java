package io.flatql;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a started statement gives: its columns, its batches, and its explain so far. */
record BatchCursor(
    ResultColumns columns,
    Supplier<@Nullable Batch> batches,
    Supplier<Explain> explain,
    Runnable close) {
  static BatchCursor of(RunningStatement statement) {
    return new BatchCursor(
        new ResultColumns(statement.columns()),
        statement::next,
        () -> new Explain(statement.plan(), statement.trace()),
        statement::close);
  }

  /** Runs a statement to its end, and gives its explain as one cell in place of its rows. */
  static BatchCursor explaining(RunningStatement statement) {
    try (statement) {
      Batch unread = statement.next();
      while (unread != null) {
        unread = statement.next();
      }
      Explain explain = new Explain(statement.plan(), statement.trace());
      Deque<Batch> text =
          new ArrayDeque<>(
              List.of(
                  new Batch(
                      List.of(Vector.constant(ScalarType.VARCHAR, explain.toString(), 1)), 1)));
      return new BatchCursor(
          new ResultColumns(List.of(new StructType.Field("explain", ScalarType.VARCHAR))),
          text::poll,
          () -> explain,
          text::clear);
    }
  }
}
