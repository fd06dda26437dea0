package io.flatql;

import io.flatql.engine.context.Cancellation;
import io.flatql.engine.context.ExecutionOptions;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.planner.syntax.SqlStatement;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Starts the statements of one instance, and cancels them when it closes. */
final class Statements {
  private final Function<Cancellation, SourceSession> source;
  private final ExecutionOptions options;
  private final Canceller closing = new Canceller();
  private final RunSettings settings;

  Statements(
      Function<Cancellation, SourceSession> source,
      ExecutionOptions options,
      RunSettings settings) {
    this.source = source;
    this.options = options;
    this.settings = settings.with(closing);
  }

  /** The instance's settings, from which those of each statement start. */
  RunSettings settings() {
    return settings;
  }

  QueryResult fetch(Invocation invocation, RunSettings chosen) {
    try (RowStream rows = start(invocation, chosen.guarded(), true)) {
      return rows.toResult();
    }
  }

  RowStream stream(Invocation invocation, RunSettings chosen) {
    return start(invocation, chosen, false);
  }

  void close() {
    closing.cancel();
  }

  private RowStream start(Invocation invocation, RunSettings chosen, boolean whole) {
    if (closing.isCancelled()) {
      throw new FlatQLException(FlatQLException.Code.CANCELLED, "This FlatQL instance is closed");
    }
    Run run = new Run(invocation.text(), chosen);
    long fetchLimit = Objects.requireNonNullElse(chosen.fetchLimit(), Long.MAX_VALUE);
    StatementRequest request =
        new StatementRequest(
            invocation.statement(),
            invocation.parameters(),
            Instant.now(),
            options.withFetchLimit(fetchLimit),
            invocation.statement() instanceof SqlStatement.Explain explain && !explain.analyze(),
            run::observe,
            UnaryOperator.identity());
    return new RowStream(run.attempt(() -> open(request, whole, run.cancellation())), run);
  }

  private BatchCursor open(StatementRequest request, boolean whole, Cancellation cancellation) {
    SourceSession session = source.apply(cancellation);
    if (request.statement() instanceof SqlStatement.Explain) {
      return BatchCursor.explaining(RunningStatement.stream(request, session, cancellation));
    }
    return BatchCursor.of(
        whole
            ? RunningStatement.whole(request, session, cancellation)
            : RunningStatement.stream(request, session, cancellation));
  }
}
