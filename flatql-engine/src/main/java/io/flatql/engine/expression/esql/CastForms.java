package io.flatql.engine.expression.esql;

import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.FLOAT;
import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.IP;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;

/** The casts that ES|QL can do. It parses no text, and rounds to no integer, as the engine does. */
final class CastForms {
  /** A long times this overflows unless a float holds it exactly. */
  private static final long FLOAT_HEADROOM = 1L << 39;

  private CastForms() {}

  static EsqlExpr translate(Cast cast, EsqlExpr value) {
    SqlType from = cast.operand().type();
    SqlType to = cast.type();
    if (from.equals(to)
        || (from == FLOAT && to == DOUBLE)
        || (TimeForms.isInMilliseconds(from) && TimeForms.isInMilliseconds(to))) {
      return value;
    } else if (to == VARCHAR && (from.isInteger() || from == IP || from == BOOLEAN)) {
      return EsqlValues.as(to, value);
    } else if (to == DATE && TimeForms.isInMilliseconds(from)) {
      return TimeForms.unitsSinceEpoch(value, TimeForms.DAY);
    } else if (from == DATE && TimeForms.isInMilliseconds(to)) {
      return value.times(EsqlExpr.constant(TimeForms.DAY));
    } else if (from == DOUBLE && to == FLOAT) {
      return NumberForms.roundedToFloat(value);
    } else if (from.isFloating()
        && to instanceof DecimalType decimal
        && decimal.scale() <= DecimalType.MAX_LONG_PRECISION) {
      EsqlExpr digits =
          NumberForms.roundedProduct(value, (double) Decimals.powerOfTen(decimal.scale()));
      return NumberForms.withinPrecision(
          (from == FLOAT ? NumberForms.roundedToFloat(digits) : digits).then("TO_LONG"), decimal);
    } else if (from == BOOLEAN && to.isInteger()) {
      return EsqlValues.as(to, value);
    } else if (from.isInteger() || from instanceof DecimalType) {
      return fromExact(cast, value);
    }
    throw UntranslatableException.of(cast);
  }

  private static EsqlExpr fromExact(Cast cast, EsqlExpr value) {
    SqlType to = cast.type();
    DecimalType from = DecimalType.holding(cast.operand().type());
    if (to == DOUBLE) {
      return from.scale() == 0
          ? value.then("TO_DOUBLE")
          : value.then("TO_DOUBLE").dividedBy(EsqlExpr.constant(Math.pow(10, from.scale())));
    } else if (to == FLOAT && from.scale() == 0) {
      EsqlExpr checked = value.times(EsqlExpr.constant(FLOAT_HEADROOM));
      return checked.then("TO_DOUBLE").dividedBy(EsqlExpr.constant((double) FLOAT_HEADROOM));
    } else if ((to == INTEGER || to == BIGINT) && from.scale() == 0) {
      return EsqlValues.as(to, value);
    } else if (to instanceof DecimalType decimal && decimal.scale() >= from.scale()) {
      EsqlExpr scaled = NumberForms.shifted(value.then("TO_LONG"), decimal.scale() - from.scale());
      return decimal.wholeDigits() >= from.wholeDigits()
          ? scaled
          : NumberForms.withinPrecision(scaled, decimal);
    }
    throw UntranslatableException.of(cast);
  }
}
