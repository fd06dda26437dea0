package io.flatql.planner.plan;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Questions about, and copies of, whole plans. */
public final class Plans {
  private Plans() {}

  /** The symbols that the plan reads but does not define: its correlation with an outer query. */
  public static Set<Symbol> freeSymbols(PlanNode plan) {
    return freeSymbols(plan, new HashMap<>());
  }

  /** Whether any node passes the test, not looking into shared definitions. */
  public static boolean contains(PlanNode plan, Predicate<PlanNode> test) {
    return test.test(plan) || plan.children().stream().anyMatch(child -> contains(child, test));
  }

  /** Every node of a kind, not looking into shared definitions. */
  public static <T extends PlanNode> List<T> find(PlanNode plan, Class<T> kind) {
    List<T> found = new ArrayList<>();
    collect(plan, kind, found);
    return found;
  }

  /** The shared definitions that the plan uses, directly or through others. */
  public static Set<Shared.Definition> definitions(PlanNode plan) {
    Set<Shared.Definition> found = new LinkedHashSet<>();
    collectDefinitions(plan, found);
    return found;
  }

  /** Every node of a kind, those of each shared definition once. */
  public static <T extends PlanNode> List<T> findEverywhere(PlanNode plan, Class<T> kind) {
    List<T> found = find(plan, kind);
    definitions(plan).forEach(definition -> found.addAll(find(definition.relation().plan(), kind)));
    return found;
  }

  /** Whether the plan reads rows that something outside it supplies, as a recursion's step does. */
  public static boolean readsOuterSlot(PlanNode plan) {
    List<SuppliedRows.Slot> own =
        Items.map(findEverywhere(plan, Recursive.class), Recursive::lastRows);
    return findEverywhere(plan, SuppliedRows.class).stream()
        .anyMatch(rows -> !own.contains(rows.slot()));
  }

  /** The columns that the node itself reads from its children. */
  public static Set<Symbol> symbolsRead(PlanNode plan) {
    Set<Symbol> read = Exprs.symbols(plan.expressions());
    if (plan instanceof Union union) {
      union.branches().forEach(branch -> read.addAll(branch.columns()));
    } else if (plan instanceof Recursive recursive) {
      read.addAll(Items.concat(recursive.anchor().columns(), recursive.step().columns()));
    }
    return read;
  }

  /** The plan with one of its nodes, found by identity, replaced. */
  public static PlanNode replace(PlanNode plan, PlanNode target, PlanNode replacement) {
    return plan == target
        ? replacement
        : plan.mapChildren(child -> replace(child, target, replacement));
  }

  /** The same rows under fresh symbols, so that both can stand in one plan. */
  public static PlanWithOutputs copy(PlanWithOutputs relation) {
    Map<Symbol, Symbol> renamed = new HashMap<>();
    defineFresh(relation.plan(), renamed);
    return new PlanWithOutputs(
        rename(relation.plan(), renamed),
        Items.map(relation.columns(), column -> renamed.getOrDefault(column, column)));
  }

  /** Each symbol with the value at its position. */
  public static Map<Symbol, Expr> zip(List<Symbol> symbols, List<? extends Expr> values) {
    Map<Symbol, Expr> zipped = new LinkedHashMap<>();
    for (int i = 0; i < symbols.size(); i++) {
      zipped.put(symbols.get(i), values.get(i));
    }
    return zipped;
  }

  /** Whether the plan gives the same rows each time that it runs on the same tables. */
  public static boolean isRepeatable(PlanNode plan) {
    return !contains(
        plan,
        node ->
            node instanceof Limit
                || node instanceof Recursive
                || (node instanceof Window window && !window.onlyIdentifiesRows())
                || (!(node instanceof Values)
                    && node.expressions().stream().anyMatch(Exprs::isVolatile)));
  }

  private static <T extends PlanNode> void collect(PlanNode plan, Class<T> kind, List<T> found) {
    if (kind.isInstance(plan)) {
      found.add(kind.cast(plan));
    }
    for (PlanNode child : plan.children()) {
      collect(child, kind, found);
    }
  }

  private static void collectDefinitions(PlanNode plan, Set<Shared.Definition> found) {
    for (Shared use : find(plan, Shared.class)) {
      if (found.add(use.definition())) {
        collectDefinitions(use.definition().relation().plan(), found);
      }
    }
  }

  private static void defineFresh(PlanNode plan, Map<Symbol, Symbol> renamed) {
    plan.children().forEach(child -> defineFresh(child, renamed));
    plan.outputs().forEach(output -> renamed.computeIfAbsent(output, Symbol::fresh));
  }

  private static PlanNode rename(PlanNode plan, Map<Symbol, Symbol> renamed) {
    return plan.map(
        new PlanMapper(
            child -> rename(child, renamed),
            expr -> Exprs.replace(expr, renamed),
            symbol -> renamed.getOrDefault(symbol, symbol)));
  }

  private static Set<Symbol> freeSymbols(PlanNode plan, Map<Shared.Definition, Set<Symbol>> known) {
    if (plan instanceof Shared shared) {
      Set<Symbol> free = known.get(shared.definition());
      if (free == null) {
        free = freeSymbols(shared.definition().relation().plan(), known);
        known.put(shared.definition(), free);
      }
      return free;
    }
    Set<Symbol> free = Exprs.symbols(plan.expressions());
    plan.children().forEach(child -> free.addAll(freeSymbols(child, known)));
    if (!free.isEmpty()) {
      plan.children().forEach(child -> child.outputs().forEach(free::remove));
    }
    return free;
  }
}
