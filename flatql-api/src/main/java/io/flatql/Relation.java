package io.flatql;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import io.flatql.es.telemetry.TraceContext;
import io.flatql.internal.dictionary.Dictionaries;
import io.flatql.internal.split.Recipe;
import io.flatql.internal.split.Recipe.Step;
import io.flatql.internal.values.ParameterValues;
import io.flatql.planner.collect.Items;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a statement describes. A relation is immutable and thread-safe, and can be run any
 * number of times; nothing is sent until it is.
 *
 * <p>Each step gives a new relation, and works on the rows and columns of the step before. Its text
 * is SQL, whose syntax errors are thrown at once and whose names are resolved by a run. An order,
 * once given, lasts through every later step except grouping and union.
 *
 * <p>Limits, listeners and cancellers are those of the relation on which a step is called, not of
 * the one passed to it.
 *
 * <pre>{@code
 * QueryResult eldest = flatql.from("employees")
 *     .where("company = ?", "UK")
 *     .orderBy("age DESC")
 *     .select("name", "age")
 *     .limit(10)
 *     .fetch();
 * }</pre>
 */
public final class Relation {
  private static final int LONGEST_TEXT = 4_000;

  private final Statements statements;
  private final RunSettings settings;
  private final Invocation invocation;

  Relation(Statements statements, RunSettings settings, Invocation invocation) {
    this.statements = statements;
    this.settings = settings;
    this.invocation = invocation;
  }

  /** Puts all the columns under one alias, in place of the aliases that they had. */
  public Relation as(String alias) {
    return then(Step.of("as", alias), input -> new Chain.As(input, alias));
  }

  /**
   * Keeps the rows that meet a SQL condition.
   *
   * @param parameters one value per {@code ?}; a collection fills {@code IN (?)}
   */
  public Relation where(String condition, @Nullable Object... parameters) {
    return filter(condition, ParameterValues.positional(parameters));
  }

  /** Keeps the rows that meet a SQL condition with {@code :name} parameters. */
  public Relation where(String condition, Map<String, ?> parameters) {
    return filter(condition, ParameterValues.named(parameters));
  }

  /**
   * Keeps the documents that match a query of the client's, such as a geo or fuzzy one, and gives
   * them its {@code _score}. The rows must come from one table, and not have been grouped.
   */
  public Relation where(Query query) {
    return then(
        Step.of("search"),
        "where(" + query._kind().jsonValue() + " query)",
        input -> new Chain.Search(input, query));
  }

  /**
   * Computes the columns of the result, such as {@code o.*} or {@code len(staff) AS headcount}. If
   * the input has only one alias, they keep it.
   */
  public Relation select(String... items) {
    return select(items, Arguments.NONE);
  }

  /**
   * As {@link #select(String...)}, with {@code :name} parameters: {@code select("id, price * :rate
   * AS gross", Map.of("rate", 1.19))}.
   */
  public Relation select(String items, Map<String, ?> parameters) {
    return select(new String[] {items}, ParameterValues.named(parameters));
  }

  /**
   * Joins another relation to this one, which is the left side. Both keep their aliases.
   *
   * <p>If this relation is ordered, so is the result. If the other is, its rows follow one another
   * in that order within each left row. Right rows without a match come last.
   */
  public Relation join(Relation right, Join join) {
    return then(
        join.step().with(right.recipe()),
        "join(" + right + ", " + join + ")",
        input -> join.of(input, chainOf(right)));
  }

  /**
   * Makes one row of all those with the same keys. A {@link #select} straight after it, or else
   * straight before it, computes their aggregates; a {@link #where} after that is SQL's HAVING.
   */
  public Relation groupBy(String... keys) {
    return groupBy(keys, Arguments.NONE);
  }

  /**
   * As {@link #groupBy(String...)}, with {@code :name} parameters: {@code groupBy("date(placed AT
   * TIME ZONE :zone)", Map.of("zone", zone))}.
   */
  public Relation groupBy(String keys, Map<String, ?> parameters) {
    return groupBy(new String[] {keys}, ParameterValues.named(parameters));
  }

