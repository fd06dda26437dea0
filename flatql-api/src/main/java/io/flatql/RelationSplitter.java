package io.flatql;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.split.SplitScheme;
import io.flatql.engine.split.SplitShare;
import io.flatql.engine.split.Splitter;
import io.flatql.engine.statement.Definitions;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.es.ElasticsearchSource;
import io.flatql.es.table.FrozenTables;
import io.flatql.es.table.IndexSession;
import io.flatql.internal.split.SavedCall;
import io.flatql.internal.split.SavedSplits;
import io.flatql.internal.split.SavedStatement;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.syntax.SqlQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Cuts one relation into splits, and looks after their source. */
final class RelationSplitter {
  private static final int MOST_ATTEMPTS = 3;

  private final Statements statements;
  private final RunSettings settings;
  private final Invocation invocation;
  private final ElasticsearchSource source;

  RelationSplitter(Statements statements, RunSettings settings, Invocation invocation) {
    this.statements = statements;
    this.settings = settings;
    this.invocation = invocation;
    this.source = statements.source();
  }

  Splits cut(SplitScheme division, Duration keepAlive, Instant now) {
    if (!(invocation.statement() instanceof SqlQuery) || statements.readsSplit()) {
      throw new FlatQLException(
          FlatQLException.Code.UNSUPPORTED, "Only a query can be split, and only once");
    }
    List<SavedCall> calls = statements.save(invocation);
    // A statement that a worker could not build again is refused before a snapshot is taken.
    Definitions carried = statements.replay(calls, settings, now).definitions();
    StatementExecution execution = statements.begin(invocation, settings);
    StatementRequest request =
        execution.observe(statements.request(invocation, settings, now).seeing(carried));
    return execution.complete(
        () -> cut(request, calls, division, keepAlive, execution.cancellation()));
  }

  Splits resume(SplitBy by, String encoded) {
    return new Splits(
        this,
        Failures.translate(
            () ->
                SavedSplits.resume(
                    encoded,
                    invocation.text(),
                    statements.save(invocation),
                    by.division(),
                    by.keepAlive())));
  }

  Relation relation(Split split) {
    return statements.relation(split, settings);
  }

  void renew(FrozenTables snapshot) {
    Failures.translate(
        () -> {
          source.renew(snapshot, new Cancellation(settings.guarded().timeout()));
          return snapshot;
        });
  }

  void release(FrozenTables snapshot) {
    source.close(snapshot);
  }

  private Splits cut(
      StatementRequest request,
      List<SavedCall> calls,
      SplitScheme division,
      Duration keepAlive,
      Cancellation cancellation) {
    FrozenTables snapshot =
        freeze(Splitter.rehearsal(request, division, cancellation), keepAlive, cancellation);
    try (SourceSession frozen = source.open(snapshot, request, cancellation)) {
      SavedStatement statement =
          new SavedStatement(
              invocation.text(),
              calls,
              request.now(),
              RunningStatement.columns(RunningStatement.compile(request, frozen)));
      List<SplitShare> shares = shares(request, division, frozen, cancellation);
      return new Splits(
          this,
          new SavedSplits(
              statement, division, keepAlive, new SavedSplits.Contents(snapshot, shares)));
    } catch (RuntimeException | StackOverflowError failure) {
      release(snapshot);
      throw failure;
    }
  }

  /** The searches that size the shares are the first to meet a refusal, and then do without it. */
  private static List<SplitShare> shares(
      StatementRequest request,
      SplitScheme division,
      SourceSession frozen,
      Cancellation cancellation) {
    for (int attempts = 1; ; attempts++) {
      try {
        return Splitter.shares(request, division, frozen, cancellation);
      } catch (ReplanException refused) {
        if (attempts == MOST_ATTEMPTS) {
          throw refused;
        }
      }
    }
  }

  private FrozenTables freeze(
      StatementRequest rehearsal, Duration keepAlive, Cancellation cancellation) {
    IndexSession session = source.open(rehearsal, cancellation);
    try (RunningStatement unused = RunningStatement.whole(rehearsal, session, cancellation)) {
      return session.freeze(keepAlive);
    }
  }
}
