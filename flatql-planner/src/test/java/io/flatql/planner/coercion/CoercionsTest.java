package io.flatql.planner.coercion;

import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.FLOAT;
import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;
import static io.flatql.planner.type.ScalarType.TINYINT;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static io.flatql.planner.type.ScalarType.WALL_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoercionsTest {
  private static final Literal FIVE = new Literal(5, INTEGER);

  @Test
  void numbersWiden() {
    assertThat(Coercions.commonType(TINYINT, INTEGER)).contains(INTEGER);
    assertThat(Coercions.commonType(BIGINT, FLOAT)).contains(FLOAT);
    assertThat(Coercions.commonType(BIGINT, new DecimalType(4, 2)))
        .contains(new DecimalType(21, 2));
    assertThat(Coercions.commonType(DecimalType.HUGE_INTEGER, new DecimalType(2, 1)))
        .contains(new DecimalType(38, 1));
    assertThat(Coercions.commonType(new DecimalType(36, 1), new DecimalType(36, 35)))
        .contains(new DecimalType(38, 3));
  }

  @Test
  void timesWiden() {
    assertThat(Coercions.commonType(DATE, WALL_CLOCK)).contains(WALL_CLOCK);
    assertThat(Coercions.commonType(TIMESTAMP, WALL_CLOCK)).contains(TIMESTAMP);
    assertThat(Coercions.commonType(TIMESTAMP, TIMESTAMP_NS)).contains(TIMESTAMP_NS);
  }

  @Test
  void structsMeetByNameOrByPosition() {
    StructType.Field first = new StructType.Field("a", INTEGER);
    StructType.Field second = new StructType.Field("b", VARCHAR);
    assertThat(Coercions.commonType(struct(first), struct(second))).contains(struct(first, second));
    assertThat(Coercions.commonType(StructType.positional(List.of(BIGINT)), struct(first)))
        .contains(struct(new StructType.Field("a", BIGINT)));
  }

  @Test
  void literalsTakeTheTypeThatTheyMeet() {
    assertThat(Coercions.unify(List.of(FIVE, column(TINYINT), Literal.of("7"))))
        .extracting(Expr::type)
        .containsOnly(TINYINT);
    assertThat(Coercions.unify(List.of(new Literal(500, INTEGER), column(TINYINT))))
        .extracting(Expr::type)
        .containsOnly(INTEGER);
  }

  @Test
  void aTextColumnMeetsANumberOnlyInEqualityAndSetOperations() {
    List<Expr> operands = List.of(column(VARCHAR), FIVE);
    assertThat(Coercions.forComparison(operands, true))
        .extracting(Expr::type)
        .containsOnly(INTEGER);
    assertThat(Coercions.forSetOperation(INTEGER, VARCHAR)).isEqualTo(VARCHAR);
    assertThatThrownBy(() -> Coercions.forComparison(operands, false))
        .hasMessageContaining("Cannot compare VARCHAR and INTEGER");
    assertThatThrownBy(() -> Coercions.unify(operands)).hasMessageContaining("Cannot combine");
  }

  @Test
  void aComparedColumnStaysBareIfTheLiteralLosesNothing() {
    Instant micros = Instant.parse("2026-01-01T00:00:00.000001Z");
    assertThat(compared(INTEGER, Literal.of(5))).isInstanceOf(Symbol.class);
    assertThat(compared(INTEGER, decimal("2.0"))).isInstanceOf(Symbol.class);
    assertThat(compared(FLOAT, new Literal(0.5, DOUBLE))).isInstanceOf(Symbol.class);
    assertThat(compared(TIMESTAMP, new Literal(micros, TIMESTAMP_NS))).isInstanceOf(Symbol.class);
    assertThat(compared(TIMESTAMP, new Literal(micros, WALL_CLOCK))).isInstanceOf(Symbol.class);
  }

  @Test
  void aComparedColumnIsCastIfTheLiteralWouldChange() {
    Instant nanos = Instant.parse("2026-01-01T00:00:00.000000001Z");
    assertThat(compared(INTEGER, Literal.of(1L << 40)).type()).isEqualTo(BIGINT);
    assertThat(compared(INTEGER, decimal("2.5")).type()).isEqualTo(new DecimalType(11, 1));
    assertThat(compared(FLOAT, new Literal(0.1, DOUBLE)).type()).isEqualTo(DOUBLE);
    assertThat(compared(TIMESTAMP, new Literal(nanos, TIMESTAMP_NS)))
        .isInstanceOfSatisfying(
            Cast.class, cast -> assertThat(cast.onFailure()).isEqualTo(Cast.OnFailure.CLAMP));
  }

  @Test
  void aCastThatNoValueSurvivesIsRefusedUnlessItIsTried() {
    assertThatThrownBy(() -> Coercions.explicitCast(column(INTEGER), DATE, false))
        .hasMessage("Cannot cast INTEGER to DATE");
    assertThat(Coercions.explicitCast(column(INTEGER), DATE, true).type()).isEqualTo(DATE);
  }

  private static Expr compared(SqlType columnType, Literal literal) {
    return Coercions.forComparison(List.of(column(columnType), literal), false).get(0);
  }

  private static Literal decimal(String digits) {
    return new Literal(new BigDecimal(digits), new DecimalType(2, 1));
  }

  private static Expr column(SqlType type) {
    return new Symbol("c", type);
  }

  private static SqlType struct(StructType.Field... fields) {
    return new StructType(List.of(fields));
  }
}
