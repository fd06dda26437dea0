package io.flatql.engine.split;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Values;
import java.util.List;

/** The two steps of cutting a statement: before its tables are frozen, and after. */
public final class Splitter {
  private Splitter() {}

  /**
   * A request without rows that fails if the statement cannot be cut. Running it settles the
   * schema, and shows the source the conditions of every scan.
   */
  public static StatementRequest rehearsal(
      StatementRequest request, SplitScheme division, Cancellation cancellation) {
    return request.rewrittenBy(
        query -> {
          division.check(query);
          try (ExecutionContext context = new ExecutionContext(request.options(), cancellation)) {
            // Preparing a scan makes its source check and sample the table.
            PlanNode plan = query.relation().plan();
            for (Scan scan : Plans.findEverywhere(plan, Scan.class)) {
              new TableScanner(context, new StatementTrace(0))
                  .prepare(FilteredScan.in(plan, scan), List.of());
            }
          }
          return new BoundQuery(
              query.relation().withPlan(Values.empty(query.relation().plan().outputs())),
              query.names());
        });
  }

  /** The shares of the statement, on tables that no longer change. */
  public static List<SplitShare> shares(
      StatementRequest request,
      SplitScheme division,
      SourceSession frozen,
      Cancellation cancellation) {
    StatementTrace trace = new StatementTrace(request.options().fetchLimit());
    trace.observe(request.observer());
    try (ExecutionContext context = new ExecutionContext(request.options(), cancellation)) {
      return division.divide(
          RunningStatement.compile(request, frozen), FunctionRegistry.standard(), context, trace);
    }
  }
}
