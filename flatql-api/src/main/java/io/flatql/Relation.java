package io.flatql;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Rows that a statement describes. A relation is immutable and thread-safe, and can be run any
 * number of times; nothing is sent until it is.
 */
public final class Relation {
  private final Statements statements;
  private final RunSettings settings;
  private final Invocation invocation;

  Relation(Statements statements, RunSettings settings, Invocation invocation) {
    this.statements = statements;
    this.settings = settings;
    this.invocation = invocation;
  }

  /** Replaces the instance's time-out. Past it, a run fails with {@code TIMEOUT}. */
  public Relation timeout(Duration limit) {
    return with(settings.withTimeout(limit));
  }

  /**
   * Replaces the instance's limit on rows fetched from the cluster. Past it, a run fails with
   * {@code LIMIT_EXCEEDED}; rows are never cut.
   */
  public Relation fetchLimit(long rows) {
    return with(settings.withFetchLimit(rows));
  }

  /** Adds a listener to those of the instance. */
  public Relation listener(StatementListener listener) {
    return with(settings.with(listener));
  }

  /** Lets a canceller end this relation's runs. */
  public Relation cancelledBy(Canceller canceller) {
    return with(settings.with(canceller));
  }

  /** Runs it, and returns all of its rows. They must fit the memory budget. */
  public QueryResult fetch() {
    return statements.fetch(invocation, settings);
  }

  /** Runs {@link #fetch} on a thread of its own. Cancelling the future cancels the statement. */
  public CompletableFuture<QueryResult> fetchAsync() {
    return fetchAsync(Background.THREAD_PER_TASK);
  }

  /**
   * Runs {@link #fetch} on an executor, one of whose threads it blocks. Cancelling the future, or
   * completing it as {@code orTimeout} does, cancels the statement; cancelling a future derived
   * from it does not.
   */
  public CompletableFuture<QueryResult> fetchAsync(Executor executor) {
    Canceller canceller = new Canceller();
    CompletableFuture<QueryResult> result =
        CompletableFuture.supplyAsync(cancelledBy(canceller)::fetch, executor);
    var unused = result.whenComplete((rows, failure) -> canceller.cancel());
    return result;
  }

  /**
   * Runs it up to its first rows, and fetches the rest as they are read, in bounded memory. The
   * caller closes the stream.
   */
  public RowStream stream() {
    return statements.stream(invocation, settings);
  }

  /** The columns that a run would have. It reads mappings, and fetches no rows. */
  public List<Column> columns() {
    return statements.fetch(invocation.withoutRows(), settings).columns();
  }

  /** The plan and the requests that a run would start with. It fetches no rows. */
  public Explain explain() {
    return statements.fetch(invocation.explained(), settings).explain();
  }

  /** How the relation was written, without the values of parameters. */
  @Override
  public String toString() {
    return invocation.text();
  }

  private Relation with(RunSettings changed) {
    return new Relation(statements, changed, invocation);
  }
}
