package io.flatql.engine.expression;

import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
  private static final Functions FUNCTIONS = FunctionRegistry.standard();
  private static final Symbol NUMBER = new Symbol("n", BIGINT);
  private static final Symbol TEXT = new Symbol("t", VARCHAR);
  private static final Symbol LIST = new Symbol("l", new ListType(BIGINT));
  private static final List<Symbol> LAYOUT = List.of(NUMBER, TEXT, LIST);
  private static final Batch BATCH =
      new Batch(
          List.of(
              Vector.of(BIGINT, Arrays.asList(1L, 2L, null, 4L)),
              Vector.of(VARCHAR, Arrays.asList("10", "bad", "30", null)),
              Vector.of(
                  LIST.type(),
                  Arrays.asList(List.of(5L, 1L), Arrays.asList(7L, null), List.of(), null))),
          4);

  /** Fails on the second row, if it is ever computed there. */
  private static final Expr PARSED = new Cast(TEXT, BIGINT);

  private static final Expr IS_BAD = Comparison.equal(TEXT, Literal.of("bad"));
  private static final Expr IS_TEN = Comparison.equal(PARSED, Literal.of(10));

  @Test
  void aCastNamesTheValueThatFails() {
    assertThatThrownBy(() -> values(PARSED)).hasMessageContaining("Cannot convert 'bad' to BIGINT");
    assertThat(values(new Cast(TEXT, BIGINT, Cast.OnFailure.NULL)))
        .containsExactly(10L, null, 30L, null);
  }

  @Test
  void aGuardedBranchIsComputedOnlyForItsRows() {
    assertThat(values(Case.of(IS_BAD, Literal.of(0), PARSED))).containsExactly(10L, 0L, 30L, null);
    assertThat(values(Case.of(new Not(IS_BAD), PARSED, NUMBER))).containsExactly(10L, 2L, 30L, 4L);
    assertThat(values(new Coalesce(List.of(NUMBER, PARSED)))).containsExactly(1L, 2L, 30L, 4L);
    assertThat(values(new Or(List.of(IS_BAD, IS_TEN)))).containsExactly(true, true, false, null);
    assertThat(values(new And(List.of(new Not(IS_BAD), IS_TEN))))
        .containsExactly(true, false, false, null);
  }

  @Test
  void aSelectionNarrowsTermByTerm() {
    int[] rows = new int[BATCH.rowCount()];
    Expr condition = Exprs.and(new Not(IS_BAD), new Not(IS_TEN));
    assertThat(Selection.compile(condition, LAYOUT).select(BATCH, rows)).isEqualTo(1);
    assertThat(rows[0]).isEqualTo(2);
  }

  @Test
  void aLaterTermDecidesWhatAnEarlierOneLeftUnknown() {
    Expr isOne = Comparison.equal(NUMBER, Literal.of(1));
    assertThat(values(new Or(List.of(isOne, new IsNull(NUMBER)))))
        .containsExactly(true, false, true, false);
    assertThat(values(new And(List.of(isOne, IS_BAD)))).containsExactly(false, false, false, false);
  }

  @Test
  void inIsThreeValued() {
    Expr one = Literal.of(1);
    assertThat(values(new InList(NUMBER, List.of(one)))).containsExactly(true, false, null, false);
    assertThat(values(new InList(NUMBER, List.of(one, Literal.nullOf(BIGINT)))))
        .containsExactly(true, null, null, null);
    assertThat(values(new InList(NUMBER, List.of(one, NUMBER))))
        .containsExactly(true, true, null, true);
    assertThat(values(new InList(NUMBER, List.of()))).containsOnly(false);
  }

  @Test
  void anyElementSeesTheListsOwnRow() {
    Symbol element = new Symbol("e", BIGINT);
    assertThat(values(new AnyElement(LIST, element, Comparison.equal(element, NUMBER))))
        .containsExactly(true, null, false, null);
    Expr longList = FUNCTIONS.scalar("range", List.of(Literal.of(5000), NUMBER, Literal.of(-1)));
    assertThat(values(new AnyElement(longList, element, Comparison.equal(element, Literal.of(3)))))
        .containsExactly(true, true, null, false);
  }

  @Test
  void aLargeLiteralIsNotRepeatedForTheWholeBatch() {
    Expr haystack = Literal.of("x".repeat(3 << 20) + "30");
    assertThat(values(FUNCTIONS.scalar("ends_with", List.of(haystack, TEXT))))
        .containsExactly(false, false, true, null);
  }

  @Test
  void aLiteralServesBatchesOfAnySize() {
    Evaluator evaluator = Evaluator.compile(Literal.of("x"), List.of());
    for (int rows : new int[] {3, 100, 0, 2}) {
      assertThat(evaluator.evaluate(new Batch(List.of(), rows)).length()).isEqualTo(rows);
    }
  }

  @Test
  void timestampsCompareExactlyWithNanoseconds() {
    Symbol nanos = new Symbol("ns", TIMESTAMP_NS);
    Instant time = Instant.parse("2026-01-01T00:00:00.000000001Z");
    Batch batch = new Batch(List.of(Vector.constant(TIMESTAMP_NS, time, 1)), 1);
    Map<Expr, Integer> orders =
        Map.of(
            Literal.of("2026-01-01 00:00:00.000000001"),
            0,
            Literal.of("9999-12-31"),
            -1,
            new Literal(Instant.parse("2026-01-01T00:00:00Z"), TIMESTAMP),
            1,
            new Literal(Instant.parse("9999-01-01T00:00:00Z"), TIMESTAMP),
            -1,
            new Literal(LocalDate.of(1, 1, 1), DATE),
            1);
    orders.forEach(
        (other, order) -> {
          Batch sides =
              Projection.compile(
                      Coercions.forComparison(List.of(nanos, other), false), List.of(nanos))
                  .evaluate(batch);
          assertThat(sides.column(0).compare(0, sides.column(1), 0))
              .as("%s", other)
              .isEqualTo(order);
        });
  }

  private static List<@Nullable Object> values(Expr expr) {
    Vector vector = Evaluator.compile(expr, LAYOUT).evaluate(BATCH);
    return IntStream.range(0, vector.length()).mapToObj(vector::get).toList();
  }
}
