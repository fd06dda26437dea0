package io.flatql.engine.statement;

import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.StatementMemory;
import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.syntax.SqlStatement;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A statement and all that fixes its meaning and its limits.
 *
 * @param now the value of {@code now()}
 * @param requests the log that the statement's source writes to
 * @param memory counts all that the statement and its source hold
 * @param observer is shown the trace as it grows
 * @param rewrite changes the statement once it is optimised
 */
public record StatementRequest(
    SqlStatement statement,
    Parameters parameters,
    Definitions definitions,
    Instant now,
    ExecutionOptions options,
    RequestLog requests,
    StatementMemory memory,
    Consumer<StatementTrace> observer,
    UnaryOperator<BoundQuery> rewrite) {

  /** A request that nobody observes. */
  public StatementRequest(
      SqlStatement statement, Parameters parameters, Instant now, ExecutionOptions options) {
    this(
        statement,
        parameters,
        Definitions.NONE,
        now,
        options,
        new RequestLog(),
        StatementMemory.unqueued(options.memory()),
        trace -> {},
        UnaryOperator.identity());
  }

  public StatementRequest observedBy(
      RequestLog log, StatementMemory counted, Consumer<StatementTrace> watcher) {
    return new StatementRequest(
        statement, parameters, definitions, now, options, log, counted, watcher, rewrite);
  }

  public StatementRequest rewrittenBy(UnaryOperator<BoundQuery> other) {
    return new StatementRequest(
        statement, parameters, definitions, now, options, requests, memory, observer, other);
  }

  public StatementRequest seeing(Definitions visible) {
    return new StatementRequest(
        statement, parameters, visible, now, options, requests, memory, observer, rewrite);
  }
}
