package io.flatql.engine.adaptive;

import io.flatql.engine.adaptive.statement.MergeTotals;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Facts;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.optimize.Optimizer;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Offers each node of a plan to the strategies in turn, and takes the first plan that it gets. One
 * instance plans one statement, or one round of a recursion.
 */
public final class AdaptivePlanner {
  private final List<Strategy> strategies;
  private final TableScanner scanner;
  private final Functions functions;
  private final Optimizer optimizer;
  private final Facts facts;
  private final Map<Shared.Definition, Staged<StageRows>> definitions;
  private Place top;

  public AdaptivePlanner(TableScanner scanner, Functions functions, Facts facts) {
    this(scanner, functions, facts, new HashMap<>(), new ReadContext());
  }

  private AdaptivePlanner(
      TableScanner scanner,
      Functions functions,
      Facts facts,
      Map<Shared.Definition, Staged<StageRows>> definitions,
      ReadContext reads) {
    this.strategies = Strategies.inOrder(scanner.context().options().pushdown());
    this.scanner = scanner;
    this.functions = functions;
    this.optimizer = new Optimizer(functions, scanner.context().cancellation()::check);
    this.facts = facts;
    this.definitions = definitions;
    this.top = new Place(reads, 0, "");
  }

  /** Plans the statement. Its plan shows which tables are read more than once. */
  public Staged<PhysicalPlan> plan(PlanWithOutputs statement) {
    scanner.expect(statement.plan());
    PlanNode plan = top.pushdown() ? MergeTotals.apply(statement.plan(), top) : statement.plan();
    List<Scan> scans = Plans.findEverywhere(plan, Scan.class);
    top = top.with(top.reads.pinningRepeated(scans));
    return top.planWhole(statement.withPlan(plan));
  }

  /** A planner for one round of a recursion. It sees the definitions that are computed by now. */
  public AdaptivePlanner forRound(TableScanner roundScanner, Facts roundFacts) {
    return new AdaptivePlanner(
        roundScanner, functions, roundFacts, new HashMap<>(definitions), top.reads);
  }

  public Planning planning() {
    return top;
  }

  /** The rows of a definition. Uses that wait for it side by side take each stage only once. */
  private Staged<StageRows> definition(Shared.Definition definition, ReadContext use) {
    Staged<StageRows> rows = definitions.get(definition);
    if (rows == null) {
      PlanWithOutputs relation = definition.relation();
      rows =
          top.with(top.reads.feedingAs(use))
              .planWhole(relation)
              .then(plan -> top.fetch(relation.plan(), plan, definition + ", computed once"));
      definitions.put(definition, rows);
    }
    if (!(rows instanceof Staged.Waiting<StageRows> waiting)) {
      return rows;
    }
    return new Staged.Waiting<>(
        waiting.questions(),
        () -> {
          if (waiting.equals(definitions.get(definition))) {
            definitions.put(definition, waiting.rest().get());
          }
          return definition(definition, use);
        });
  }

  /** The planner as the strategy before {@code next} sees it. */
  private final class Place implements Planning {
    private final ReadContext reads;
    private final int next;

    /** The first reason that a strategy gave for declining the node. */
    private final String refusal;

    Place(ReadContext reads, int next, String refusal) {
      this.reads = reads;
      this.next = next;
      this.refusal = refusal;
    }

    @Override
    public Staged<PhysicalPlan> plan(PlanNode node, Set<Symbol> wanted) {
      return new Place(reads, Strategies.firstForInnerNodes(pushdown()), "")
          .planWithLater(node, wanted);
    }

    @Override
    public Staged<PhysicalPlan> planWhole(PlanNode node, Set<Symbol> wanted) {
      return new Place(reads, 0, "").planWithLater(node, wanted);
    }

    @Override
    public PlanNode optimize(PlanNode plan, Set<Symbol> wanted) {
      List<Symbol> columns = plan.outputs().stream().filter(wanted::contains).toList();
      return optimizer.rewrite(new PlanWithOutputs(plan, columns)).as(columns);
    }

