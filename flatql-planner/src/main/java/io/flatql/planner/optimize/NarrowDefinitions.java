package io.flatql.planner.optimize;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Shared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a statement and then each definition that it shares, narrowed to the columns that some
 * use reads and to the rows that some use keeps.
 *
 * <pre>
 * Filter(x = 1, use) and Filter(x = 2, use)   the definition gets x = 1 OR x = 2
 * Filter(x = 1, use) and a bare use           it keeps every row
 * </pre>
 */
final class NarrowDefinitions {
  private final UnaryOperator<PlanWithOutputs> rules;
  private final Map<Shared.Definition, Needs> needs = new LinkedHashMap<>();
  private final Map<Shared.Definition, PlanWithOutputs> bodies = new HashMap<>();
  private final Map<Shared.Definition, Shared.Definition> linked = new HashMap<>();

  private record Needs(Set<Integer> positions, List<Expr> conditions) {}

  private NarrowDefinitions(UnaryOperator<PlanWithOutputs> rules) {
    this.rules = rules;
  }

  static PlanWithOutputs apply(PlanWithOutputs statement, UnaryOperator<PlanWithOutputs> rules) {
    NarrowDefinitions rule = new NarrowDefinitions(rules);
    PlanWithOutputs root = rule.rewrite(statement);
    for (Shared.Definition next = rule.nextReady(); next != null; next = rule.nextReady()) {
      rule.bodies.put(next, rule.rewrite(rule.narrowed(next)));
    }
    return rule.needs.isEmpty() ? root : root.withPlan(rule.link(root.plan()));
  }

  private PlanWithOutputs rewrite(PlanWithOutputs relation) {
    PlanWithOutputs rewritten = rules.apply(relation);
    if (Plans.contains(rewritten.plan(), Shared.class::isInstance)) {
      Set<Symbol> read = new HashSet<>(rewritten.columns());
      Plans.find(rewritten.plan(), PlanNode.class)
          .forEach(node -> read.addAll(Plans.symbolsRead(node)));
      recordUses(rewritten.plan(), Literal.TRUE, read);
    }
    return rewritten;
  }

  private void recordUses(PlanNode plan, Expr condition, Set<Symbol> read) {
    if (plan instanceof Shared use) {
      Needs need =
          needs.computeIfAbsent(
              use.definition(), key -> new Needs(new TreeSet<>(), new ArrayList<>()));
      IntStream.range(0, use.outputs().size())
          .filter(i -> read.contains(use.outputs().get(i)))
          .forEach(need.positions()::add);
      need.conditions()
          .add(
              Exprs.replace(
                  condition, Plans.zip(use.outputs(), use.definition().relation().columns())));
    }
    Expr below = plan instanceof Filter filter ? filter.condition() : Literal.TRUE;
    plan.children().forEach(child -> recordUses(child, below, read));
  }

  /** A definition that is still to do, and all of whose uses are known. */
  private Shared.@Nullable Definition nextReady() {
    List<Shared.Definition> waiting =
        needs.keySet().stream().filter(key -> !bodies.containsKey(key)).toList();
    Set<Shared.Definition> usedByWaiting = new HashSet<>();
    waiting.forEach(
        definition -> usedByWaiting.addAll(Plans.definitions(definition.relation().plan())));
    return waiting.stream()
        .filter(definition -> !usedByWaiting.contains(definition))
        .findFirst()
        .orElse(null);
  }

  private PlanWithOutputs narrowed(Shared.Definition definition) {
    PlanWithOutputs body = definition.relation();
    List<Expr> conditions = Objects.requireNonNull(needs.get(definition)).conditions();
    PlanNode plan =
        conditions.contains(Literal.TRUE)
            ? body.plan()
            : new Filter(body.plan(), Exprs.or(conditions));
    return new PlanWithOutputs(plan, needed(definition, body.columns()));
  }

  private List<Symbol> needed(Shared.Definition definition, List<Symbol> columns) {
    return Items.map(
        Objects.requireNonNull(needs.get(definition)).positions(),
        (Integer position) -> columns.get(position));
  }

  private PlanNode link(PlanNode plan) {
    if (!(plan instanceof Shared use)) {
      return plan.mapChildren(this::link);
    }
    Shared.Definition definition = linked.get(use.definition());
    if (definition == null) {
      PlanWithOutputs body = Objects.requireNonNull(bodies.get(use.definition()));
      definition = new Shared.Definition(use.definition().name(), body.withPlan(link(body.plan())));
      linked.put(use.definition(), definition);
    }
    return new Shared(definition, needed(use.definition(), use.outputs()));
  }
}
