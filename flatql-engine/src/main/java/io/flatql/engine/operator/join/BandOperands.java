package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Projection;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one side's operands of a join's bands. */
final class BandOperands {
  private final List<Band> bands;
  private final List<Integer> columns;
  private final List<Projection> inputs;

  /** Takes bands that have this side's operand on their left. */
  BandOperands(List<Band> bands, List<Symbol> layout) {
    this.bands = bands;
    List<Symbol> read =
        List.copyOf(
            Exprs.symbols(bands.stream().flatMap(band -> band.left().inputs().stream()).toList()));
    columns = Items.map(read, layout::indexOf);
    inputs = Items.map(bands, band -> Projection.compile(band.left().inputs(), read));
  }

  List<Band> bands() {
    return bands;
  }

  /** The columns that {@link #evaluate} reads. */
  List<Integer> columns() {
    return columns;
  }

  /**
   * A column per band, or null if there are none or a value is unfit. The condition may never reach
   * that value's row, so it is left to the test of the pairs to fail.
   */
  @Nullable Batch evaluate(HeldRows rows) {
    if (bands.isEmpty()) {
      return null;
    }
    Batch read = rows.select(columns);
    List<Vector> operands = new ArrayList<>();
    try {
      for (int i = 0; i < bands.size(); i++) {
        operands.add(bands.get(i).left().function().apply(inputs.get(i).evaluate(read)));
      }
    } catch (QueryException failure) {
      if (failure.code() == ErrorCode.INVALID_VALUE || failure.code() == ErrorCode.OVERFLOW) {
        return null;
      }
      throw failure;
    }
    return new Batch(operands, rows.rowCount());
  }
}
