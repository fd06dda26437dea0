package io.flatql.engine.statement;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.engine.source.MemorySource;
import io.flatql.engine.source.MemoryTable;
import io.flatql.engine.split.SplitScheme;
import io.flatql.engine.split.Splitter;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.collect.Items;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs SQL over tables that earlier statements made. */
final class InMemorySql {
  private final List<MemoryTable> tables = new ArrayList<>();
  private final MemoryBudget memory = new MemoryBudget(256 << 20);
  private final int batchRows;
  private final boolean pushdown;

  InMemorySql(int batchRows, boolean pushdown) {
    this.batchRows = batchRows;
    this.pushdown = pushdown;
  }

  void createTable(String name, String sql) {
    try (RunningStatement statement = start(request(sql))) {
      tables.add(new MemoryTable(name, new StructType(statement.columns()), batches(statement)));
    }
  }

  /** Each row as its cells, cast to text, between bars. */
  List<String> rows(String sql) {
    return rows(request(sql));
  }

  /** The rows of each of the statement's shares. */
  List<List<String>> rowsOfShares(String sql, SplitScheme division) {
    StatementRequest request = request(sql);
    return Items.map(
        Splitter.shares(request, division, new MemorySource(tables), new Cancellation(null)),
        share -> rows(request.rewrittenBy(share::narrow)));
  }

  private List<String> rows(StatementRequest request) {
    List<String> rows = new ArrayList<>();
    try (RunningStatement statement = start(request)) {
      for (Batch batch : batches(statement)) {
        List<Vector> texts =
            Items.map(batch.columns(), column -> Casts.convert(column, ScalarType.VARCHAR));
        IntStream.range(0, batch.rowCount())
            .forEach(
                row ->
                    rows.add(
                        Items.join(
                            Items.map(texts, text -> Objects.toString(text.get(row), "NULL")),
                            "|")));
      }
    }
    return rows;
  }

  long bytesHeld() {
    return memory.used();
  }

  private StatementRequest request(String sql) {
    ExecutionOptions options =
        new ExecutionOptions(memory, batchRows, 2 * batchRows, null, 0, Long.MAX_VALUE, pushdown);
    return new StatementRequest(
        SqlParser.statement(sql), Parameters.NONE, Instant.parse("2026-10-01T12:00:00Z"), options);
  }

  private RunningStatement start(StatementRequest request) {
    return RunningStatement.whole(
        request, new MemorySource(tables), new Cancellation(Duration.ofMinutes(1)));
  }

  private static List<Batch> batches(RunningStatement statement) {
    return Stream.generate(statement::next).takeWhile(Objects::nonNull).toList();
  }
}
