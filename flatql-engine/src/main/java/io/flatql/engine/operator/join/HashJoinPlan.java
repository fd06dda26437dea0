package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import java.util.List;
import java.util.function.Predicate;

/** A hash join in terms of the side that is indexed and the side that probes it. */
record HashJoinPlan(
    JoinKind kind,
    List<Comparison> keys,
    JoinSide build,
    JoinSide probe,
    List<AccessPath> paths,
    PairLayout output,
    ExecutionContext context) {
  static final String OWNER = "hash join";

  static HashJoinPlan of(
      LogicalJoin node,
      List<Symbol> left,
      List<Symbol> right,
      boolean buildLeft,
      Predicate<Symbol> wanted,
      ExecutionContext context) {
    JoinTerms terms = JoinTerms.of(node.condition(), left, right);
    JoinSide leftSide = new JoinSide(node.kind(), terms.keys(), left, true);
    JoinSide rightSide = new JoinSide(node.kind(), terms.keys(), right, false);
    JoinSide build = buildLeft ? leftSide : rightSide;
    JoinSide probe = buildLeft ? rightSide : leftSide;
    List<Symbol> marked = node.mark() == null ? left : Items.concat(left, List.of(node.mark()));
    List<Symbol> all = node.kind().outputsRight() ? Items.concat(left, right) : marked;
    return new HashJoinPlan(
        node.kind(),
        terms.keys(),
        build,
        probe,
        Items.map(
            DisjunctiveJoin.of(terms, left, right),
            search -> AccessPath.of(search, build.layout(), probe.layout(), buildLeft, context)),
        new PairLayout(
            all.stream().filter(wanted).toList(),
            buildLeft ? right : marked,
            buildLeft ? marked : right),
        context);
  }

  /** Whether a band reads this column of the build side. */
  boolean isBounded(int column) {
    return paths.stream().anyMatch(path -> path.build().operands().columns().contains(column));
  }

  /** Room for one batch of pairs. */
  Pairs newPairs(HeldRows probeRows, HeldRows buildRows) {
    return new Pairs(probeRows, buildRows, context.options().batchRows());
  }
}
