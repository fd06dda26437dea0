package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.limit.TopN;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.type.ScalarType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a source which groups a LIMIT or a HAVING above its aggregate can keep, so that it need not
 * return the others. The plan stays the same.
 */
public final class TopGroups implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    Optional<TopN> top = TopN.of(node);
    if (top.isEmpty() && !(node instanceof Filter)) {
      return Decision.pass();
    }
    Groups groups = Groups.under(top.map(TopN::input).orElse(node)).orElse(null);
    if (groups == null || planning.demand(groups.aggregate()).isPresent()) {
      return Decision.pass();
    }
    return top.flatMap(first -> first(first, groups, wanted))
        .or(
            () ->
                groups.conditions().stream()
                    .flatMap(term -> having(term, groups).stream())
                    .findFirst())
        .map(demand -> planning.demanding(groups.aggregate(), demand).planWithLater(node, wanted))
        .map(Decision::of)
        .orElseGet(Decision::pass);
  }

  /**
   * An aggregate below projections and filters.
   *
   * @param columns those above, in terms of the aggregate's outputs
   * @param conditions those of the filters, in the same terms
   */
  private record Groups(Aggregate aggregate, Map<Symbol, Expr> columns, List<Expr> conditions) {
    static Optional<Groups> under(PlanNode node) {
      if (node instanceof Aggregate aggregate) {
        return Optional.of(new Groups(aggregate, Map.of(), List.of()))
            .filter(groups -> !groups.keys().isEmpty());
      }
      if (node instanceof Filter filter) {
        return under(filter.input()).map(groups -> groups.filtered(filter.condition()));
      }
      return node instanceof Project project
          ? under(project.input()).map(groups -> groups.projected(project.assignments()))
          : Optional.empty();
    }

    List<Expr> keys() {
      return aggregate.keys().values().stream().filter(key -> !Exprs.isConstant(key)).toList();
    }

    Expr resolve(Expr value) {
      return Exprs.replace(value, columns);
    }

    /** The call that a resolved value is, perhaps as a wider integer or a double. */
    @Nullable AggregateCall measure(Expr value) {
      boolean widens =
          value instanceof Cast cast
              && cast.operand().type().isInteger()
              && (cast.type() == ScalarType.DOUBLE || cast.type() == ScalarType.BIGINT);
      return aggregate.calls().get(widens ? value.children().get(0) : value);
    }

    private Groups filtered(Expr condition) {
      return new Groups(
          aggregate, columns, Items.concat(conditions, Exprs.conjuncts(resolve(condition))));
    }

    private Groups projected(Map<Symbol, Expr> assignments) {
      Map<Symbol, Expr> resolved = new HashMap<>(assignments);
      resolved.replaceAll((column, value) -> resolve(value));
      return new Groups(aggregate, resolved, conditions);
    }
  }

  private static Optional<GroupDemand> first(TopN top, Groups groups, Set<Symbol> wanted) {
    if (top.order().isEmpty()) {
      return groups.conditions().isEmpty()
          ? Optional.of(new GroupDemand.Any(groups.keys(), top.count()))
          : Optional.empty();
    }
    Map<Symbol, Expr> keys = groups.aggregate().keys();
    List<SortKey> order =
        top.withTiesBroken(wanted).stream()
            .map(key -> key.map(groups::resolve))
            .filter(key -> !Exprs.isConstant(Exprs.replace(key.expr(), constantKeys(keys))))
            .toList();
    AggregateCall measure = order.isEmpty() ? null : groups.measure(order.get(0).expr());
    if (measure == null) {
      List<SortKey> byKeys = leadingKeys(order, keys);
      return byKeys.isEmpty() || !groups.conditions().isEmpty()
          ? Optional.empty()
          : Optional.of(new GroupDemand.FirstByKeys(groups.keys(), byKeys, top.count()));
    }
    SortKey first = order.get(0);
    // A bound on the same measure, at its far end, removes only groups that come after the others.
    boolean keepsFirst =
        groups.conditions().stream()
            .allMatch(
                term ->
                    having(term, groups)
                        .filter(bound -> bound.measure().equals(measure))
                        .filter(bound -> bound.descending() == first.descending())
                        .filter(
                            bound -> ((Comparison) term).operator() != Comparison.Operator.EQUAL)
                        .isPresent());
    if (!keepsFirst || (first.nullsFirst() && !measure.is(BuiltIn.COUNT))) {
      return Optional.empty();
    }
    List<SortKey> later = order.stream().filter(key -> !key.expr().equals(first.expr())).toList();
    return Optional.of(
        new GroupDemand.Top(
            groups.keys(),
            measure,
            first.descending(),
            top.count(),
            leadingKeys(later, keys).stream().findFirst()));
  }

  private static Map<Symbol, Expr> constantKeys(Map<Symbol, Expr> keys) {
    Map<Symbol, Expr> constants = new HashMap<>(keys);
    constants.values().removeIf(key -> !Exprs.isConstant(key));
    return constants;
  }

  /** The start of an order that goes by group keys alone, in terms of the scan's columns. */
  private static List<SortKey> leadingKeys(List<SortKey> order, Map<Symbol, Expr> keys) {
    return order.stream()
        .takeWhile(key -> keys.containsKey(key.expr()))
        .map(key -> key.map(column -> Exprs.replace(column, keys)))
        .toList();
  }

  private static Optional<GroupDemand.Having> having(Expr condition, Groups groups) {
    if (!(condition instanceof Comparison written)) {
      return Optional.empty();
    }
    Comparison comparison = written.left() instanceof Literal ? written.flipped() : written;
    AggregateCall measure = groups.measure(comparison.left());
    if (measure == null || !(comparison.right() instanceof Literal bound) || bound.isNull()) {
      return Optional.empty();
    }
    List<Expr> keys = groups.keys();
    return Optional.ofNullable(
        switch (comparison.operator()) {
          case GREATER -> new GroupDemand.Having(keys, measure, true, bound, false);
          case GREATER_OR_EQUAL, EQUAL -> new GroupDemand.Having(keys, measure, true, bound, true);
          case LESS -> new GroupDemand.Having(keys, measure, false, bound, false);
          case LESS_OR_EQUAL -> new GroupDemand.Having(keys, measure, false, bound, true);
          default -> null;
        });
  }
}
