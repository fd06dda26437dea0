package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.ExpressionBinder;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.expression.SelectList;
import io.flatql.planner.bind.expression.StarExpander;
import io.flatql.planner.bind.from.FromBinder;
import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.bind.step.WindowCalls;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Values;
import io.flatql.planner.syntax.GroupBy;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlExpression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT with its ORDER BY. All clauses are bound first, since any of them may add an
 * aggregate or a window function; then the steps are planned in the order in which they apply.
 */
public final class SelectBinder {
  private final QueryBody.Select select;
  private final QueryBlock block;
  private final PlanBuilder pipeline;
  private final ExpressionBinder place;

  /** The select items, and after them whatever else ORDER BY and DISTINCT ON need. */
  private final List<Expr> values = new ArrayList<>();

  public SelectBinder(QueryBody.Select select, Environment environment) {
    this(
        select,
        environment,
        select.from() == null
            ? new BoundFrom(Values.ONE_ROW, Scope.EMPTY)
            : new FromBinder(environment).bind(select.from()));
  }

  /** For an input that is already bound. */
  public SelectBinder(QueryBody.Select select, Environment environment, BoundFrom from) {
    this.select = select;
    this.block = new QueryBlock(environment, from.scope());
    this.pipeline = block.pipeline(from.plan());
    this.place = block.in(ClauseKind.SELECT);
  }

  public OrderedQuery bind(List<OrderItem> orderBy) {
    return bind(orderBy, List.of(), null);
  }

  /**
   * The order that the input is to have is seen by aggregates and windows that have none of their
   * own. Unless the rows are grouped, it also breaks the ties.
   *
   * @param lastCondition is like HAVING, but applies after the windows
   */
  public OrderedQuery bind(
      List<OrderItem> orderBy, List<SortKey> inputOrder, @Nullable SqlExpression lastCondition) {
    select.windows().forEach(block.windows::declare);
    select.items().forEach(item -> block.selectList.add(item, block));
    // An index with no fields yet has no columns to give, and that is no fault of the statement.
    if (block.selectList.size() == 0 && !block.scope.columns().isEmpty()) {
      throw BindErrors.invalid("The select list leaves out every column", select.span());
    }
    block.where(condition(select.where(), ClauseKind.WHERE), pipeline);
    bindGroupsAndItems();
    Expr having = condition(select.having(), ClauseKind.HAVING);
    if (select.groupBy() instanceof GroupBy.All) {
      block.grouping.groupByRestOf(having, pipeline.plan().outputs());
    }
    Expr qualify = condition(select.qualify(), ClauseKind.QUALIFY);
    Expr last = condition(lastCondition, ClauseKind.HAVING);
    List<OrderedQuery.Key> order =
        OrderedQuery.keys(orderBy, block.selectList.size(), this::positions);
    List<Integer> distinctOn =
        select.distinctOn().stream().flatMap(key -> positions(key).stream()).toList();

    boolean isGrouped = block.grouping.isNeeded() || select.having() != null;
    if (isGrouped) {
      block.grouping.plan(pipeline, inputOrder, block.environment.binding().functions);
      pipeline.filter(having);
    }
    if (select.qualify() != null && block.windows.uses() == 0) {
      throw BindErrors.invalid("QUALIFY needs a window function", select.qualify().span());
    }
    List<SortKey> inherited = isGrouped ? List.of() : inputOrder;
    block.windows.plan(pipeline, inherited);
    pipeline.filter(qualify);
    pipeline.filter(last);
    block.unnests.plan(pipeline);
    inherited.forEach(key -> positionOf(key.expr()));
    List<Symbol> outputs = project(isGrouped || (select.distinct() && distinctOn.isEmpty()));
    List<Symbol> columns = List.copyOf(outputs.subList(0, block.selectList.size()));
    List<SortKey> sortKeys =
        Items.concat(
            Items.map(order, key -> key.on(outputs)),
            Items.map(inherited, key -> key.map(value -> outputs.get(positionOf(value)))));
    if (select.distinct()) {
      distinct(
          distinctOn.isEmpty() ? columns : Items.map(distinctOn, outputs::get), outputs, sortKeys);
    }
    return new OrderedQuery(
        new BoundQuery(pipeline.plan(), columns, block.selectList.names()), sortKeys);
  }

  private Expr condition(@Nullable SqlExpression condition, ClauseKind clause) {
    return condition == null ? Literal.TRUE : block.in(clause).bindCondition(condition);
  }

  private void bindGroupsAndItems() {
    GroupByBinder groupBy = new GroupByBinder(block);
    if (select.groupBy() instanceof GroupBy.All) {
      values.addAll(groupBy.bindItemsAndGroupByAll(pipeline.plan()));
      block.unnests.planIfAmong(block.grouping.readByKeys(), pipeline);
      return;
    }
    if (select.groupBy() instanceof GroupBy.Sets sets) {
      groupBy.bind(sets, pipeline.plan());
      block.unnests.plan(pipeline);
    }
    for (int i = 0; i < block.selectList.size(); i++) {
      values.add(block.grouping.orItsKey(block.selectList.bind(i, place)));
    }
  }

  /** Where among the values a key of ORDER BY or DISTINCT ON is, once it has been added. */
  private List<Integer> positions(SqlExpression key) {
    if (key instanceof SqlExpression.Star star) {
      return Items.map(
          new StarExpander(block, star).expand(), item -> positionOf(item.value().apply(place)));
    }
    int index =
        SelectList.bareName(key)
            .map(block.selectList::indexOfOutput)
            .orElseGet(() -> SelectList.ordinal(key, block.selectList.size()));
    return List.of(index >= 0 ? index : positionOf(place.bind(key)));
  }

  private int positionOf(Expr key) {
    Expr value = block.grouping.orItsKey(key);
    if (!values.contains(value)) {
      values.add(value);
    }
    return values.indexOf(value);
  }

  private List<Symbol> project(boolean mergesRows) {
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    Lineage lineage = place.binding().lineage;
    Lineage.Passage passage =
        mergesRows
            ? lineage.closedPassage()
            : lineage.openPassage(drawn -> assign(assignments, drawn.name(), drawn));
    List<String> names = block.selectList.names();
    for (int i = 0; i < values.size(); i++) {
      Expr value = pipeline.ready(values.get(i));
      String name = i < names.size() ? names.get(i) : value.toString();
      passage.carry(value, assign(assignments, name, value));
    }
    pipeline.add(input -> new Project(input, assignments));
    return List.copyOf(assignments.keySet());
  }

  private static Symbol assign(Map<Symbol, Expr> assignments, String name, Expr value) {
    Symbol symbol = new Symbol(name, value.type());
    assignments.put(symbol, value);
    return symbol;
  }

  /** Keeps one row for each combination of keys: the first in the order, if that matters. */
  private void distinct(List<Symbol> keys, List<Symbol> outputs, List<SortKey> order) {
    if (select.distinctOn().isEmpty() && keys.size() == outputs.size()) {
      pipeline.add(
          input -> keys.isEmpty() ? new Limit(input, 1, 0) : Aggregate.distinct(input, keys));
      return;
    }
    Symbol number = WindowCalls.rowNumber();
    pipeline.add(
        input ->
            new Filter(
                WindowCalls.numbering(input, keys, order, number, block.environment.binding()),
                Comparison.equal(number, Literal.of(1))));
  }
}
