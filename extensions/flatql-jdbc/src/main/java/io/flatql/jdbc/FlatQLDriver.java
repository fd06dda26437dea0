package io.flatql.jdbc;

import io.flatql.connect.ConnectionSettings;
import io.flatql.connect.Setting;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:flatql://host:port}. {@link DriverManager} finds it on the class path.
 * Each {@link Setting} can be a property, or a parameter of the URL.
 *
 * <pre>{@code
 * Connection connection =
 *     DriverManager.getConnection("jdbc:flatql://es.example.com:9200?ssl=true", "reader", password);
 * }</pre>
 */
public final class FlatQLDriver implements Driver {
  static final int MAJOR_VERSION = 0;
  static final int MINOR_VERSION = 1;
  static final String VERSION = MAJOR_VERSION + "." + MINOR_VERSION;

  private static final SharedClients CLIENTS = new SharedClients();

  static {
    try {
      DriverManager.registerDriver(new FlatQLDriver());
    } catch (SQLException refused) {
      throw new IllegalStateException(refused);
    }
  }

  /** Connects and sends one request, so that a wrong address or password fails here. */
  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    ConnectionSettings settings =
        JdbcUrl.settings(url, Objects.requireNonNullElseGet(properties, Properties::new));
    JdbcConnection connection =
        new JdbcConnection(
            SqlErrors.translate(() -> CLIENTS.acquire(settings)),
            JdbcUrl.withoutSettings(settings),
            settings.get(Setting.USER).orElse(""),
            () -> CLIENTS.release(settings));
    try {
      connection.probe(Math.max(0, DriverManager.getLoginTimeout()));
      return connection;
    } catch (SQLException unreachable) {
      connection.close();
      throw unreachable;
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return JdbcUrl.isOurs(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return Stream.of(Setting.values())
        .map(FlatQLDriver::describe)
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return MAJOR_VERSION;
  }

  @Override
  public int getMinorVersion() {
    return MINOR_VERSION;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("Loggers of java.util.logging");
  }

  private static DriverPropertyInfo describe(Setting setting) {
    DriverPropertyInfo property = new DriverPropertyInfo(setting.key(), null);
    property.description = setting.description();
    return property;
  }
}