  /**
   * Orders the rows by keys such as {@code rating DESC NULLS FIRST}. Ties keep any earlier order.
   * Straight after {@link #select} it can, as in SQL, also name that step's input.
   */
  public Relation orderBy(String... keys) {
    return orderBy(keys, Arguments.NONE);
  }

  /**
   * As {@link #orderBy(String...)}, with {@code :name} parameters: {@code orderBy("abs(price -
   * :wanted), id", Map.of("wanted", 20))}.
   */
  public Relation orderBy(String keys, Map<String, ?> parameters) {
    return orderBy(new String[] {keys}, ParameterValues.named(parameters));
  }

  /** Keeps at most that many rows: the first, if they are ordered. */
  public Relation limit(long count) {
    return then(Step.of("limit", Long.toString(count)), input -> Steps.limit(input, count, 0));
  }

  /** Skips {@code offset} rows, and keeps at most {@code count}. */
  public Relation limit(long count, long offset) {
    return then(
        Step.of("limit", Long.toString(count), Long.toString(offset)),
        input -> Steps.limit(input, count, offset));
  }

  /** Keeps one of each set of equal rows: the first, if they are ordered. */
  public Relation distinct() {
    return then(Step.of("distinct"), Steps::distinct);
  }

  /** The distinct rows of both relations, in no order. Columns are paired by position. */
  public Relation union(Relation other) {
    return then(
        Step.of("union").with(other.recipe()),
        "union(" + other + ")",
        input -> Steps.union(input, chainOf(other), false));
  }

  /** All the rows of both relations, in no order. Columns are paired by position. */
  public Relation unionAll(Relation other) {
    return then(
        Step.of("unionAll").with(other.recipe()),
        "unionAll(" + other + ")",
        input -> Steps.union(input, chainOf(other), true));
  }

  /**
   * Lets the SQL and the steps written so far use another relation as a table of that name, as
   * {@code WITH} does. Unlike other steps, it can also follow EXPLAIN, DESCRIBE and SHOW.
   */
  public Relation with(String name, Relation table) {
    Function<Chain, SqlQuery> seeingTable =
        input -> SqlQuery.of(new Chain.With(input, Identifier.of(name), chainOf(table)));
    SqlStatement statement = Failures.translate(() -> invocation.withTable(name, seeingTable));
    String text = abridged(this + ".with(" + name + ", " + table + ")");
    Recipe steps = recipe().then(Step.of("with", name).with(table.recipe()));
    return new Relation(
        statements, settings, new Invocation(text, statement, Arguments.NONE, steps));
  }

  /**
   * Sets the name under which listeners hear of its runs, such as {@code named("orders.page")}. By
   * default that is its text, with {@code ?} for each value.
   */
  public Relation named(String name) {
    return under(settings.withName(name));
  }

  /** Replaces the instance's time-out. Past it, a run fails with {@code TIMEOUT}. */
  public Relation timeout(Duration limit) {
    return under(settings.withTimeout(limit));
  }

  /**
   * Replaces the instance's limit on rows fetched from the cluster. Past it, a run fails with
   * {@code LIMIT_EXCEEDED}; rows are never cut.
   */
  public Relation fetchLimit(long rows) {
    return under(settings.withFetchLimit(rows));
  }

  /** Adds a listener to those of the instance. */
  public Relation listener(StatementListener listener) {
    return under(settings.with(listener));
  }

  /** Lets a canceller end this relation's runs. */
  public Relation cancelledBy(Canceller canceller) {
    return under(settings.with(canceller));
  }

  /** Runs it, and returns all of its rows. They must fit the memory budget. */
  public QueryResult fetch() {
    return statements.fetch(invocation, settings);
  }

  /**
   * Runs it for one page of its rows, and counts all of them. For each facet it also counts the
   * rows that have each value. All the parts see the same documents.
   *
   * <pre>{@code
   * Page page = flatql.from("products").where("MATCH(title, ?)", text).orderBy("_score DESC")
   *     .page(1, 20, "brand", "price // 50 * 50 AS band");
   * }</pre>
   *
   * @param number the page, from 1. One past the end has no rows, but has the total and the facets
   * @param facets expressions over the relation's columns, each with an optional name. A LIST is
   *     counted by its elements
   */
  public Page page(long number, int size, String... facets) {
    Chain.Page step =
        Failures.translate(() -> Steps.page(invocation.chain(), number, size, facets));
    String written =
        "page(" + String.join(", ", Items.concat(List.of("?", "?"), List.of(facets))) + ")";
    return new Page(then(Step.of("page"), written, input -> step).fetch(), step.facets().size());
  }

