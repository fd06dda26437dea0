package io.flatql.engine.exec;

import io.flatql.engine.adaptive.AdaptivePlanner;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Facts;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.engine.trace.StepTrace;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.SuppliedRows;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Plans a statement without fetching a row. It counts, and takes estimates for a stage's rows. */
public final class PlanExplainer extends StageRunner {
  private final PlanRecorder recorder;

  private PlanExplainer(TableScanner scanner, Facts facts, AdaptivePlanner planner) {
    super(scanner, facts, planner);
    this.recorder = new PlanRecorder(scanner.trace(), true);
  }

  /** Records the statement's plan in the trace, with the first request of each read. */
  public static void explain(
      PlanWithOutputs statement,
      Functions functions,
      ExecutionContext context,
      StatementTrace trace) {
    TableScanner scanner = new TableScanner(context, trace);
    Plans.findEverywhere(statement.plan(), Scan.class).forEach(scanner::trace);
    Facts facts = new Facts();
    AdaptivePlanner planner = new AdaptivePlanner(scanner, functions, facts);
    new PlanExplainer(scanner, facts, planner).explain(planner.plan(statement), "Result");
  }

  private void explain(Staged<PhysicalPlan> planned, String title) {
    PhysicalPlan plan = await(planned);
    describe(plan, recorder.record(title, "", plan));
  }

  @Override
  Supplier<Optional<StageContents>> start(Question.Materialise stage, SuppliedRows node) {
    describe(stage.plan(), recorder.record(node.slot().toString(), stage.purpose(), stage.plan()));
    return Optional::empty;
  }

  @Override
  long rowCount(Question.Materialise stage, Optional<StageContents> rows) {
    return await(Estimates.rows(stage.meaning(), planner.planning()));
  }

  private void describe(PhysicalPlan plan, StepTrace step) {
    if (plan instanceof PhysicalPlan.RemoteRead read) {
      ScanTrace trace = PlanRecorder.recordRemarks(read, scanner);
      read.read().describe();
      long rows = await(estimate(read));
      step.setEstimatedRows(rows);
      trace.addEstimatedRows(rows);
    }
    for (int i = 0; i < plan.inputs().size(); i++) {
      describe(plan.inputs().get(i), step.input(i));
    }
    if (plan instanceof PhysicalPlan.RecursionExec recursion) {
      Recursive recursive = recursion.recursive();
      String name = recursive.lastRows().toString();
      facts.addRows(
          new StageRows(
              new SuppliedRows(recursive.lastRows(), recursive.outputs()),
              1,
              name,
              true,
              Optional.empty()));
      explain(
          planner.planning().plan(recursive.step(), recursive.outputs()), "Each round of " + name);
    }
  }

  private Staged<Long> estimate(PhysicalPlan.RemoteRead read) {
    Planning planning = planner.planning();
    Staged<Long> rows =
        Estimates.rows(Filter.of(read.scan().scan(), read.scan().conditions()), planning);
    Staged<Long> most;
    if (read.work() instanceof Work.Groups groups) {
      Set<Symbol> columns = Exprs.symbols(groups.keys().values());
      groups
          .elements()
          .filter(list -> columns.remove(list.element()))
          .ifPresent(list -> columns.add(list.list()));
      most = Estimates.groups(read.scan(), columns, planning).map(Double::longValue);
    } else if (read.work() instanceof Work.Pipeline pipeline) {
      most = Staged.done(Math.min(pipeline.limit(), planning.costs().pageRows()));
    } else {
      most =
          Staged.done(
              read.work() instanceof Work.TopRows top
                  ? top.limit() - top.offset()
                  : ((Work.AnyRows) read.work()).limit());
    }
    return Staged.all(List.of(rows, most)).map(Collections::min);
  }
}
