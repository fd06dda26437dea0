package io.flatql.engine.statement;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.exec.PlanRunner;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.Rows;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.MemorySource;
import io.flatql.engine.source.MemoryTable;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The operators that only a plan can open, under the test that all operators pass. */
class RecursionHarnessTest {
  private static final Symbol NUMBER = new Symbol("n", ScalarType.BIGINT);
  private static final int SEEDS = 300;

  @Test
  void unionAll() {
    harness("n + 300 FROM r WHERE n < 900", "ALL").givesInAnyOrder(numbers(4 * SEEDS));
  }

  @Test
  void union() {
    harness("(n + 100) % 900 FROM r", "").needingMemory(64 << 10).givesInAnyOrder(numbers(900));
  }

  private static OperatorHarness harness(String step, String all) {
    String sql =
        "WITH RECURSIVE r AS (SELECT n FROM seeds UNION %s SELECT %s) FROM r".formatted(all, step);
    return new OperatorHarness(
        1,
        List.of(new Rows(List.of(NUMBER), numbers(SEEDS))),
        (inputs, context) -> new Statement(sql, inputs.get(0), context.nested()));
  }

  private static List<List<Object>> numbers(int count) {
    return LongStream.range(0, count).mapToObj(List::<Object>of).toList();
  }

  /** Starts with its first batch, so that a failure to start is one that the harness sees. */
  private static final class Statement implements Operator {
    private final String sql;
    private final Operator seeds;
    private final ExecutionContext context;
    private Operator rows;

    Statement(String sql, Operator seeds, ExecutionContext context) {
      this.sql = sql;
      this.seeds = seeds;
      this.context = context;
      context.onClose(seeds::close);
    }

    @Override
    public List<Symbol> layout() {
      return List.of(NUMBER);
    }

    @Override
    public Batch next() {
      if (rows == null) {
        List<Batch> batches = new ArrayList<>();
        seeds.forEach(batches::add);
        StructType type = new StructType(List.of(new StructType.Field("n", NUMBER.type())));
        StatementRequest request =
            new StatementRequest(
                SqlParser.statement(sql), Parameters.NONE, Instant.EPOCH, context.options());
        MemorySource source = new MemorySource(List.of(new MemoryTable("seeds", type, batches)));
        rows =
            PlanRunner.run(
                RunningStatement.compile(request, source).relation(),
                FunctionRegistry.standard(),
                context,
                new StatementTrace(Long.MAX_VALUE));
      }
      return rows.next();
    }

    @Override
    public void close() {
      context.close();
    }
  }
}
