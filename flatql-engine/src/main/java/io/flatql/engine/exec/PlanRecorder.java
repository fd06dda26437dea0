package io.flatql.engine.exec;

import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.engine.trace.StepTrace;
import io.flatql.planner.collect.Items;
import java.util.List;
import java.util.Optional;

/**
 * Writes physical plans to the statement's trace.
 *
 * @param isShown false for the rounds of a recursion after its first, which may be a million
 */
record PlanRecorder(StatementTrace trace, boolean isShown) {
  PlanRecorder forRound(boolean isFirst) {
    return new PlanRecorder(trace, isShown && isFirst);
  }

  /** Adds a stage, and returns the trace of its top step. */
  StepTrace record(String name, String purpose, PhysicalPlan plan) {
    if (isShown && !purpose.isEmpty()) {
      trace.engineStep(purpose);
    }
    StepTrace top = steps(plan);
    if (isShown) {
      String title = Character.toUpperCase(name.charAt(0)) + name.substring(1);
      trace.addStage(purpose.isEmpty() ? title : title + ": " + purpose, top);
    }
    return top;
  }

  /** Writes what the planner said of a read to the trace of its alias. */
  static ScanTrace recordRemarks(PhysicalPlan.RemoteRead read, TableScanner scanner) {
    ScanTrace scan = scanner.trace(read.scan().scan());
    read.notPushed().forEach(scan::addNotPushed);
    read.notes().forEach(scan::addNote);
    return scan;
  }

  private StepTrace steps(PhysicalPlan plan) {
    List<StepTrace> inputs = Items.map(plan.inputs(), this::steps);
    if (!isShown
        || (plan instanceof PhysicalPlan.ProjectExec project && project.computesNothing())) {
      return new StepTrace("", inputs);
    }
    engineWork(plan).ifPresent(trace::engineStep);
    return new StepTrace(plan.toString(), inputs);
  }

  /** The step in the summary's words, unless it is trivial or only merges a source's groups. */
  private static Optional<String> engineWork(PhysicalPlan plan) {
    if (plan instanceof PhysicalPlan.HashJoinExec join) {
      return Optional.of(join.method());
    } else if (plan instanceof PhysicalPlan.AsofJoinExec) {
      return Optional.of("ASOF join");
    } else if (plan instanceof PhysicalPlan.SortExec sort) {
      return Optional.of(sort.method());
    } else if (plan instanceof PhysicalPlan.WindowExec step
        && !step.window().onlyIdentifiesRows()) {
      return Optional.of("window " + Items.join(step.window().calls().values(), ", "));
    } else if (plan instanceof PhysicalPlan.AggregateExec aggregate
        && !(aggregate.input() instanceof PhysicalPlan.RemoteRead read && !read.readsAllRows())) {
      return Optional.of(aggregate.calls().isEmpty() ? "distinct" : "aggregate");
    }
    return Optional.empty();
  }
}
