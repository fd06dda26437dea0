package io.flatql.engine.adaptive;

import io.flatql.engine.adaptive.aggregate.AggregateBeforeJoins;
import io.flatql.engine.adaptive.aggregate.AggregateInSource;
import io.flatql.engine.adaptive.aggregate.AggregateOverCounts;
import io.flatql.engine.adaptive.aggregate.AggregateThroughUnion;
import io.flatql.engine.adaptive.aggregate.ExtremeBySorting;
import io.flatql.engine.adaptive.join.InnerJoins;
import io.flatql.engine.adaptive.join.KeyIntersection;
import io.flatql.engine.adaptive.join.OrderedJoin;
import io.flatql.engine.adaptive.limit.LateMaterialisation;
import io.flatql.engine.adaptive.limit.NumberInSourceOrder;
import io.flatql.engine.adaptive.limit.SortInEngine;
import io.flatql.engine.adaptive.limit.TopNInSource;
import io.flatql.engine.adaptive.limit.TopNThroughJoins;
import io.flatql.engine.adaptive.limit.TopNThroughUnion;
import io.flatql.engine.adaptive.scan.ReadTable;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.planner.collect.Items;
import java.util.List;

/** The strategies, in the order in which each node is offered to them. */
final class Strategies {
  /** Ways to fetch less. Any of them may decline, and none changes an answer. */
  private static final List<Strategy> PUSHDOWN =
      List.of(
          new TopNInSource(),
          new TopNThroughUnion(),
          new TopNThroughJoins(),
          new LateMaterialisation(),
          new NumberInSourceOrder(),
          new ExtremeBySorting(),
          new AggregateInSource(),
          new AggregateThroughUnion(),
          new AggregateBeforeJoins(),
          new AggregateOverCounts(),
          new KeyIntersection());

  /** These plan every node between them. */
  private static final List<Strategy> GENERAL =
      List.of(
          new ReadTable(),
          new InnerJoins(),
          new OrderedJoin(),
          new SortInEngine(),
          new Recursion(),
          new RunInEngine());

  private static final List<Strategy> ALL = Items.concat(PUSHDOWN, GENERAL);

  private Strategies() {}

  static List<Strategy> inOrder(boolean pushdown) {
    return pushdown ? ALL : GENERAL;
  }
}
