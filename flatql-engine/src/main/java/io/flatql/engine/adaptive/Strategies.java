package io.flatql.engine.adaptive;

import io.flatql.engine.adaptive.aggregate.AggregateBeforeJoins;
import io.flatql.engine.adaptive.aggregate.AggregateInSource;
import io.flatql.engine.adaptive.aggregate.AggregateOverCounts;
import io.flatql.engine.adaptive.aggregate.AggregateThroughUnion;
import io.flatql.engine.adaptive.aggregate.AttemptInSource;
import io.flatql.engine.adaptive.aggregate.ExtremeBySorting;
import io.flatql.engine.adaptive.aggregate.TopGroups;
import io.flatql.engine.adaptive.join.InnerJoins;
import io.flatql.engine.adaptive.join.KeyIntersection;
import io.flatql.engine.adaptive.join.OrderedJoin;
import io.flatql.engine.adaptive.limit.CostlyColumnsLast;
import io.flatql.engine.adaptive.limit.LateMaterialisation;
import io.flatql.engine.adaptive.limit.NumberInSourceOrder;
import io.flatql.engine.adaptive.limit.SortInEngine;
import io.flatql.engine.adaptive.limit.TopNBeforeLookups;
import io.flatql.engine.adaptive.limit.TopNByThreshold;
import io.flatql.engine.adaptive.limit.TopNInSource;
import io.flatql.engine.adaptive.limit.TopNThroughJoins;
import io.flatql.engine.adaptive.limit.TopNThroughUnion;
import io.flatql.engine.adaptive.limit.TotalsBesideTopN;
import io.flatql.engine.adaptive.pipeline.FilterInPipeline;
import io.flatql.engine.adaptive.pipeline.GroupsInPipeline;
import io.flatql.engine.adaptive.pipeline.TopNInPipeline;
import io.flatql.engine.adaptive.rank.ExactQuantiles;
import io.flatql.engine.adaptive.rank.FirstRowsPerKey;
import io.flatql.engine.adaptive.rank.ValueAtExtreme;
import io.flatql.engine.adaptive.scan.ReadTable;
import io.flatql.engine.adaptive.statement.InlineLargeDefinitions;
import io.flatql.engine.adaptive.statement.InlineSubqueries;
import io.flatql.engine.adaptive.statement.NearestNeighbours;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.planner.collect.Items;
import java.util.List;
import java.util.stream.Stream;

/** The strategies, in the order in which each node is offered to them. */
final class Strategies {
  /** These rewrite a whole statement, and so are offered only its top node. */
  private static final List<Strategy> WHOLE =
      List.of(new InlineLargeDefinitions(), new InlineSubqueries());

  /** Ways to fetch less. Any of them may decline, and none changes an answer. */
  private static final List<Strategy> PUSHDOWN =
      List.of(
          new TopGroups(),
          new FilterInPipeline(),
          new TopNInSource(),
          new TopNThroughUnion(),
          new TotalsBesideTopN(),
          new TopNBeforeLookups(),
          new CostlyColumnsLast(),
          new TopNThroughJoins(),
          new TopNByThreshold(),
          new TopNInPipeline(),
          new LateMaterialisation(),
          new NumberInSourceOrder(),
          new AttemptInSource(false),
          new FirstRowsPerKey(),
          new ValueAtExtreme(),
          new ExactQuantiles(),
          new ExtremeBySorting(),
          new GroupsInPipeline(),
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

  /**
   * These are needed for a right answer, and so come before any other, with pushdown or without.
   */
  private static final List<Strategy> REQUIRED = List.of(new NearestNeighbours());

  private static final List<Strategy> ALL =
      Stream.of(WHOLE, REQUIRED, PUSHDOWN, GENERAL).flatMap(List::stream).toList();
  private static final List<Strategy> WITHOUT_PUSHDOWN = Items.concat(REQUIRED, GENERAL);

  private Strategies() {}

  /** The position of the first strategy for a node that is not the top of a statement. */
  static int firstForInnerNodes(boolean pushdown) {
    return pushdown ? WHOLE.size() : 0;
  }

  static List<Strategy> inOrder(boolean pushdown) {
    return pushdown ? ALL : WITHOUT_PUSHDOWN;
  }
}
