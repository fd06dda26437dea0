package io.flatql;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.engine.context.Cancellation;
import io.flatql.engine.context.ExecutionOptions;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.internal.dictionary.Dictionaries;
import io.flatql.internal.dictionary.RefreshedDictionary;
import io.flatql.planner.bind.Parameters;
import io.flatql.planner.syntax.SqlStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Starts the statements of one instance, and cancels them when it closes. */
final class Statements {
  private final ElasticsearchClient client;
  private final Function<Cancellation, SourceSession> source;
  private final ExecutionOptions options;
  private final Canceller closing = new Canceller();
  private final RunSettings settings;
  private volatile Dictionaries dictionaries = Dictionaries.NONE;

  Statements(
      ElasticsearchClient client,
      Function<Cancellation, SourceSession> source,
      ExecutionOptions options,
      RunSettings settings) {
    this.client = client;
    this.source = source;
    this.options = options;
    this.settings = settings.with(closing);
  }

  /** The instance's settings, from which those of each statement start. */
  RunSettings settings() {
    return settings;
  }

  boolean readsTheSameCluster(Statements other) {
    return client == other.client;
  }

  synchronized void registerDictionary(String name, Relation rows, String key, Duration interval) {
    DictionaryLoader loader = new DictionaryLoader(name, rows, key, dictionaries);
    dictionaries =
        dictionaries.with(
            name,
            new RefreshedDictionary(
                name, loader, interval, Background.THREAD_PER_TASK, System::nanoTime));
  }

  QueryResult fetch(Invocation invocation, RunSettings chosen) {
    return fetch(invocation, chosen, dictionaries);
  }

  QueryResult fetch(Invocation invocation, RunSettings chosen, Dictionaries visible) {
    try (RowStream rows = start(invocation, chosen.guarded(), visible, true)) {
      return rows.toResult();
    }
  }

  RowStream stream(Invocation invocation, RunSettings chosen) {
    return start(invocation, chosen, dictionaries, false);
  }

  void close() {
    closing.cancel();
  }

  private RowStream start(
      Invocation invocation, RunSettings chosen, Dictionaries visible, boolean whole) {
    if (closing.isCancelled()) {
      throw new FlatQLException(FlatQLException.Code.CANCELLED, "This FlatQL instance is closed");
    }
    Run run = new Run(invocation.text(), chosen);
    long fetchLimit = Objects.requireNonNullElse(chosen.fetchLimit(), Long.MAX_VALUE);
    StatementRequest request =
        new StatementRequest(
            invocation.statement(),
            Parameters.of(invocation.arguments()),
            Instant.now(),
            options.withFetchLimit(fetchLimit),
            invocation.statement() instanceof SqlStatement.Explain explain && !explain.analyze(),
            run::observe,
            UnaryOperator.identity());
    return new RowStream(run.attempt(() -> open(request, visible, whole, run.cancellation())), run);
  }

  private BatchCursor open(
      StatementRequest request, Dictionaries visible, boolean whole, Cancellation cancellation) {
    SourceSession session = visible.beside(source.apply(cancellation), cancellation);
    if (request.statement() instanceof SqlStatement.Explain) {
      return BatchCursor.explaining(RunningStatement.stream(request, session, cancellation));
    }
    return BatchCursor.of(
        whole
            ? RunningStatement.whole(request, session, cancellation)
            : RunningStatement.stream(request, session, cancellation));
  }
}
