package io.flatql.connect;

import static io.flatql.connect.ConnectionSettings.invalid;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.rest_client.RestClientTransport;
import io.flatql.FlatQL;
import io.flatql.FlatQLBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLContext;
import org.apache.http.Header;
import org.apache.http.HttpHeaders;
import org.apache.http.HttpHost;
import org.apache.http.message.BasicHeader;
import org.elasticsearch.client.RestClient;
import org.elasticsearch.client.RestClientBuilder;

/**
 * A client that was built from settings, and FlatQL over it. It is thread-safe.
 *
 * <pre>{@code
 * ConnectionSettings settings =
 *     new ConnectionSettings("https://es.example.com:9200", Map.of(Setting.API_KEY, apiKey));
 * try (ClusterConnection connection = ClusterConnection.open(settings)) {
 *   System.out.println(connection.flatql().query("SHOW TABLES"));
 * }
 * }</pre>
 */
public final class ClusterConnection implements AutoCloseable {
  private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
  private static final int SOCKET_TIMEOUT_SECONDS = 300;

  private final RestClient pool;
  private final FlatQL flatql;

  private ClusterConnection(RestClient pool, ConnectionSettings settings) {
    this.pool = pool;
    try {
      RestClientTransport transport = new RestClientTransport(pool, new JacksonJsonpMapper());
      flatql = configure(FlatQL.builder(new ElasticsearchClient(transport)), settings).build();
    } catch (RuntimeException refused) {
      closePool();
      throw refused;
    }
  }

  /**
   * Builds the client, without sending a request. The caller closes it.
   *
   * @throws FlatQLException if the URL or a setting is unusable
   */
  public static ClusterConnection open(ConnectionSettings settings) {
    return new ClusterConnection(pool(settings), settings);
  }

  /** Runs statements on the cluster until this connection is closed. */
  public FlatQL flatql() {
    return flatql;
  }

  /** Cancels the running statements, and closes the client. */
  @Override
  public void close() {
    try {
      flatql.close();
    } finally {
      closePool();
    }
  }

  private void closePool() {
    try {
      pool.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static RestClient pool(ConnectionSettings settings) {
    Addresses addresses = Addresses.of(settings);
    Optional<SSLContext> trust = Security.trust(settings);
    int socketTimeoutMillis =
        settings.number(Setting.SOCKET_TIMEOUT).orElse(SOCKET_TIMEOUT_SECONDS) * 1000;
    RestClientBuilder builder =
        RestClient.builder(addresses.hosts().toArray(HttpHost[]::new))
            .setDefaultHeaders(
                Security.authorization(settings).stream()
                    .map(value -> new BasicHeader(HttpHeaders.AUTHORIZATION, value))
                    .toArray(Header[]::new))
            .setRequestConfigCallback(
                request ->
                    request
                        .setConnectTimeout(CONNECT_TIMEOUT_MILLIS)
                        .setSocketTimeout(socketTimeoutMillis)
                        .setRedirectsEnabled(false))
            .setHttpClientConfigCallback(
                http -> {
                  trust.ifPresent(http::setSSLContext);
                  return http.setThreadFactory(ClusterConnection::daemon);
                });
    if (!addresses.pathPrefix().equals("/")) {
      builder.setPathPrefix(addresses.pathPrefix());
    }
    return builder.build();
  }

  /** A connection that is never closed must not keep the JVM alive. */
  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "flatql-client");
    thread.setDaemon(true);
    return thread;
  }

  private static FlatQLBuilder configure(FlatQLBuilder builder, ConnectionSettings settings) {
    settings
        .number(Setting.MEMORY_LIMIT)
        .ifPresent(megabytes -> builder.memoryLimit(megabytes.longValue() << 20));
    settings.count(Setting.FETCH_LIMIT).ifPresent(builder::fetchLimit);
    settings.get(Setting.SPILL_FOLDER).map(Path::of).ifPresent(builder::spillFolder);
    settings.flag(Setting.PUSHDOWN).ifPresent(builder::pushdown);
    declareColumns(settings, Setting.LIST_COLUMNS, builder::listColumns);
    declareColumns(settings, Setting.SCALAR_COLUMNS, builder::scalarColumns);
    return builder;
  }

  private static void declareColumns(
      ConnectionSettings settings, Setting setting, BiConsumer<String, String> declaration) {
    for (String pair : settings.get(setting).map(all -> all.split(",")).orElse(new String[0])) {
      String[] names = pair.split(":", 2);
      if (names.length < 2 || names[0].isBlank() || names[1].isBlank()) {
        throw invalid(setting.key() + " must have the form table:column,table:column");
      }
      declaration.accept(names[0].strip(), names[1].strip());
    }
  }
}