    @Override
    public Expr simplify(Expr expr) {
      return optimizer.simplify(expr);
    }

    @Override
    public Staged<PhysicalPlan> planWithLater(PlanNode node, Set<Symbol> wanted) {
      scanner.context().cancellation().check();
      return with(reads.pinningRepeated(Plans.find(node, Scan.class))).decide(node, wanted);
    }

    private Staged<PhysicalPlan> decide(PlanNode node, Set<Symbol> wanted) {
      for (int i = next; ; i++) {
        Place place = new Place(reads, i + 1, refusal);
        Staged<Decision> decision = strategies.get(i).plan(node, wanted, place);
        // A loop, and not a call per strategy, keeps the stack shallow under a deep plan.
        if (!decision.equals(Decision.pass())) {
          return decision.then(made -> place.follow(made, node, wanted));
        }
      }
    }

    private Staged<PhysicalPlan> follow(Decision decision, PlanNode node, Set<Symbol> wanted) {
      if (decision instanceof Decision.Refused refused) {
        return new Place(reads, next, refusal.isEmpty() ? refused.reason() : refusal)
            .decide(node, wanted);
      }
      PhysicalPlan plan = ((Decision.Planned) decision).plan();
      List<Symbol> outputs = plan.outputs();
      List<Symbol> kept = outputs.stream().filter(wanted::contains).toList();
      return Staged.done(
          kept.size() == outputs.size()
              ? plan
              : new PhysicalPlan.ProjectExec(plan, Plans.zip(kept, kept)));
    }

    @Override
    public Staged<StageRows> definition(Shared.Definition definition) {
      return AdaptivePlanner.this.definition(definition, reads);
    }

    @Override
    public Facts facts() {
      return facts;
    }

    @Override
    public Functions functions() {
      return functions;
    }

    @Override
    public CostModel costs() {
      return CostModel.of(scanner.context().options());
    }

    @Override
    public boolean pushdown() {
      return scanner.context().options().pushdown();
    }

    @Override
    public PlanNode restrict(PlanNode plan, List<Expr> conditions) {
      return optimizer.restrict(plan, conditions);
    }

    @Override
    public TableScan prepare(FilteredScan scan, List<Symbol> outputs) {
      return scanner.prepare(scan, outputs);
    }

    @Override
    public PhysicalPlan.RemoteRead remoteRead(
        FilteredScan scan, Work work, PushdownResult.Read read, List<Symbol> outputs) {
      return reads.remoteRead(scan, work, read, outputs);
    }

    @Override
    public Planning rereading(PlanNode plan) {
      return with(reads.pinning(Plans.find(plan, Scan.class)));
    }

    @Override
    public Planning demanding(Aggregate aggregate, GroupDemand demand) {
      return with(reads.demanding(aggregate, demand));
    }

    @Override
    public Optional<GroupDemand> demand(Aggregate aggregate) {
      return Optional.ofNullable(reads.demands().get(aggregate));
    }

    @Override
    public Planning noting(Scan scan, String note) {
      return with(reads.noting(scan, note));
    }

    @Override
    public Planning notPushing(Scan scan, String work, String reason) {
      return with(reads.notPushing(scan, work, reason));
    }

    @Override
    public boolean isNotPushed(Scan scan, String work) {
      return reads.remarks().stream()
          .anyMatch(remark -> remark.scan().isSameAliasAs(scan) && remark.text().equals(work));
    }

    @Override
    public boolean isReread(Scan scan) {
      return reads.pinned().contains(scan.table());
    }

    @Override
    public Planning inEngine(String work, String reason) {
      String told = !pushdown() ? "pushdown is off" : refusal.isEmpty() ? reason : refusal;
      return with(reads.feeding(work, told));
    }

    private Place with(ReadContext changed) {
      return new Place(changed, next, refusal);
    }
  }
}
