package io.flatql.engine.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.source.MemorySource;
import io.flatql.engine.source.MemoryTable;
import io.flatql.engine.source.SourceTable;
import io.flatql.engine.source.Work;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.type.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs SQL over fake remote tables, and counts what it costs. A page is 16 rows, and 128 are many.
 */
final class FakeCluster {
  /**
   * What one statement gave and cost.
   *
   * @param roundTrips how often the statement waited for a request that was sent after its last
   *     wait
   */
  record Run(
      List<String> rows, StatementTrace trace, int requests, int roundTrips, Set<String> pinned) {
    long fetched(String alias) {
      return scan(alias).rows();
    }

    ScanTrace scan(String alias) {
      return trace.scans().stream()
          .filter(scan -> scan.alias().equals(alias))
          .findFirst()
          .orElseThrow();
    }
  }

  /** By default a source that works on plain columns only. */
  Predicate<Expr> applies = condition -> !Exprs.contains(condition, Call.class::isInstance);

  Predicate<Work> accepts = FakeCluster::isOnPlainColumns;

  boolean abandonsPipelines;
  int abandoned;

  final Set<String> pinned = new HashSet<>();
  private final List<SourceTable> tables = new ArrayList<>();
  private int requests;
  private int roundTrips;

  FakeCluster table(String name, String sql) {
    try (RunningStatement statement = start(sql, false)) {
      tables.add(
          new FakeTable(
              new MemoryTable(name, new StructType(statement.columns()), batches(statement)),
              this));
    }
    return this;
  }

  /** Runs the statement, and checks its rows against those with pushdown off. */
  Run run(String sql) {
    Run run = runOnly(sql, true);
    assertThat(run.rows()).containsExactlyInAnyOrderElementsOf(runOnly(sql, false).rows());
    return run;
  }

  Run runOnly(String sql, boolean pushdown) {
    pinned.clear();
    requests = 0;
    roundTrips = 0;
    try (RunningStatement statement = start(sql, pushdown)) {
      List<String> rows = new ArrayList<>();
      for (Batch batch : batches(statement)) {
        IntStream.range(0, batch.rowCount())
            .mapToObj(row -> Items.map(batch.columns(), (Vector column) -> text(column.get(row))))
            .forEach(cells -> rows.add(String.join("|", cells)));
      }
      return new Run(rows, statement.trace(), requests, roundTrips, Set.copyOf(pinned));
    }
  }

  /** Counts a request. The result waits for its reply. */
  Runnable send() {
    requests++;
    int answeredAt = roundTrips + 1;
    return () -> roundTrips = Math.max(roundTrips, answeredAt);
  }

  private static String text(Object cell) {
    return cell instanceof Double number ? "%.9g".formatted(number) : String.valueOf(cell);
  }

  private static boolean isOnPlainColumns(Work work) {
    if (work instanceof Work.TopRows top) {
      return top.order().stream().allMatch(key -> key.expr() instanceof Symbol);
    }
    return work instanceof Work.Groups groups
        && groups.keys().values().stream().allMatch(Symbol.class::isInstance)
        && groups.calls().values().stream().allMatch(FakeCluster::isPlainMeasure);
  }

  private static boolean isPlainMeasure(AggregateCall call) {
    return Stream.of(BuiltIn.COUNT, BuiltIn.SUM, BuiltIn.MIN, BuiltIn.MAX).anyMatch(call::is)
        && !call.distinct()
        && !call.type().isTextual()
        && call.inputs().stream()
            .noneMatch(
                input ->
                    Exprs.contains(input, part -> part instanceof Call || part instanceof Case));
  }

  private RunningStatement start(String sql, boolean pushdown) {
    ExecutionOptions options =
        new ExecutionOptions(new MemoryBudget(64 << 20), 64, 16, null, 0, Long.MAX_VALUE, pushdown);
    return RunningStatement.whole(
        new StatementRequest(SqlParser.statement(sql), Parameters.NONE, Instant.EPOCH, options),
        new MemorySource(tables),
        new Cancellation(Duration.ofMinutes(1)));
  }

  private static List<Batch> batches(RunningStatement statement) {
    return Stream.generate(statement::next).takeWhile(Objects::nonNull).toList();
  }

  /** 2,000 sales in 200 shops, which lie in 50 cities. */
  static FakeCluster withSales() {
    return new FakeCluster()
        .table(
            "sales",
            "SELECT i AS id, i % 200 AS shop, i * 7 % 1999 AS amount, i % 4 AS items, 'c' || i AS code, nullif(i % 3, 2) AS kind FROM range(2000) r(i)")
        .table(
            "shops",
            "SELECT i AS id, 'city' || i % 50 AS city, i % 10 AS tier FROM range(200) r(i)")
        .table("visits", "SELECT 198 + i % 100 AS shop, i AS minutes FROM range(2000) r(i)");
  }
}
