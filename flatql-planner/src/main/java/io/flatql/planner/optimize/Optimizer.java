package io.flatql.planner.optimize;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs the rewrite rules, in order, on a statement and on each definition that it shares. */
public final class Optimizer {
  private final Functions functions;
  private final Runnable checkpoint;
  private final Simplifier simplifier;
  private final PushDownFilters filters;

  /** An optimiser that runs the checkpoint often, and stops if it throws. */
  public Optimizer(Functions functions, Runnable checkpoint) {
    this.checkpoint = checkpoint;
    this.functions = functions;
    this.simplifier = new Simplifier(functions, checkpoint);
    this.filters = new PushDownFilters(simplifier);
  }

  public PlanWithOutputs optimize(PlanWithOutputs statement) {
    PlanWithOutputs inlined = InlineDefinitions.apply(statement);
    return NarrowDefinitions.apply(inlined, this::rewrite);
  }

  /** The plan under more conditions, learnt while running, each as near to a table as it can go. */
  public PlanNode restrict(PlanNode plan, List<Expr> conditions) {
    return conditions.isEmpty()
        ? plan
        : filters.push(plan, Items.map(conditions, simplifier::simplify));
  }

  public Expr simplify(Expr expr) {
    return simplifier.simplify(expr);
  }

  /** Runs the rules on one plan, and leaves the definitions that it shares as they are. */
  public PlanWithOutputs rewrite(PlanWithOutputs relation) {
    List<UnaryOperator<PlanWithOutputs>> rules =
        List.of(
            onPlan(IsolateVolatileCalls::apply),
            onPlan(simplifier::simplify),
            onPlan(NullSafeKeys::apply),
            onPlan(filters::apply),
            onPlan(ExistsToAnyElement::apply),
            onPlan(new Decorrelate(functions)::apply),
            onPlan(new LookupsToKeys(functions)::apply),
            onPlan(filters::apply),
            onPlan(plan -> DeriveListFilters.apply(plan, filters)),
            onPlan(new AlternativeKeys(functions)::apply),
            PruneColumns::apply,
            DropRenames::apply,
            onPlan(MergeProjections::apply),
            onPlan(SimplifyOrders::apply),
            onPlan(DistinctSemiJoinKeys::apply));
    PlanWithOutputs rewritten = relation;
    for (UnaryOperator<PlanWithOutputs> rule : rules) {
      checkpoint.run();
      rewritten = rule.apply(rewritten);
      assert Plans.freeSymbols(rewritten.plan()).isEmpty()
          : "a rule lost " + Plans.freeSymbols(rewritten.plan());
    }
    return rewritten;
  }

  private static UnaryOperator<PlanWithOutputs> onPlan(UnaryOperator<PlanNode> rule) {
    return relation -> relation.withPlan(rule.apply(relation.plan()));
  }
}
