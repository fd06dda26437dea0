package io.flatql;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.internal.values.ParameterValues;
import io.flatql.planner.bind.Parameters;
import io.flatql.planner.parser.SqlParser;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL over the indices that an Elasticsearch client can read.
 *
 * <p>An instance is thread-safe and cheap: all instances on one client share its schema cache and
 * its limit on requests in flight. Every failure is a {@link FlatQLException}.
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

  /**
   * Runs a statement and returns all of its rows.
   *
   * @param parameters one value per {@code ?}; a collection fills {@code IN (?)}
   */
  public QueryResult query(String sql, @Nullable Object... parameters) {
    return sql(sql, parameters).fetch();
  }

  /** Runs a statement with {@code :name} parameters and returns all of its rows. */
  public QueryResult query(String sql, Map<String, ?> parameters) {
    return sql(sql, parameters).fetch();
  }

  /**
   * Starts a statement whose rows are fetched as they are read, in bounded memory. The caller
   * closes the stream.
   *
   * @param parameters one value per {@code ?}; a collection fills {@code IN (?)}
   */
  public RowStream stream(String sql, @Nullable Object... parameters) {
    return sql(sql, parameters).stream();
  }

  /** Starts a statement with {@code :name} parameters. The caller closes the stream. */
  public RowStream stream(String sql, Map<String, ?> parameters) {
    return sql(sql, parameters).stream();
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

  /** Cancels this instance's running statements and refuses new ones. The client stays open. */
  @Override
  public void close() {
    statements.close();
  }

  private Relation parse(String sql, Parameters parameters) {
    Invocation invocation =
        new Invocation(sql, Failures.translate(() -> SqlParser.statement(sql)), parameters);
    return new Relation(statements, statements.settings(), invocation);
  }
}
