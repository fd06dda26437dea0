package io.flatql.engine.statement;

import io.flatql.engine.context.ExecutionOptions;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.Parameters;
import io.flatql.planner.syntax.SqlStatement;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * A statement and all that fixes its meaning and its limits.
 *
 * @param now the value of {@code now()}
 * @param dryRun whether to record the requests that would be sent, and fetch no rows
 * @param observer is shown each attempt's trace as it grows
 */
public record StatementRequest(
    SqlStatement statement,
    Parameters parameters,
    Instant now,
    ExecutionOptions options,
    boolean dryRun,
    Consumer<StatementTrace> observer) {

  /** A request that nobody observes. */
  public StatementRequest(
      SqlStatement statement,
      Parameters parameters,
      Instant now,
      ExecutionOptions options,
      boolean dryRun) {
    this(statement, parameters, now, options, dryRun, trace -> {});
  }
}
