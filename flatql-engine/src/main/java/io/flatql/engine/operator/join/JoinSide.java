package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.expression.Projection;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.type.SqlType;
import java.util.List;

/** One input of a hash join: how its rows are partitioned, and what becomes of their matches. */
final class JoinSide {
  private final List<Symbol> layout;
  private final UnpairedRows lone;
  private final boolean allowsOneMatch;
  private final Projection partitionKeys;

  JoinSide(JoinKind kind, List<Comparison> keys, List<Symbol> layout, boolean isLeft) {
    this.layout = layout;
    lone = isLeft ? UnpairedRows.ofLeft(kind) : UnpairedRows.ofRight(kind);
    allowsOneMatch = isLeft && kind == JoinKind.SINGLE;
    partitionKeys =
        Projection.compile(Items.map(keys, key -> isLeft ? key.left() : key.right()), layout);
  }

  List<Symbol> layout() {
    return layout;
  }

  List<SqlType> types() {
    return Items.map(layout, Symbol::type);
  }

  UnpairedRows lone() {
    return lone;
  }

  /** The keys of which each row has exactly one value, and which every match shares. */
  Batch partitionKeys(Batch rows) {
    return partitionKeys.evaluate(rows);
  }

  /** Notes that these rows have each found a match, if that matters to the output. */
  void recordMatches(int[] rows, int count, long[] matched) {
    if (lone == UnpairedRows.NONE) {
      return;
    }
    for (int i = 0; i < count; i++) {
      if (allowsOneMatch && Validity.get(matched, rows[i])) {
        throw new QueryException(
            ErrorCode.INVALID_VALUE,
            "More than one row returned by a subquery used as an expression, or matched by Join.nest; aggregate its rows or add LIMIT 1");
      }
      Validity.set(matched, rows[i]);
    }
  }
}
