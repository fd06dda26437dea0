package io.flatql.engine.source;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import java.util.List;

/** Puts one statement's filtered scans to their tables. */
public record TableScanner(ExecutionContext context, StatementTrace trace) {
  public static SourceTable table(Scan scan) {
    return (SourceTable) scan.table();
  }

  /** Whether join keys could narrow any table of the plan. */
  public static boolean anyUsesKeys(PlanNode plan) {
    return Plans.contains(plan, node -> node instanceof Scan scan && table(scan).usesKeys());
  }

  /** Tells each table which of its rows a statement wants. */
  public void expect(PlanNode statement) {
    for (Scan scan : Plans.findEverywhere(statement, Scan.class)) {
      table(scan).expect(() -> request(FilteredScan.in(statement, scan), List.of()));
    }
  }

  public TableScan prepare(FilteredScan filtered, List<Symbol> outputs) {
    return table(filtered.scan()).scan(request(filtered, outputs), context);
  }

  public ScanTrace trace(Scan scan) {
    return trace.scan(scan.table().name(), scan.alias());
  }

  private ScanRequest request(FilteredScan filtered, List<Symbol> outputs) {
    Scan scan = filtered.scan();
    return new ScanRequest(scan.columns(), filtered.conditions(), outputs, trace(scan));
  }
}
