package io.flatql.es.read;

import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.engine.source.Work;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Fetches documents that the cluster cannot aggregate, and makes each a partial group of its own.
 * The engine merges them like any others.
 */
final class OneRowGroups {
  private OneRowGroups() {}

  static Operator read(GroupScan scan, Work.Groups work) {
    Map<Symbol, Expr> columns = new LinkedHashMap<>(work.keys());
    work.calls().forEach((result, call) -> columns.put(result, ofOneRow(call)));
    List<Symbol> read = List.copyOf(Exprs.symbols(columns.values()));
    return new ProjectOperator(new ReadChooser(read).atPointInTime(scan), columns);
  }

  private static Expr ofOneRow(AggregateCall call) {
    if (call.is(BuiltIn.COUNT)) {
      List<Expr> present = Items.map(call.arguments(), value -> new Not(new IsNull(value)));
      Expr counts = Exprs.and(call.filter(), Exprs.and(present));
      return new Cast(Case.of(counts, Literal.of(1), Literal.of(0)), call.type());
    }
    Expr value = new Cast(call.arguments().get(0), call.type());
    return Case.of(call.filter(), value, Literal.nullOf(call.type()));
  }
}
