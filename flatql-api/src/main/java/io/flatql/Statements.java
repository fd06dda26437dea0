package io.flatql;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.statement.RunningStatement;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.es.ElasticsearchSource;
import io.flatql.es.table.FrozenTables;
import io.flatql.internal.dictionary.Dictionaries;
import io.flatql.internal.dictionary.RefreshedDictionary;
import io.flatql.internal.split.Recipe;
import io.flatql.internal.split.SavedCall;
import io.flatql.internal.split.SavedStatement;
import io.flatql.internal.values.ClientMapper;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.collect.Items;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.SqlStatement;
import io.flatql.planner.type.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Starts the statements of one instance, and cancels them when it closes. */
final class Statements {
  private final ElasticsearchClient client;
  private final ElasticsearchSource source;
  private final ExecutionOptions options;
  private final Canceller closing = new Canceller();
  private final RunSettings settings;
  private final @Nullable FrozenTables frozen;
  private final Map<String, DictionaryLoader> loaders =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private volatile Registrations registrations = Registrations.NONE;
  private volatile Dictionaries dictionaries = Dictionaries.NONE;

  Statements(
      ElasticsearchClient client,
      ElasticsearchSource source,
      ExecutionOptions options,
      RunSettings settings) {
    this.client = client;
    this.source = source;
    this.options = options;
    this.settings = settings.with(closing);
    this.frozen = null;
  }

  /** The statements of an instance that read one split. */
  private Statements(Statements instance, FrozenTables frozen) {
    this.client = instance.client;
    this.source = instance.source;
    this.options = instance.options;
    this.settings = instance.settings;
    this.frozen = frozen;
    this.registrations = instance.registrations.withoutViews();
  }

  boolean readsSplit() {
    return frozen != null;
  }

  ElasticsearchSource source() {
    return source;
  }

  /** A relation that starts from the plan of a split's statement, narrowed to its share. */
  Relation relation(Split split, RunSettings chosen) {
    SavedStatement statement = split.saved().statement();
    StatementRequest request =
        replay(statement.calls(), chosen, statement.now())
            .rewrittenBy(split.saved().share()::narrow);
    Chain rows =
        new Chain.Planned(
            session ->
                RunningStatement.compile(request, ((SplitSession) session).frozen()).relation(),
            Items.map(statement.columns(), StructType.Field::name));
    return new Relation(
        new Statements(this, split.saved().tables()),
        chosen,
        Invocation.of(
            split + " of " + statement.text(), rows, Recipe.startingWith(Recipe.Step.of("split"))));
  }

  /** The statement that saved calls build. It sees the views that they define, and no others. */
  StatementRequest replay(List<SavedCall> calls, RunSettings chosen, Instant now) {
    return Failures.translate(
        () -> {
          RelationRebuilder replay = new RelationRebuilder(new FlatQL(this));
          Registrations carried = registrations.withoutViews();
          for (SavedCall call : calls) {
            if (call.method().equals(Registrations.VIEW)) {
              carried = carried.withView(call.text(0), replay.of(call.other()).invocation());
            }
          }
          return request(replay.of(calls).invocation(), chosen, now).seeing(carried.definitions());
        });
  }

  /** The calls from which {@link #replay} builds the statement again. */
  List<SavedCall> save(Invocation invocation) {
    return Failures.translate(() -> registrations.save(invocation));
  }

  synchronized void register(UnaryOperator<Registrations> change) {
    registrations = Failures.translate(() -> change.apply(registrations));
  }

  /** The instance's settings, from which those of each statement start. */
  RunSettings settings() {
    return settings;
  }

  boolean readsTheSameCluster(Statements other) {
    return client == other.client && !readsSplit() && !other.readsSplit();
  }

  synchronized void registerDictionary(String name, Relation rows, String key, Duration interval) {
    DictionaryLoader loader = new DictionaryLoader(name, rows, key, dictionaries, options.memory());
    DictionaryLoader replaced = loaders.put(name, loader);
    if (replaced != null) {
      replaced.release();
    }
    dictionaries =
        dictionaries.with(
            name,
            new RefreshedDictionary(
                name, loader, interval, BackgroundExecutor.THREAD_PER_TASK, System::nanoTime));
  }

  QueryResult fetch(Invocation invocation, RunSettings chosen) {
    return fetch(invocation, chosen, dictionaries);
  }

  QueryResult fetch(Invocation invocation, RunSettings chosen, Dictionaries visible) {
    RunSettings guarded = chosen.guarded();
    StatementExecution execution = begin(invocation, guarded);
    return execution.fetch(() -> start(invocation, guarded, visible, execution, true));
  }

  RowStream stream(Invocation invocation, RunSettings chosen) {
    StatementExecution execution = begin(invocation, chosen);
    return execution.stream(() -> start(invocation, chosen, dictionaries, execution, false));
  }

  synchronized void close() {
    closing.cancel();
    loaders.values().forEach(DictionaryLoader::release);
  }

  StatementExecution begin(Invocation invocation, RunSettings chosen) {
    if (closing.isCancelled()) {
      throw new FlatQLException(FlatQLException.Code.CANCELLED, "This FlatQL instance is closed");
    }
    return new StatementExecution(
        invocation.text(), chosen, new ClientMapper(client._jsonpMapper()), options.memory());
  }

  /** Parses SQL text, or a part of it, within the memory budget. */
  <T> T parse(String text, Supplier<T> parser) {
    Duration timeout = settings.guarded().timeout();
    return Failures.translate(() -> SyntaxMemory.parse(text, options.memory(), timeout, parser));
  }

  /** Parses and starts a statement without letting the trees of long ones pile up. */
  <T> T inTurn(String text, Supplier<T> statement) {
    Duration timeout = Objects.requireNonNull(settings.guarded().timeout());
    return SyntaxMemory.inTurn(text, options.memory(), timeout, statement);
  }

  /** A request that nobody observes. */
  StatementRequest request(Invocation invocation, RunSettings chosen, Instant now) {
    long fetchLimit = Objects.requireNonNullElse(chosen.fetchLimit(), Long.MAX_VALUE);
    return new StatementRequest(
            invocation.statement(),
            Parameters.of(invocation.arguments()),
            now,
            options.withFetchLimit(fetchLimit))
        .seeing(registrations.definitions());
  }

  private RunningStatement start(
      Invocation invocation,
      RunSettings chosen,
      Dictionaries visible,
      StatementExecution execution,
      boolean whole) {
    StatementRequest request = execution.observe(request(invocation, chosen, Instant.now()));
    request.memory().setPlanBytes(SyntaxMemory.bytesOf(invocation.text()));
    Cancellation cancellation = execution.cancellation();
    SourceSession session =
        frozen == null
            ? visible.beside(source.open(request, cancellation), cancellation, request.memory())
            : new SplitSession(source.open(frozen, request, cancellation));
    if (request.statement() instanceof SqlStatement.Explain) {
      return RunningStatement.stream(request, session, cancellation)
          .explained(ran -> new Explain(ran.trace()).toString());
    }
    return whole
        ? RunningStatement.whole(request, session, cancellation)
        : RunningStatement.stream(request, session, cancellation);
  }
}
