package io.flatql.planner.bind.step;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys, grouping sets and aggregates of one SELECT. */
public final class Grouping {
  private final Lineage.Passage passage;
  private final Map<Expr, Symbol> keys = new LinkedHashMap<>();

  /** The keys that read columns. A constant is the same in every group, and is not replaced. */
  private final Map<Expr, Symbol> replacements = new HashMap<>();

  private final Map<AggregateCall, Symbol> aggregates = new LinkedHashMap<>();
  private final Map<List<Symbol>, Symbol> masks = new LinkedHashMap<>();
  private final List<Set<Symbol>> sets = new ArrayList<>();
  private int aggregateUses;

  public Grouping(Lineage lineage) {
    this.passage = lineage.closedPassage();
  }

  /**
   * Declares the sets of keys.
   *
   * @param columns the input's columns; with a single set, one that is a key keeps its symbol
   */
  public void groupBy(List<List<Expr>> keySets, Collection<Symbol> columns) {
    Set<Symbol> kept = keySets.size() == 1 ? new HashSet<>(columns) : Set.of();
    for (List<Expr> set : keySets) {
      sets.add(new LinkedHashSet<>(Items.map(set, key -> declare(key, kept))));
    }
  }

  /** Groups also by those of the input's columns that the condition reads outside the keys. */
  public void groupByRestOf(Expr condition, Collection<Symbol> columns) {
    Set<Symbol> rest = Exprs.symbols(overKeys(condition));
    rest.retainAll(new HashSet<>(columns));
    rest.forEach(column -> declare(column, rest));
  }

  public Set<Symbol> readByKeys() {
    return Exprs.symbols(keys.keySet());
  }

  public boolean isKey(Expr value) {
    return keys.containsKey(value);
  }

  /** The key that a whole select item is, be it a constant; otherwise the item. */
  public Expr orItsKey(Expr item) {
    return isKey(item) ? keyOf(item) : item;
  }

  public Symbol keyOf(Expr value) {
    Symbol key = keys.get(value);
    if (key == null && value instanceof Symbol symbol && keys.containsValue(symbol)) {
      return symbol;
    }
    if (key == null) {
      throw BindErrors.invalid(
          "GROUPING takes keys of GROUP BY, and " + value + " is none", Span.NONE);
    }
    return key;
  }

  /** An expression over the input's columns, as far as possible over the keys instead. */
  public Expr overKeys(Expr expr) {
    return replacements.isEmpty() ? expr : Exprs.replace(expr, replacements);
  }

  public Symbol aggregate(AggregateCall call) {
    aggregateUses++;
    return aggregates.computeIfAbsent(call, absent -> new Symbol(call.toString(), call.type()));
  }

  /** How often an aggregate was asked for so far. */
  public int aggregateUses() {
    return aggregateUses;
  }

  /** {@code GROUPING(values)}: a bit for each, set where the row's grouping set leaves it out. */
  public Expr mask(List<Expr> values) {
    List<Symbol> asked =
        values.isEmpty() ? List.copyOf(keys.values()) : Items.map(values, this::keyOf);
    if (asked.isEmpty() || asked.size() >= Long.SIZE) {
      throw BindErrors.invalid("GROUPING takes 1 to 63 keys of GROUP BY", Span.NONE);
    }
    String name = "grouping(" + Items.join(asked, ", ") + ")";
    return sets.size() == 1
        ? Literal.of(0)
        : masks.computeIfAbsent(asked, absent -> new Symbol(name, ScalarType.BIGINT));
  }

  public boolean isNeeded() {
    return !sets.isEmpty() || !aggregates.isEmpty();
  }

  public void plan(PlanBuilder pipeline, List<SortKey> inputOrder, Functions functions) {
    Map<Symbol, Expr> keyValues = new LinkedHashMap<>();
    keys.forEach((value, key) -> keyValues.put(key, pipeline.ready(value)));
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    aggregates.forEach((call, symbol) -> calls.put(symbol, call.map(pipeline::ready)));
    if (!inputOrder.isEmpty() && calls.values().stream().anyMatch(AggregateCall::followsRowOrder)) {
      pipeline.add(input -> new Sort(input, inputOrder));
    }
    Aggregate byAllKeys = new Aggregate(pipeline.plan(), keyValues, calls);
    pipeline.group(
        sets.size() > 1 ? GroupingSetUnion.plan(byAllKeys, sets, masks, functions) : byAllKeys);
  }

  private Symbol declare(Expr value, Set<Symbol> kept) {
    Symbol key = keys.get(value);
    if (key == null) {
      if (value instanceof Symbol column && kept.contains(column)) {
        key = column;
      } else {
        key = new Symbol(value.toString(), value.type());
        passage.carry(value, key);
      }
      keys.put(value, key);
      if (!Exprs.isConstant(value)) {
        replacements.put(value, key);
      }
    }
    return key;
  }
}
