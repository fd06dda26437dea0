package io.flatql;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.internal.split.Recipe;
import io.flatql.internal.split.Recipe.Step;
import io.flatql.internal.values.ArrowTables;
import io.flatql.internal.values.JavaFunctions;
import io.flatql.internal.values.ObjectTables;
import io.flatql.internal.values.ParameterValues;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.Identifier;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL over the indices that an Elasticsearch client can read.
 *
 * <p>An instance is thread-safe and cheap: all instances on one client share its schema cache and
 * its limit on parallel reads. Every failure is a {@link FlatQLException}.
 *
 * <pre>{@code
 * FlatQL flatql = FlatQL.connect(client);
 * for (Row row : flatql.query("SELECT name FROM employees WHERE age > ?", 35).rows()) {
 *   System.out.println(row.getString("name"));
 * }
 * }</pre>
 */
public final class FlatQL implements AutoCloseable {
  private final Statements statements;

  FlatQL(Statements statements) {
    this.statements = statements;
  }

  /** An instance with default settings. It does no I/O, and need not be closed. */
  public static FlatQL connect(ElasticsearchClient client) {
    return builder(client).build();
  }

  /** Starts an instance with settings of its own. */
  public static FlatQLBuilder builder(ElasticsearchClient client) {
    return new FlatQLBuilder(client);
  }

  /** The name of a table or a column as SQL, whatever characters it has. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /**
   * Runs a statement and returns all of its rows.
   *
   * @param parameters one value per {@code ?}; a collection fills {@code IN (?)}
   */
  public QueryResult query(String sql, @Nullable Object... parameters) {
    return statements.inTurn(sql, () -> sql(sql, parameters).fetch());
  }

  /** Runs a statement with {@code :name} parameters and returns all of its rows. */
  public QueryResult query(String sql, Map<String, ?> parameters) {
    return statements.inTurn(sql, () -> sql(sql, parameters).fetch());
  }

  /**
   * Starts a statement whose rows are fetched as they are read, in bounded memory. The caller
   * closes the stream.
   *
   * @param parameters one value per {@code ?}; a collection fills {@code IN (?)}
   */
  public RowStream stream(String sql, @Nullable Object... parameters) {
    return statements.inTurn(sql, () -> sql(sql, parameters).stream());
  }

  /** Starts a statement with {@code :name} parameters. The caller closes the stream. */
  public RowStream stream(String sql, Map<String, ?> parameters) {
    return statements.inTurn(sql, () -> sql(sql, parameters).stream());
  }

  /**
   * A statement as a relation, to be given limits of its own, run later or built upon. A syntax
   * error is thrown here.
   *
   * @param parameters one value per {@code ?}; a collection fills {@code IN (?)}
   */
  public Relation sql(String sql, @Nullable Object... parameters) {
    return parse(sql, ParameterValues.positional(parameters));
  }

  /** A statement with {@code :name} parameters as a relation. */
  public Relation sql(String sql, Map<String, ?> parameters) {
    return parse(sql, ParameterValues.named(parameters));
  }

  /**
   * The documents of an index, alias, data stream, pattern or comma list. The name is taken as it
   * is, without quotes, and is the relation's alias until {@link Relation#as} gives another.
   */
  public Relation from(String table) {
    Recipe recipe = Recipe.startingWith(Step.of("from", table));
    return relation(
        Invocation.of("from(" + table + ")", new Chain.From(Identifier.of(table)), recipe));
  }

  /**
   * The rows of a split, which may have been made in another JVM. Steps on the relation see those
   * rows alone, so each split can be sorted or grouped for itself.
   */
  public Relation from(Split split) {
    return statements.relation(split, statements.settings());
  }

  /**
   * A copy of the application's records or maps as a relation with that alias. Components and keys
   * are its columns, spelt as they are, and its rows have no order. In a join, its keys are sent to
   * the cluster like those of any small table.
   *
   * <p>Values are read as parameters are; a collection is a LIST, and a record or map a STRUCT.
   *
   * @param rows not empty; where they may be, use {@link #table(String, Class, Collection)}
   */
  public Relation table(String name, Collection<?> rows) {
    return given(name, () -> ObjectTables.of(name, Object.class, rows));
  }

  /** Like {@link #table(String, Collection)}, for any number of records, none included. */
  public <T extends Record> Relation table(String name, Class<T> type, Collection<T> rows) {
    return given(name, () -> ObjectTables.of(name, type, rows));
  }

