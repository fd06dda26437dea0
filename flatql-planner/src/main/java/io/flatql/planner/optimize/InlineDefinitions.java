package io.flatql.planner.optimize;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Shared;
import java.util.HashMap;
import java.util.Map;

/**
 * Puts a shared definition in place of its uses where sharing gains nothing or is impossible: it is
 * used once, or its rows depend on an outer row or on a round of a recursion.
 */
final class InlineDefinitions {
  private static final int MOST_COPIED_NODES = 10_000;

  private final Map<Shared.Definition, Integer> uses = new HashMap<>();
  private final Map<Shared.Definition, Rewritten> rewritten = new HashMap<>();
  private int copiedNodes;

  private record Rewritten(Shared.Definition definition, boolean inline) {}

  static PlanWithOutputs apply(PlanWithOutputs statement) {
    InlineDefinitions rule = new InlineDefinitions();
    rule.count(statement.plan());
    return rule.uses.isEmpty() ? statement : statement.withPlan(rule.inline(statement.plan()));
  }

  private void count(PlanNode plan) {
    for (Shared use : Plans.find(plan, Shared.class)) {
      if (uses.merge(use.definition(), 1, Integer::sum) == 1) {
        count(use.definition().relation().plan());
      }
    }
  }

  private PlanNode inline(PlanNode plan) {
    if (!(plan instanceof Shared use)) {
      return plan.mapChildren(this::inline);
    }
    Rewritten target = rewrite(use.definition());
    if (!target.inline()) {
      return new Shared(target.definition(), use.outputs());
    }
    PlanWithOutputs body = target.definition().relation();
    return (isUsedOnce(use.definition()) ? body : copy(body)).as(use.outputs());
  }

  private Rewritten rewrite(Shared.Definition definition) {
    Rewritten known = rewritten.get(definition);
    if (known == null) {
      PlanNode body = inline(definition.relation().plan());
      known =
          new Rewritten(
              new Shared.Definition(definition.name(), definition.relation().withPlan(body)),
              isUsedOnce(definition)
                  || !Plans.freeSymbols(body).isEmpty()
                  || Plans.readsOuterSlot(body));
      rewritten.put(definition, known);
    }
    return known;
  }

  private boolean isUsedOnce(Shared.Definition definition) {
    return uses.getOrDefault(definition, 0) == 1;
  }

  private PlanWithOutputs copy(PlanWithOutputs body) {
    copiedNodes += Plans.find(body.plan(), PlanNode.class).size();
    if (copiedNodes > MOST_COPIED_NODES) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "Correlated CTEs and subqueries are nested or reused too deeply to plan");
    }
    return Plans.copy(body);
  }
}
