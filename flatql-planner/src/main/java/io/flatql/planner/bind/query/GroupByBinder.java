package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.ExpressionBinder;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.expression.SelectList;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.syntax.GroupBy;
import io.flatql.planner.syntax.SqlExpression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Binds a GROUP BY clause. */
final class GroupByBinder {
  private final QueryBlock block;
  private final Map<Integer, Expr> itemKeys = new HashMap<>();

  /** The same key stands in many grouping sets, and is bound once for all of them. */
  private final IdentityHashMap<SqlExpression, Expr> bound = new IdentityHashMap<>();

  GroupByBinder(QueryBlock block) {
    this.block = block;
  }

  void bind(GroupBy.Sets clause, PlanNode input) {
    List<List<Expr>> sets =
        Items.map(
            clause.sets(), set -> Items.map(set, key -> bound.computeIfAbsent(key, this::bindKey)));
    if (sets.size() > 1 && Set.copyOf(itemKeys.values()).size() < itemKeys.size()) {
      throw BindErrors.unsupported(
          "Grouping sets over two select items that are the same", Span.NONE);
    }
    block.grouping.groupBy(sets, input.outputs());
    itemKeys.forEach(
        (index, key) -> block.selectList.setGroupKey(index, block.grouping.keyOf(key)));
  }

  /** Binds the select list, grouping by the items that read columns and aggregate nothing. */
  List<Expr> bindItemsAndGroupByAll(PlanNode input) {
    List<Expr> values = new ArrayList<>();
    List<Expr> keys = new ArrayList<>();
    for (int i = 0; i < block.selectList.size(); i++) {
      int reads = block.reads();
      int summaries = summaries();
      values.add(block.selectList.bind(i, block.in(ClauseKind.SELECT)));
      if (block.reads() > reads && summaries() == summaries) {
        keys.add(values.get(i));
      }
    }
    if (!keys.isEmpty()) {
      block.grouping.groupBy(List.of(keys), input.outputs());
    }
    return values;
  }

  private int summaries() {
    return block.grouping.aggregateUses() + block.windows.uses();
  }

  private Expr bindKey(SqlExpression key) {
    ExpressionBinder place = block.in(ClauseKind.GROUP_BY);
    int index = SelectList.ordinal(key, block.selectList.size());
    Optional<String> name = SelectList.bareName(key);
    if (name.isPresent()
        && BindErrors.at(key.span(), () -> block.scope.find(name.get())).isEmpty()) {
      index = block.selectList.indexOfOutput(name.get());
    }
    if (index >= 0) {
      return itemKeys.computeIfAbsent(index, item -> block.selectList.bind(item, place));
    }
    Expr value = place.bind(key);
    // Two bindings of a subquery or a volatile call differ, so the item is recognised by its text.
    int repeated =
        block.subqueries.readBy(value).isEmpty() && !Exprs.isVolatile(value)
            ? -1
            : block.selectList.indexOfText(key);
    return repeated < 0 ? value : itemKeys.computeIfAbsent(repeated, item -> value);
  }
}
