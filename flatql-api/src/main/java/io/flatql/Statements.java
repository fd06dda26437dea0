package io.flatql;

import io.flatql.engine.context.Cancellation;
import io.flatql.engine.context.ExecutionOptions;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.planner.bind.Parameters;
import io.flatql.planner.syntax.SqlStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts the statements of one instance under its limits, and cancels them when it closes. */
final class Statements {
  private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(5);
  private static final long QUERY_FETCH_LIMIT = 50_000_000;

  private final Function<Cancellation, SourceSession> source;
  private final ExecutionOptions options;
  private final @Nullable Duration timeout;
  private final @Nullable Long fetchLimit;
  private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Statements(
      Function<Cancellation, SourceSession> source,
      ExecutionOptions options,
      @Nullable Duration timeout,
      @Nullable Long fetchLimit) {
    this.source = source;
    this.options = options;
    this.timeout = timeout;
    this.fetchLimit = fetchLimit;
  }

  QueryResult query(Supplier<SqlStatement> statement, Parameters parameters) {
    try (RowStream rows = start(statement, parameters, true)) {
      return rows.toResult();
    }
  }

  RowStream stream(Supplier<SqlStatement> statement, Parameters parameters) {
    return start(statement, parameters, false);
  }

  void close() {
    closed = true;
    running.forEach(Cancellation::cancel);
  }

  private RowStream start(Supplier<SqlStatement> statement, Parameters parameters, boolean whole) {
    Cancellation cancellation =
        new Cancellation(timeout == null && whole ? QUERY_TIMEOUT : timeout);
    running.add(cancellation);
    Runnable forget = () -> running.remove(cancellation);
    try {
      if (closed) {
        throw new FlatQLException(FlatQLException.Code.CANCELLED, "This FlatQL instance is closed");
      }
      return new RowStream(
          Failures.translate(() -> open(statement.get(), parameters, whole, cancellation)),
          cancellation,
          forget);
    } catch (FlatQLException failure) {
      forget.run();
      throw failure;
    }
  }

  private BatchCursor open(
      SqlStatement statement, Parameters parameters, boolean whole, Cancellation cancellation) {
    long rows = Objects.requireNonNullElse(fetchLimit, whole ? QUERY_FETCH_LIMIT : Long.MAX_VALUE);
    boolean dryRun = statement instanceof SqlStatement.Explain explain && !explain.analyze();
    StatementRequest request =
        new StatementRequest(
            statement, parameters, Instant.now(), options.withFetchLimit(rows), dryRun);
    SourceSession session = source.apply(cancellation);
    if (statement instanceof SqlStatement.Explain) {
      return BatchCursor.explaining(RunningStatement.stream(request, session, cancellation));
    }
    return BatchCursor.of(
        whole
            ? RunningStatement.whole(request, session, cancellation)
            : RunningStatement.stream(request, session, cancellation));
  }
}
