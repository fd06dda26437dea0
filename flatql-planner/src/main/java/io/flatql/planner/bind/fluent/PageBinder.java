package io.flatql.planner.bind.fluent;

import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Binds a page, its total and its facets as the branches of one union. Each branch has its own copy
 * of the rows where it can, so that a source can take over its limit or its count.
 */
final class PageBinder {
  private final Chain.Page page;
  private final BindContext binding;
  private final Symbol part = new Symbol("part", ScalarType.BIGINT);
  private final Symbol count = new Symbol("count", ScalarType.BIGINT);
  private final List<Symbol> outputs = new ArrayList<>(List.of(part, count));
  private final List<PlanWithOutputs> branches = new ArrayList<>();

  PageBinder(Chain.Page page, BindContext binding) {
    this.page = page;
    this.binding = binding;
  }

  /** The union, for rows whose last columns are the facets. */
  BoundQuery bind(OrderedQuery query) {
    BoundQuery all = query.rows();
    int width = all.columns().size() - page.facets().size();
    List<Symbol> columns = BoundQuery.symbols(all.names().subList(0, width), all.types());
    List<Symbol> facets = new ArrayList<>();
    for (int i = width; i < all.columns().size(); i++) {
      SqlType type = all.types().get(i);
      facets.add(
          new Symbol(all.names().get(i), type instanceof ListType list ? list.element() : type));
    }
    outputs.addAll(Items.concat(facets, columns));

    List<Symbol> read =
        List.copyOf(
            Exprs.symbols(Items.concat(all.columns(), Items.map(query.order(), SortKey::expr))));
    Supplier<PlanWithOutputs> uses = uses(new PlanWithOutputs(all.plan(), read));
    addPage(query, read, uses.get(), columns);
    Aggregate total = counted(uses.get().plan(), Map.of());
    add(total, Plans.zip(List.of(count), total.outputs()));
    for (int i = 0; i < facets.size(); i++) {
      PlanWithOutputs rows = uses.get();
      addFacet(
          facets.get(i),
          rows.plan(),
          rows.columns().get(read.indexOf(all.columns().get(width + i))));
    }
    return new BoundQuery(new Union(outputs, branches), outputs, Items.map(outputs, Symbol::name));
  }

  /** Rows that the engine must compute in full anyway are computed once. */
  private static Supplier<PlanWithOutputs> uses(PlanWithOutputs rows) {
    if (Plans.isRepeatable(rows.plan()) && !isGrouped(rows.plan())) {
      return () -> Plans.copy(rows);
    }
    Shared.Definition definition = new Shared.Definition("the rows of all pages", rows);
    return () -> {
      Shared use = definition.use();
      return new PlanWithOutputs(use, use.outputs());
    };
  }

  private static boolean isGrouped(PlanNode plan) {
    return plan instanceof Aggregate
        || (!plan.children().isEmpty() && isGrouped(plan.children().get(0)));
  }

  private void addPage(
      OrderedQuery query, List<Symbol> read, PlanWithOutputs rows, List<Symbol> columns) {
    Map<Symbol, Expr> renamed = Plans.zip(read, rows.columns());
    List<SortKey> order =
        Items.map(query.order(), key -> key.map(value -> Exprs.replace(value, renamed)));
    PlanNode sorted = order.isEmpty() ? rows.plan() : new Sort(rows.plan(), order);
    add(
        new Limit(sorted, page.count(), page.offset()),
        Plans.zip(
            columns, Items.map(query.rows().columns(), column -> Exprs.replace(column, renamed))));
  }

  /** A row counts once for each value in its list. The commonest value comes first. */
  private void addFacet(Symbol facet, PlanNode rows, Symbol value) {
    Symbol element = facet.fresh();
    Symbol key = facet.fresh();
    Aggregate groups =
        value.type() instanceof ListType
            ? counted(
                new Unnest(rows, Map.of(element, binding.call(BuiltIn.LIST_DISTINCT, value)), null),
                Map.of(key, element))
            : counted(rows, Map.of(key, value));
    List<SortKey> order =
        List.of(new SortKey(groups.outputs().get(1), true, false), SortKey.ascending(key));
    add(new Sort(groups, order), Plans.zip(List.of(facet, count), groups.outputs()));
  }

  private Aggregate counted(PlanNode rows, Map<Symbol, Expr> keys) {
    return new Aggregate(
        rows, keys, Map.of(count.fresh(), binding.functions.aggregate(BuiltIn.COUNT, List.of())));
  }

  /** Adds a branch that fills some of the outputs, and leaves the others NULL. */
  private void add(PlanNode rows, Map<Symbol, Expr> filled) {
    List<Expr> values =
        Items.map(
            outputs,
            output ->
                output.equals(part)
                    ? Literal.of((long) branches.size())
                    : filled.getOrDefault(output, Literal.nullOf(output.type())));
    branches.add(BoundQuery.project(rows, values, Items.map(outputs, Symbol::name)).relation());
  }
}