  /** Runs {@link #fetch} on a thread of its own. Cancelling the future cancels the statement. */
  public CompletableFuture<QueryResult> fetchAsync() {
    return fetchAsync(BackgroundExecutor.THREAD_PER_TASK);
  }

  /**
   * Runs {@link #fetch} on an executor, one of whose threads it blocks. Cancelling the future, or
   * completing it as {@code orTimeout} does, cancels the statement; cancelling a future derived
   * from it does not. The statement runs in the caller's OpenTelemetry context.
   */
  public CompletableFuture<QueryResult> fetchAsync(Executor executor) {
    Canceller canceller = new Canceller();
    CompletableFuture<QueryResult> result =
        CompletableFuture.supplyAsync(cancelledBy(canceller)::fetch, TraceContext.keptOn(executor));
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

  /**
   * Cuts it into parts that can run anywhere, on a snapshot of its tables that is taken now. The
   * caller closes them.
   *
   * @throws FlatQLException with {@code NOT_SPLITTABLE} and the reason, if the splits' rows would
   *     not be the statement's
   */
  public Splits splits(SplitBy by) {
    return new RelationSplitter(statements, settings, invocation)
        .cut(by.division(), by.keepAlive(), Instant.now());
  }

  /**
   * Takes over the set that {@link Splits#encode} wrote, as after a restart. It sends nothing, so
   * the set may have expired.
   *
   * @throws FlatQLException with {@code INVALID_PARAMETER}, unless they are splits of this
   *     statement, with these parameters, cut in this way
   */
  public Splits resumeSplits(SplitBy by, String encoded) {
    return new RelationSplitter(statements, settings, invocation).resume(by, encoded);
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

  QueryResult fetchSeeing(Dictionaries visible) {
    return statements.fetch(invocation, settings, visible);
  }

  Invocation invocation() {
    return invocation;
  }

  Relation select(String[] items, Arguments arguments) {
    return then(
        Step.of("select", items).with(arguments), input -> Steps.select(input, items, arguments));
  }

  Relation groupBy(String[] keys, Arguments arguments) {
    return then(
        Step.of("groupBy", keys).with(arguments), input -> Steps.groupBy(input, keys, arguments));
  }

  Relation orderBy(String[] keys, Arguments arguments) {
    return then(
        Step.of("orderBy", keys).with(arguments), input -> Steps.orderBy(input, keys, arguments));
  }

  Relation filter(String condition, Arguments arguments) {
    return then(
        Step.of("where", condition).with(arguments),
        input -> new Chain.Where(input, SqlParser.expression(condition), arguments));
  }

  private Recipe recipe() {
    return invocation.recipe();
  }

  private Relation then(Step call, UnaryOperator<Chain> step) {
    return then(call, call.method() + "(" + String.join(", ", call.texts()) + ")", step);
  }

  private Relation then(Step call, String written, UnaryOperator<Chain> step) {
    Chain chain = statements.parse(written, () -> step.apply(invocation.chain()));
    return new Relation(
        statements,
        settings,
        Invocation.of(abridged(this + "." + written), chain, recipe().then(call)));
  }

  /** A relation that is joined to itself again and again would double its text each time. */
  private static String abridged(String text) {
    return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT) + " ...";
  }

  private Chain chainOf(Relation other) {
    return other.within(statements).chain();
  }

  /** The statement, to be run as a part of another instance's. */
  Invocation within(Statements instance) {
    if (!instance.readsTheSameCluster(statements)) {
      throw new FlatQLException(
          FlatQLException.Code.UNSUPPORTED,
          "Relations of different clients, or a split and another relation, cannot be combined");
    }
    return invocation;
  }

  private Relation under(RunSettings changed) {
    return new Relation(statements, changed, invocation);
  }
}
