package io.flatql.benchmarks.engine;

import io.flatql.engine.context.Cancellation;
import io.flatql.engine.context.ExecutionOptions;
import io.flatql.engine.memory.MemoryBudget;
import io.flatql.engine.source.MemorySource;
import io.flatql.engine.source.MemoryTable;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.engine.vector.Batch;
import io.flatql.planner.bind.Parameters;
import io.flatql.planner.collect.Items;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.type.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The workloads' tables in FlatQL's in-memory source. */
@State(Scope.Benchmark)
public class FlatQLTables {
  private final List<MemoryTable> tables = new ArrayList<>();

  @Setup
  public void load() {
    Workload.TABLES.forEach(
        (name, sql) -> {
          try (RunningStatement statement = start(sql)) {
            List<Batch> batches =
                Stream.generate(statement::next).takeWhile(Objects::nonNull).toList();
            tables.add(new MemoryTable(name, new StructType(statement.columns()), batches));
          }
        });
  }

  /** The workload's one row, as text. */
  List<String> run(Workload workload) {
    try (RunningStatement statement = start(workload.sql())) {
      return Items.map(
          Objects.requireNonNull(statement.next()).columns(),
          column -> String.valueOf(column.get(0)));
    }
  }

  private RunningStatement start(String sql) {
    ExecutionOptions options =
        new ExecutionOptions(
            MemoryBudget.jvmDefault(),
            ExecutionOptions.DEFAULT_BATCH_ROWS,
            null,
            0,
            Long.MAX_VALUE,
            true);
    StatementRequest request =
        new StatementRequest(
            SqlParser.statement(sql), Parameters.NONE, Instant.EPOCH, options, false);
    return RunningStatement.whole(request, new MemorySource(tables), new Cancellation(null));
  }
}
