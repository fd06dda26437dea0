package io.flatql.benchmarks.engine;

import io.flatql.benchmarks.measure.Digest;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.source.MemorySource;
import io.flatql.engine.source.MemoryTable;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.type.StructType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Tables in FlatQL's in-memory source. */
public final class FlatQLTables {
  private final List<MemoryTable> tables = new ArrayList<>();

  /** Makes each table from its statement. */
  public FlatQLTables(Map<String, String> statements) {
    statements.forEach(
        (name, sql) -> {
          try (RunningStatement statement = start(sql)) {
            List<Batch> batches =
                Stream.generate(statement::next).takeWhile(Objects::nonNull).toList();
            tables.add(new MemoryTable(name, new StructType(statement.columns()), batches));
          }
        });
  }

  /** Runs a statement that gives one row. */
  public Digest run(String sql) {
    Digest digest = new Digest();
    try (RunningStatement statement = start(sql)) {
      Objects.requireNonNull(statement.next())
          .columns()
          .forEach(column -> digest.add(column.get(0)));
    }
    return digest;
  }

  private RunningStatement start(String sql) {
    ExecutionOptions options =
        new ExecutionOptions(
            MemoryBudget.jvmDefault(),
            ExecutionOptions.DEFAULT_BATCH_ROWS,
            2 * ExecutionOptions.DEFAULT_BATCH_ROWS,
            Path.of(System.getProperty("java.io.tmpdir")),
            Long.MAX_VALUE,
            Long.MAX_VALUE,
            true);
    StatementRequest request =
        new StatementRequest(SqlParser.statement(sql), Parameters.NONE, Instant.EPOCH, options);
    return RunningStatement.whole(request, new MemorySource(tables), new Cancellation(null));
  }
}
