package io.flatql.engine.exec;

import io.flatql.engine.adaptive.AdaptivePlanner;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Facts;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.SuppliedRows;
import io.flatql.planner.plan.Unnest;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a statement: each stage that the planner asks for, and then the plan of its result. */
public final class PlanRunner extends StageRunner {
  private final Functions functions;
  private final OperatorFactory operators;

  /** The statement's own runner, if this one runs a round of a recursion. */
  private final @Nullable PlanRunner statement;

  private final PlanRecorder recorder;

  /** What is left to read of the stages that paused. */
  private final Map<SuppliedRows.Slot, Operator> unread = new HashMap<>();

  /** The plans of the steps of recursions that are the same in every round. */
  private final IdentityHashMap<PlanWithOutputs, PhysicalPlan> roundPlans = new IdentityHashMap<>();

  private PlanRunner(
      TableScanner scanner,
      Facts facts,
      AdaptivePlanner planner,
      @Nullable PlanRunner statement,
      PlanRecorder recorder) {
    super(scanner, facts, planner);
    this.functions = planner.planning().functions();
    this.statement = statement;
    this.recorder = recorder;
    this.operators = new OperatorFactory(scanner, functions, this::readStage, this::round);
  }

  /** The rows of a statement. Closing the context closes the operator. */
  public static Operator run(
      PlanWithOutputs statement,
      Functions functions,
      ExecutionContext context,
      StatementTrace trace) {
    TableScanner scanner = new TableScanner(context, trace);
    Plans.findEverywhere(statement.plan(), Scan.class).forEach(scanner::trace);
    Facts facts = new Facts();
    AdaptivePlanner planner = new AdaptivePlanner(scanner, functions, facts);
    PlanRunner runner =
        new PlanRunner(scanner, facts, planner, null, new PlanRecorder(trace, true));
    return runner.open(planner.plan(statement), "Result");
  }

  private Operator open(Staged<PhysicalPlan> planned, String title) {
    PhysicalPlan plan = await(planned);
    return operators.open(plan, recorder.record(title, "", plan));
  }

  @Override
  Supplier<Optional<StageContents>> start(Question.Materialise stage, SuppliedRows node) {
    Operator input =
        operators.open(
            stage.plan(), recorder.record(node.slot().toString(), stage.purpose(), stage.plan()));
    return () -> {
      BatchStore rows = new BatchStore(input.types(), scanner.context(), "rows in hand");
      try {
        Batch batch;
        while (rows.rowCount() <= stage.mostRows() && (batch = input.next()) != null) {
          rows.add(batch);
        }
      } catch (GaveUpException e) {
        rows.close();
        input.close();
        throw e;
      }
      if (rows.rowCount() > stage.mostRows()) {
        unread.put(node.slot(), input);
      } else {
        input.close();
      }
      FilteredScan.of(stage.meaning())
          .ifPresent(
              scan ->
                  TableScanner.table(scan.scan())
                      .history()
                      .ifPresent(past -> past.record(scan, rows.rowCount())));
      return Optional.of(new StageContents(rows, input.layout(), scanner.context()));
    };
  }

  @Override
  long rowCount(Question.Materialise stage, Optional<StageContents> rows) {
    return rows.orElseThrow().store().rowCount();
  }

  private Operator readStage(PhysicalPlan.StageScan scan) {
    BatchStore store = facts.rows(scan.rows()).flatMap(StageRows::contents).orElseThrow().store();
    Operator held = scan.last() ? store.drain(scan.outputs()) : store.read(scan.outputs());
    Operator rest = unread.remove(scan.rows().slot());
    return rest == null
        ? held
        : new ConcatOperator(scan.outputs(), List.of(() -> held, () -> rest));
  }

  /** Plans and runs one round of a recursion, in a context that frees all that the round held. */
  private void round(RecursiveOperator.Round round, Consumer<Operator> collector) {
    PlanRunner root = statement == null ? this : statement;
    // What is the same in every round is computed in the statement's context, and outlives them.
    round
        .constants()
        .forEach(definition -> root.await(root.planner.planning().definition(definition)));
    try (ExecutionContext context = scanner.context().nested()) {
      TableScanner roundScanner = new TableScanner(context, scanner.trace());
      Facts roundFacts = new Facts(facts);
      roundFacts.addRows(round.lastRows());
      PlanRunner runner =
          new PlanRunner(
              roundScanner,
              roundFacts,
              root.planner.forRound(roundScanner, roundFacts),
              root,
              recorder.forRound(round.isFirst()));
      PhysicalPlan plan = roundPlans.get(round.step());
      if (plan == null) {
        plan = runner.planRound(round.step());
        if (leavesNoChoice(round.step().plan())) {
          roundPlans.put(round.step(), plan);
        }
      }
      collector.accept(
          runner.open(Staged.done(plan), "First round of " + round.lastRows().origin()));
    }
  }

  private PhysicalPlan planRound(PlanWithOutputs step) {
    Planning planning = planner.planning().rereading(step.plan());
    return await(planning.plan(step, Items.map(step.columns(), Symbol::fresh)));
  }

  /** Whether a step works on the last round's rows one by one, so that no fact affects its plan. */
  private static boolean leavesNoChoice(PlanNode step) {
    return step instanceof SuppliedRows
        || ((step instanceof Project || step instanceof Filter || step instanceof Unnest)
            && leavesNoChoice(step.children().get(0)));
  }
}