  /** A copy of an Arrow batch as a relation. The caller may close the batch at once. */
  public Relation table(String name, VectorSchemaRoot batch) {
    return given(name, () -> ArrowTables.of(name, batch));
  }

  /** A copy of all the batches that a reader has left, as a relation. The caller closes it. */
  public Relation table(String name, ArrowReader batches) {
    return given(name, () -> ArrowTables.of(name, batches));
  }

  /**
   * Lets this instance's statements look rows up with {@code dictGet(name, attribute, key)}, {@code
   * dictGetOrDefault(name, attribute, key, default)} and {@code dictHas(name, key)}.
   *
   * <p>The rows are loaded at their first use, shared by all statements, and kept on the heap. All
   * dictionaries together may take half of the memory budget. A statement sees one version of them
   * throughout, and fails if two rows have one key, or if they are too old and cannot be loaded
   * again.
   *
   * @param name replaces any dictionary of that name
   * @param rows may use the dictionaries that are registered by now
   * @param key the column by which rows are found
   * @param refresh the age at which the rows are too old
   */
  public void registerDictionary(String name, Relation rows, String key, Duration refresh) {
    statements.registerDictionary(name, rows, key, RunSettings.positive("refresh", refresh));
  }

  /**
   * Lets this instance's statements read a relation as a table. Each use is planned as if the
   * relation were written out in its place.
   *
   * <pre>{@code
   * flatql.registerView("orders", flatql.from("orders").where("tenant = ?", tenant));
   * flatql.query("SELECT count(*) FROM orders");
   * }</pre>
   *
   * @param name replaces any view of that name, and hides any table of that name except inside this
   *     view
   * @param rows may read other views, as they are when a statement runs, but not itself through
   *     them
   */
  public void registerView(String name, Relation rows) {
    statements.register(known -> known.withView(name, rows.within(statements)));
  }

  /**
   * Lets this instance's statements call a Java function. Its result must depend on its argument
   * alone, since it is called on any thread and as often or as seldom as the plan needs. A NULL
   * argument gives NULL without a call.
   *
   * <pre>{@code
   * flatql.registerFunction("domain", String.class, String.class, mail -> mail.replaceAll(".*@", ""));
   * flatql.query("SELECT domain(email), count(*) FROM users GROUP BY ALL");
   * }</pre>
   *
   * <p>The classes may be String, Boolean, Integer, Long, Float, Double, BigDecimal (with 10
   * places), Instant, LocalDate and LocalTime.
   *
   * @param name replaces any function that was registered under it; not that of a built-in one
   */
  public <A, R> void registerFunction(
      String name, Class<A> parameter, Class<R> result, Function<A, @Nullable R> function) {
    registerFunction(
        name,
        List.<Class<?>>of(parameter),
        result,
        arguments -> function.apply(JavaFunctions.cast(parameter, arguments.get(0))));
  }

  /**
   * As {@link #registerFunction(String, Class, Class, Function)}, for any number of parameters.
   *
   * <pre>{@code
   * flatql.registerFunction("net", List.of(Double.class, Double.class), Double.class,
   *     values -> (Double) values.get(0) / (1 + (Double) values.get(1)));
   * }</pre>
   */
  public <R> void registerFunction(
      String name,
      List<Class<?>> parameters,
      Class<R> result,
      Function<List<Object>, @Nullable R> function) {
    statements.register(
        known ->
            known.withFunction(JavaFunctions.declare(name, parameters, result, function::apply)));
  }

  /** Cancels this instance's running statements and refuses new ones. The client stays open. */
  @Override
  public void close() {
    statements.close();
    RecordLinkageCache.evict();
  }

  Relation parse(String sql, Arguments arguments) {
    Recipe recipe = Recipe.startingWith(Step.of("sql", sql).with(arguments));
    return relation(
        new Invocation(
            sql, statements.parse(sql, () -> SqlParser.statement(sql)), arguments, recipe));
  }

  private Relation given(String name, Supplier<Table> copy) {
    return relation(
        Invocation.of(
            "table(" + name + ")",
            new Chain.Given(Failures.translate(copy)),
            Recipe.startingWith(Step.of("table", name))));
  }

  private Relation relation(Invocation invocation) {
    return new Relation(statements, statements.settings(), invocation);
  }
}
