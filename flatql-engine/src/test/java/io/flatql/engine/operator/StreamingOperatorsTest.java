package io.flatql.engine.operator;

import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StreamingOperatorsTest {
  private static final int BATCH_ROWS = 3;
  private static final Symbol NUMBER = new Symbol("n", BIGINT);
  private static final Symbol ELEMENT_COLUMN = new Symbol("e", BIGINT);

  private final ExecutionContext context =
      new ExecutionContext(
          new ExecutionOptions(
              new MemoryBudget(1 << 20), BATCH_ROWS, 2 * BATCH_ROWS, null, 0, 0, true),
          new Cancellation(null));

  @Test
  void filterSkipsBatchesThatKeepNothing() {
    Expr condition = new Comparison(Comparison.Operator.GREATER, NUMBER, Literal.of(4));
    assertThat(rows(new FilterOperator(numbers(6), condition))).containsExactly("[5]", "[6]");
  }

  @Test
  void projectComputesItsColumns() {
    Operator project =
        new ProjectOperator(numbers(2), Map.of(ELEMENT_COLUMN, call("*", NUMBER, NUMBER)));
    assertThat(project.layout()).containsExactly(ELEMENT_COLUMN);
    assertThat(rows(project)).containsExactly("[1]", "[4]");
  }

  @Test
  void limitSpansBatchesAndClosesItsInputEarly() {
    Operator input = numbers(10);
    assertThat(rows(new LimitOperator(input, 3, 3))).containsExactly("[4]", "[5]", "[6]");
    assertThat(input.next()).isNull();
    assertThat(rows(new LimitOperator(numbers(3), Limit.ALL, 2))).containsExactly("[3]");
    assertThat(rows(new LimitOperator(numbers(3), 0, 0))).isEmpty();
  }

  @Test
  void unnestPadsShorterListsAndDropsEmptyRows() {
    Map<Symbol, Expr> lists = new LinkedHashMap<>();
    lists.put(ELEMENT_COLUMN, call("range", Literal.of(1), NUMBER));
    lists.put(ELEMENT_COLUMN.fresh(), call("list_reverse", call("range", Literal.of(2), NUMBER)));
    assertThat(rows(unnest(numbers(4), lists, new Symbol("position", BIGINT))))
        .containsExactly(
            "[2, 1, null, 1]",
            "[3, 1, 2, 1]",
            "[3, 2, null, 2]",
            "[4, 1, 3, 1]",
            "[4, 2, 2, 2]",
            "[4, 3, null, 3]");
  }

  @Test
  void unnestStreamsASeriesThatNoListCouldHold() {
    Expr endless = call("range", Literal.of(Long.MAX_VALUE));
    Operator unnest = unnest(numbers(1), Map.of(ELEMENT_COLUMN, endless), null);
    assertThat(rows(new LimitOperator(unnest, 1, 7))).containsExactly("[1, 7]");
  }

  @Test
  void aSeriesEndsAtTheGreatestValue() {
    Expr series =
        call("generate_series", Literal.of(Long.MAX_VALUE - 1), Literal.of(Long.MAX_VALUE));
    assertThat(rows(unnest(numbers(1), Map.of(ELEMENT_COLUMN, series), null))).hasSize(2);
  }

  @Test
  void unnestEndsABatchOfWideRowsEarly() {
    Operator wide =
        new ProjectOperator(
            numbers(1), Map.of(new Symbol("t", VARCHAR), Literal.of("x".repeat(100_000))));
    Operator unnest = unnest(wide, Map.of(ELEMENT_COLUMN, call("range", Literal.of(9))), null);
    assertThat(unnest.next()).extracting(Batch::rowCount).isEqualTo(1);
  }

  private Operator unnest(Operator input, Map<Symbol, Expr> lists, @Nullable Symbol ordinal) {
    Unnest node = new Unnest(new Values(input.layout(), List.of()), lists, ordinal);
    return new UnnestOperator(input, node, input.layout(), context);
  }

  private static Expr call(String name, Expr... arguments) {
    return FunctionRegistry.standard().scalar(name, List.of(arguments));
  }

  /** The numbers from 1, two to a batch. */
  private static Operator numbers(long count) {
    List<Batch> batches = new ArrayList<>();
    for (long first = 1; first <= count; first += 2) {
      List<Long> values = first < count ? List.of(first, first + 1) : List.of(first);
      batches.add(new Batch(List.of(Vector.of(BIGINT, values)), values.size()));
    }
    return new BatchesOperator(List.of(NUMBER), batches);
  }

  private static List<String> rows(Operator operator) {
    List<String> rows = new ArrayList<>();
    for (Batch batch = operator.next(); batch != null; batch = operator.next()) {
      assertThat(batch.rowCount()).isBetween(1, BATCH_ROWS);
      for (int i = 0; i < batch.rowCount(); i++) {
        int row = i;
        rows.add(batch.columns().stream().map(column -> column.get(row)).toList().toString());
      }
    }
    return rows;
  }
}
