package io.flatql.jdbc;

import io.flatql.FlatQL;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Makes statements over one FlatQL instance, and ends those that are open when it closes. */
final class JdbcConnection implements ReadOnlyConnection, WithoutSession, SelfWrapper {
  /** Needs no privilege beyond those of any other statement, and gives no rows. */
  private static final String PROBE = "SHOW TABLES LIKE ''";

  private final FlatQL flatql;
  private final String url;
  private final String user;
  private final Runnable releaseClient;
  private final Set<JdbcStatement> statements = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean autoCommit = true;

  JdbcConnection(FlatQL flatql, String url, String user, Runnable releaseClient) {
    this.flatql = flatql;
    this.url = url;
    this.user = user;
    this.releaseClient = releaseClient;
  }

  FlatQL flatql() throws SQLException {
    requireOpen();
    return flatql;
  }

  void forget(JdbcStatement statement) {
    statements.remove(statement);
  }

  /** Fails unless the cluster answers and accepts the credentials. */
  void probe(int timeoutSeconds) throws SQLException {
    try (Statement statement = createStatement()) {
      statement.setQueryTimeout(timeoutSeconds);
      statement.executeQuery(PROBE).next();
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    return track(new JdbcStatement(this));
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    requireStreaming(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return track(new JdbcPreparedStatement(this, JdbcSql.plain(sql)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    requireStreaming(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    requireOpen();
    return DatabaseDescription.of(this, url, user);
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) {
    return new JdbcArray(JdbcType.named(typeName), Arrays.asList(elements.clone()));
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    return JdbcSql.plain(sql);
  }

  @Override
  public void setAutoCommit(boolean autoCommit) {
    this.autoCommit = autoCommit;
  }

  @Override
  public boolean getAutoCommit() {
    return autoCommit;
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    throw SqlErrors.unsupported("Network time-outs other than the setting socketTimeout");
  }

  @Override
  public int getNetworkTimeout() {
    return 0;
  }

  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    SqlErrors.requireNotNegative("The time-out", timeoutSeconds);
    try {
      probe(timeoutSeconds);
      return true;
    } catch (SQLException unreachable) {
      return false;
    }
  }

  @Override
  public void abort(Executor executor) {
    close();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      statements.forEach(JdbcStatement::close);
      releaseClient.run();
    }
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  /** Gives the {@link FlatQL} instance too, for the fluent API and explain. */
  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type == FlatQL.class ? type.cast(flatql()) : SelfWrapper.super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == FlatQL.class || SelfWrapper.super.isWrapperFor(type);
  }

  private <T extends JdbcStatement> T track(T statement) throws SQLException {
    requireOpen();
    statements.add(statement);
    return statement;
  }

  private void requireOpen() throws SQLException {
    if (isClosed()) {
      throw new SQLNonTransientConnectionException("The connection is closed", "08003");
    }
  }

  private static void requireStreaming(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY) {
      throw SqlErrors.unsupported("Scrollable results");
    }
    if (concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw SqlErrors.readOnly();
    }
  }
}
