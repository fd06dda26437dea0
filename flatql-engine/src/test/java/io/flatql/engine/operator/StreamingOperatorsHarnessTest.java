package io.flatql.engine.operator;

import io.flatql.engine.harness.OperatorHarness;
import io.flatql.engine.harness.Rows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StreamingOperatorsHarnessTest {
  private static final Symbol LIST = new Symbol("list", new ListType(ScalarType.VARCHAR));
  private static final Symbol NUMBER = new Symbol("number", ScalarType.BIGINT);

  private final Rows rows = Rows.random(List.of(LIST), 300, 40, new Random(1)).numbered(NUMBER);

  @Test
  void filter() {
    harness((inputs, context) -> new FilterOperator(inputs.get(0), new IsNull(LIST)))
        .givesInOrder(rows.values().stream().filter(row -> row.get(0) == null).toList());
  }

  @Test
  void project() {
    Map<Symbol, Expr> columns = Map.of(new Symbol("missing", ScalarType.BOOLEAN), new IsNull(LIST));
    harness((inputs, context) -> new ProjectOperator(inputs.get(0), columns))
        .givesInOrder(Items.map(rows.values(), row -> List.of(row.get(0) == null)));
  }

  @Test
  void limit() {
    harness((inputs, context) -> new LimitOperator(inputs.get(0), 100, 37))
        .givesInOrder(rows.values().subList(37, 137));
  }

  @Test
  void concat() {
    harness(
            (inputs, context) ->
                new ConcatOperator(
                    rows.layout(),
                    List.of(
                        () -> inputs.get(0),
                        () -> new BatchesOperator(rows.layout(), List.of(rows.batch())))))
        .givesInOrder(Items.concat(rows.values(), rows.values()));
  }

  @Test
  void unnest() {
    Unnest node =
        new Unnest(
            Values.empty(rows.layout()),
            Map.of(new Symbol("element", ScalarType.VARCHAR), LIST),
            null);
    List<List<Object>> expected = new ArrayList<>();
    for (List<Object> row : rows.values()) {
      if (row.get(0) instanceof List<?> elements) {
        elements.forEach(element -> expected.add(Arrays.asList(row.get(1), element)));
      }
    }
    harness((inputs, context) -> new UnnestOperator(inputs.get(0), node, List.of(NUMBER), context))
        .givesInOrder(expected);
  }

  private OperatorHarness harness(OperatorHarness.Factory factory) {
    return new OperatorHarness(1, List.of(rows), factory);
  }
}
