package io.flatql.engine.adaptive.strategy;

import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Facts;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.SuppliedRows;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Lets a strategy plan the inputs of its node and read the facts. It is immutable: what a strategy
 * says through {@link #rereading} or {@link #noting} holds for what is planned through the result.
 */
public interface Planning {
  /** Plans a node with all the strategies. The plan has only the wanted outputs. */
  Staged<PhysicalPlan> plan(PlanNode node, Set<Symbol> wanted);

  /** The same, with only the later strategies for the node itself, so that a rewrite ends. */
  Staged<PhysicalPlan> planWithLater(PlanNode node, Set<Symbol> wanted);

  /** Plans a statement or a subquery as a whole, with the strategies that need to see all of it. */
  Staged<PhysicalPlan> planWhole(PlanNode node, Set<Symbol> wanted);

  /** The plan after the optimiser's rules, which a rewrite may have given new work. */
  PlanNode optimize(PlanNode plan, Set<Symbol> wanted);

  /** The expression with its constant parts computed. */
  Expr simplify(Expr expr);

  /** The rows of a definition, which is computed once for all its uses. */
  Staged<StageRows> definition(Shared.Definition definition);

  Facts facts();

  Functions functions();

  CostModel costs();

  /** Whether sources may be given any work beyond reading columns. */
  boolean pushdown();

  /** The plan under more conditions, each as near to a table as it can go. */
  PlanNode restrict(PlanNode plan, List<Expr> conditions);

  /** The scan as its source sees it, to offer work to. */
  TableScan prepare(FilteredScan scan, List<Symbol> outputs);

  /** The step for work that a source has accepted. */
  PhysicalPlan.RemoteRead remoteRead(
      FilteredScan scan, Work work, PushdownResult.Read read, List<Symbol> outputs);

  /**
   * For a strategy whose answer rests on several stages that each read the plan's tables. Those
   * reads then share one snapshot. A table that stands twice in one plan needs no such call.
   */
  Planning rereading(PlanNode plan);

  /** Whether the statement reads the scan's table more than once. */
  boolean isReread(Scan scan);

  /** Says which groups of an aggregate below are of use. */
  Planning demanding(Aggregate aggregate, GroupDemand demand);

  /** What a node above has said of the aggregate's groups. */
  Optional<GroupDemand> demand(Aggregate aggregate);

  /** Adds a note to the explain of a scan's reads. */
  Planning noting(Scan scan, String note);

  /** Says why work that a scan's reads could have done stays in the engine. */
  Planning notPushing(Scan scan, String work, String reason);

  /** Whether a node above has said so of the work. */
  boolean isNotPushed(Scan scan, String work);

  /**
   * The same, for work on whatever documents are read below. The reason is that of an earlier
   * strategy that declined the node, or else the given one.
   */
  Planning inEngine(String work, String reason);

  /** Plans a relation. The plan has its columns by position, under the given names. */
  default Staged<PhysicalPlan> plan(PlanWithOutputs relation, List<Symbol> names) {
    return plan(relation.plan(), Set.copyOf(relation.columns()))
        .map(rows -> new PhysicalPlan.ProjectExec(rows, Plans.zip(names, relation.columns())));
  }

  /** Plans a statement, or the definition of a CTE. The plan has its columns by position. */
  default Staged<PhysicalPlan> planWhole(PlanWithOutputs relation) {
    List<Symbol> names = Items.map(relation.columns(), Symbol::fresh);
    return planWhole(relation.plan(), Set.copyOf(relation.columns()))
        .map(rows -> new PhysicalPlan.ProjectExec(rows, Plans.zip(names, relation.columns())));
  }

  /** Plans the only input of a node, with the columns that the node reads or passes on. */
  default Staged<PhysicalPlan> planInput(PlanNode node, Set<Symbol> wanted) {
    return plan(node.children().get(0), Exprs.symbols(node.expressions(), wanted));
  }

  /** Runs a node as a stage. Rows that a stage already holds are not copied. */
  default Staged<StageRows> fetch(PlanNode node, Set<Symbol> wanted, String purpose) {
    if (node instanceof SuppliedRows supplied) {
      return Staged.done(facts().rows(supplied).orElseThrow());
    }
    if (node instanceof Shared shared) {
      return definition(shared.definition()).map(rows -> rows.as(shared.outputs()));
    }
    return plan(node, wanted).then(plan -> fetch(node, plan, purpose));
  }

  /** Runs a physical plan as a stage. It gives the rows of {@code meaning}. */
  default Staged<StageRows> fetch(PlanNode meaning, PhysicalPlan plan, String purpose) {
    return facts().ask(new Question.Materialise(meaning, plan, purpose, Limit.ALL));
  }

  /**
   * Runs a plan whose source may give up as a stage. The decision reads its rows, or declines with
   * the source's reason.
   */
  default Staged<Decision> attempt(PlanNode meaning, PhysicalPlan plan, String purpose) {
    return facts()
        .ask(new Question.Attempt(new Question.Materialise(meaning, plan, purpose, Limit.ALL)))
        .then(
            outcome ->
                outcome
                    .rows()
                    .map(rows -> Decision.of(readFetched(meaning, rows)))
                    .orElseGet(() -> Decision.decline(outcome.reason())));
  }

  /** Reads what {@link #fetch} gave for a node, and frees it unless another plan holds it too. */
  static PhysicalPlan readFetched(PlanNode node, StageRows rows) {
    return new PhysicalPlan.StageScan(
        rows.node(), !(node instanceof SuppliedRows || node instanceof Shared));
  }
}
