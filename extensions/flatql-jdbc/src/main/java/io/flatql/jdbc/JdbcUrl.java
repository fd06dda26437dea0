package io.flatql.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.connect.ConnectionSettings;
import io.flatql.connect.Setting;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** Reads {@code jdbc:flatql:[http[s]:]//host:port[?name=value&...]}. */
final class JdbcUrl {
  static final String PREFIX = "jdbc:flatql:";

  private JdbcUrl() {}

  static boolean isOurs(String url) {
    return url.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /**
   * The settings of a URL and of properties; those of the URL win. Tools add properties of their
   * own, so only in the URL is an unknown name an error.
   */
  static ConnectionSettings settings(String url, Properties properties) throws SQLException {
    Map<Setting, String> values = new EnumMap<>(Setting.class);
    // The first pass sees defaults, and the second the numbers and booleans that pools put in.
    Map<Object, Object> given = new HashMap<>();
    properties.stringPropertyNames().forEach(name -> given.put(name, properties.getProperty(name)));
    given.putAll(properties);
    given.forEach(
        (name, value) ->
            Setting.named(name.toString())
                .ifPresent(setting -> values.put(setting, value.toString())));
    String[] parts = url.strip().substring(PREFIX.length()).split("\\?", 2);
    if (parts.length > 1) {
      readParameters(parts[1], values);
    }
    return SqlErrors.translate(
        () -> new ConnectionSettings(parts[0].replaceFirst("^//", ""), values));
  }

  static String withoutSettings(ConnectionSettings settings) {
    return PREFIX + (settings.url().contains("://") ? "" : "//") + settings.url();
  }

  /** No message quotes a parameter: it may be the rest of a password that holds an ampersand. */
  private static void readParameters(String query, Map<Setting, String> values)
      throws SQLException {
    String[] parameters = query.isEmpty() ? new String[0] : query.split("&");
    for (int i = 0; i < parameters.length; i++) {
      String[] pair = parameters[i].split("=", 2);
      Optional<Setting> setting = Setting.named(pair[0]);
      if (setting.isEmpty() || pair.length < 2) {
        throw invalid(
            "Parameter %d of the URL must be name=value, with one of the names %s"
                .formatted(i + 1, Setting.keys()));
      }
      try {
        // Keys in Base64 hold plus signs, which are no spaces.
        values.put(setting.get(), URLDecoder.decode(pair[1].replace("+", "%2B"), UTF_8));
      } catch (IllegalArgumentException malformed) {
        throw invalid("In the URL, write a % in the value of " + setting.get().key() + " as %25");
      }
    }
  }

  private static SQLException invalid(String message) {
    return new SQLNonTransientConnectionException(message, "08001");
  }
}
