package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.bind.typing.ListArguments;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.syntax.SqlExpression;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The UNNEST calls in one select list. Those nested equally deep run in step, as one plan node. */
public final class UnnestCalls {
  private final TreeMap<Integer, Map<Expr, Symbol>> byDepth = new TreeMap<>();
  private final Map<Expr, Symbol> planned = new HashMap<>();
  private final Lineage lineage;

  UnnestCalls(Lineage lineage) {
    this.lineage = lineage;
  }

  Expr bind(SqlExpression.Call call, ExpressionBinder place) {
    if (!place.clause().allowsUnnest()) {
      throw place.clause().refuses("UNNEST");
    }
    BindErrors.checkArgumentCount(call, 1);
    Expr list =
        ListArguments.toUnnest(place.insideUnnest().bind(call.arguments().get(0)), place.binding());
    Symbol known = planned.get(list);
    return known != null
        ? known
        : byDepth
            .computeIfAbsent(place.unnestDepth(), depth -> new LinkedHashMap<>())
            .computeIfAbsent(list, absent -> ListArguments.element(list, lineage));
  }

  /** Plans the calls now if one of their elements is among the symbols. */
  public void planIfAmong(Set<Symbol> symbols, PlanBuilder pipeline) {
    if (byDepth.values().stream()
        .anyMatch(level -> !Collections.disjoint(symbols, level.values()))) {
      plan(pipeline);
    }
  }

  /** Plans the calls that were bound since the last time. */
  public void plan(PlanBuilder pipeline) {
    for (Map<Expr, Symbol> level : byDepth.descendingMap().values()) {
      Map<Symbol, Expr> lists = new LinkedHashMap<>();
      level.forEach(
          (list, element) ->
              lists.put(
                  element,
                  pipeline.ready(
                      pipeline.isGrouped()
                          ? list
                          : ListArguments.aligned(list, level.keySet(), lineage))));
      pipeline.add(input -> new Unnest(input, lists, null));
      planned.putAll(level);
    }
    byDepth.clear();
  }
}
