package io.flatql.jdbc;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.FlatQL;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connections over a client that the application already has. They cost no I/O to make, so they
 * need no pool, and closing them leaves the client open.
 *
 * <pre>{@code
 * JdbcTemplate template = new JdbcTemplate(new FlatQLDataSource(client));
 * long orders = template.queryForObject("SELECT count(*) FROM orders", Long.class);
 * }</pre>
 */
public final class FlatQLDataSource implements DataSource, SelfWrapper {
  private final FlatQL flatql;

  /** Connections with FlatQL's default settings. */
  public FlatQLDataSource(ElasticsearchClient client) {
    this(FlatQL.connect(client));
  }

  /** Connections with the settings, tables and dictionaries of an instance. */
  public FlatQLDataSource(FlatQL flatql) {
    this.flatql = flatql;
  }

  @Override
  public Connection getConnection() {
    return new JdbcConnection(flatql, JdbcUrl.PREFIX, "", () -> {});
  }

  /** Always fails: the credentials are the client's. */
  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw SqlErrors.unsupported("Credentials other than the client's");
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  /** Has no effect: FlatQL logs through SLF4J. */
  @Override
  public void setLogWriter(PrintWriter writer) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  /** Has no effect: making a connection waits for nothing. */
  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return new FlatQLDriver().getParentLogger();
  }
}
