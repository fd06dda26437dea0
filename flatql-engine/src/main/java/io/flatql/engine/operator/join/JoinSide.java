package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.expression.Projection;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a hash join computes from, and does with, the rows of one of its inputs. */
final class JoinSide {
  private final List<Symbol> layout;
  private final Lone lone;
  private final boolean allowsOneMatch;
  private final Projection scalarKeys;
  private final List<Integer> boundColumns;
  private final Projection bounds;
  private final List<Inequality> inequalities;
  private final List<SqlType> keyTypes;
  private @Nullable ListExpansion listKey;
  private @Nullable Evaluator listKeyPartner;

  JoinSide(JoinKind kind, JoinTerms terms, List<Symbol> layout, boolean isLeft) {
    this.layout = layout;
    lone = isLeft ? Lone.ofLeft(kind) : Lone.ofRight(kind);
    allowsOneMatch = isLeft && kind == JoinKind.SINGLE;
    UnaryOperator<Comparison> ownFirst = comparison -> isLeft ? comparison : comparison.flipped();
    List<Expr> keys = Items.map(terms.keys(), key -> ownFirst.apply(key).left());
    List<Comparison> ranges = Items.map(terms.ranges(), ownFirst);
    scalarKeys = Projection.compile(keys, layout);
    List<Expr> operands = Items.map(ranges, Comparison::left);
    List<Symbol> read = List.copyOf(Exprs.symbols(operands));
    boundColumns = Items.map(read, layout::indexOf);
    bounds = Projection.compile(operands, read);
    inequalities = Items.map(ranges, range -> Inequality.of(range.operator()).orElseThrow());
    keyTypes = new ArrayList<>(Items.map(keys, Expr::type));
    JoinTerms.ListKey list = terms.listKey();
    if (list != null) {
      Expr key = ownFirst.apply(list.equality()).left();
      keyTypes.add(key.type());
      if (list.listIsLeft() == isLeft) {
        listKey = new ListExpansion(list.term(), key, layout);
      } else {
        listKeyPartner = Evaluator.compile(key, layout);
      }
    }
  }

  List<Symbol> layout() {
    return layout;
  }

  List<SqlType> types() {
    return Items.map(layout, Symbol::type);
  }

  Lone lone() {
    return lone;
  }

  /** The types of the keys of {@link #entries}. */
  List<SqlType> keyTypes() {
    return keyTypes;
  }

  /** How each of this side's {@link #bounds} must compare with the other side's. */
  List<Inequality> inequalities() {
    return inequalities;
  }

  /** The keys of which each row has exactly one value, so that rows can be partitioned by them. */
  Batch scalarKeys(Batch rows) {
    return scalarKeys.evaluate(rows);
  }

  KeyEntries entries(Batch rows) {
    Batch keys = scalarKeys(rows);
    if (listKey != null) {
      return listKey.expand(rows, keys);
    }
    return new KeyEntries(
        listKeyPartner == null ? keys : keys.append(List.of(listKeyPartner.evaluate(rows))), null);
  }

  /** The columns that {@link #bounds} reads. */
  List<Integer> boundColumns() {
    return boundColumns;
  }

  /** This side's operands of the inequalities. */
  Batch bounds(HeldRows rows) {
    return bounds.evaluate(rows.select(boundColumns));
  }

  /** Notes that these rows have each found a match, if that matters to the output. */
  void recordMatches(int[] rows, int count, long[] matched) {
    if (lone == Lone.NONE) {
      return;
    }
    for (int i = 0; i < count; i++) {
      if (allowsOneMatch && Validity.get(matched, rows[i])) {
        throw new QueryException(
            ErrorCode.INVALID_VALUE,
            "More than one row returned by a subquery used as an expression; aggregate its rows or add LIMIT 1");
      }
      Validity.set(matched, rows[i]);
    }
  }
}
