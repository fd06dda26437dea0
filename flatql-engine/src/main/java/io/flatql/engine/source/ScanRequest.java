package io.flatql.engine.source;

import io.flatql.engine.trace.ScanTrace;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;

/**
 * The rows and columns that a statement wants of one alias of a table.
 *
 * @param columns what each symbol in the request stands for
 * @param conditions conjuncts that every row returned must meet, except that a {@link KeyFilter} is
 *     only a hint
 * @param outputs the columns to return
 * @param trace where the source records what it does
 */
public record ScanRequest(
    Map<Symbol, TableColumn> columns,
    List<Expr> conditions,
    List<Symbol> outputs,
    ScanTrace trace) {

  /** The conditions that are not hints. */
  List<Expr> requiredConditions() {
    return conditions.stream().filter(condition -> !(condition instanceof KeyFilter)).toList();
  }
}
