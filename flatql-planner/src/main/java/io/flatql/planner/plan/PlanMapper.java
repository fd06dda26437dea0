package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replacements for the parts of a node.
 *
 * @param symbols replaces the symbols that a node defines or lists
 */
public record PlanMapper(
    UnaryOperator<PlanNode> children,
    UnaryOperator<Expr> expressions,
    UnaryOperator<Symbol> symbols) {

  PlanNode child(PlanNode child) {
    return children.apply(child);
  }

  Expr expr(Expr expr) {
    return expressions.apply(expr);
  }

  List<Symbol> symbols(List<Symbol> listed) {
    return Items.map(listed, symbols);
  }

  @Nullable Symbol optional(@Nullable Symbol symbol) {
    return symbol == null ? null : symbols.apply(symbol);
  }

  List<SortKey> order(List<SortKey> order) {
    return Items.map(order, key -> key.map(expressions));
  }

  PlanWithOutputs relation(PlanWithOutputs relation) {
    return new PlanWithOutputs(child(relation.plan()), symbols(relation.columns()));
  }

  <T> Map<Symbol, T> definitions(Map<Symbol, T> definitions, UnaryOperator<T> values) {
    Map<Symbol, T> mapped = new LinkedHashMap<>();
    definitions.forEach((symbol, value) -> mapped.put(symbols.apply(symbol), values.apply(value)));
    return mapped;
  }
}
