package io.flatql.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.rest_client.RestClientTransport;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpHost;
import org.apache.http.message.BasicHeader;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.ResponseException;
import org.elasticsearch.client.RestClient;
import org.elasticsearch.client.RestClientBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A running Elasticsearch cluster. It is the first of these that can be had:
 *
 * <ol>
 *   <li>the test cluster at the system property {@code flatql.test.url}, whose indices tests will
 *       replace and delete;
 *   <li>Elastic's image, where Docker is running and {@code flatql.test.docker} is not {@code
 *       false};
 *   <li>a process on a free loopback port, assembled once from Elastic's Maven artifacts into the
 *       folder {@code flatql.test.cache}. It needs {@code mvn}, and Linux or macOS.
 * </ol>
 *
 * <p>A cluster with two nodes, with security or of another version is always of the last kind.
 * Whatever is started here stops when the JVM ends. Instances are thread-safe.
 *
 * <pre>{@code
 * TestCluster cluster = TestCluster.shared();
 * cluster.load("users", List.of(Map.of("name", "Ada")));
 * QueryResult result = FlatQL.connect(cluster.client()).query("SELECT name FROM users");
 * }</pre>
 */
public final class TestCluster implements TestElasticsearch, AutoCloseable {
  private static final int MOST_RECOUNTS = 20;
  private static final Duration RECOUNT_PAUSE = Duration.ofMillis(100);

  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final int SOCKET_TIMEOUT_MILLIS = 300_000;
  private static @Nullable TestCluster shared;

  private final Deployment deployment;
  private final List<RestClient> pools = new CopyOnWriteArrayList<>();
  private final RestClient administrator;
  private final ElasticsearchClient client;

  private TestCluster(Deployment deployment) {
    this.deployment = deployment;
    this.administrator = connect(deployment.urls(), deployment.credentials());
    this.client = clientOver(administrator);
  }

  /** The one-node cluster that all tests in this JVM share, started on first use. */
  public static synchronized TestCluster shared() {
    if (shared == null) {
      shared = builder().start();
    }
    return shared;
  }

  /** Describes a cluster of the caller's own. */
  public static Builder builder() {
    return new Builder();
  }

  /** The address of the first node, without credentials. */
  public URI url() {
    return deployment.urls().get(0);
  }

  /** The {@code user:password} of the administrator, if the cluster has security. */
  public Optional<String> credentials() {
    return deployment.credentials();
  }

  /** The PEM file of the certificate to trust, if the cluster was started with security. */
  public Optional<Path> certificate() {
    return deployment.certificate().map(Certificate::pemFile);
  }

  @Override
  public ElasticsearchClient client() {
    return client;
  }

  /** A client with a connection pool of its own. It is closed with the cluster. */
  public ElasticsearchClient newClient() {
    return clientOver(connect(deployment.urls(), deployment.credentials()));
  }

  /** A client that reaches the cluster at another address, such as that of a proxy. */
  public ElasticsearchClient newClient(URI address) {
    return clientOver(connect(List.of(address), deployment.credentials()));
  }

  /** A client that presents the given credentials, right or wrong. */
  public ElasticsearchClient newClient(String user, String password) {
    return clientOver(connect(deployment.urls(), Optional.of(user + ":" + password)));
  }

  /** A client of a user that was declared with {@link Builder#user}. */
  public ElasticsearchClient newClientAs(String user) {
    String administrators =
        credentials().orElseThrow(() -> new IllegalStateException("This cluster has no security"));
    return newClient(user, administrators.substring(administrators.indexOf(':') + 1));
  }

  @Override
  public JsonNode request(String method, String path, String body) {
    Request request = new Request(method, path);
    if (!body.isEmpty()) {
      request.setJsonEntity(body);
    }
    try {
      HttpEntity reply = administrator.performRequest(request).getEntity();
      return reply == null ? MAPPER.missingNode() : MAPPER.readTree(reply.getContent());
    } catch (ResponseException e) {
      throw new IllegalStateException(e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException("No reply from Elasticsearch at " + url(), e);
    }
  }

  /** Kills the second node of two without warning. The first is the master, and carries on. */
  public void killSecondNode() {
    deployment.killSecondNode();
  }

  /** A node frees a search's contexts just after it replies, so this waits for a steady count. */
  @Override
  public long openSearchContexts() {
    long before = 0;
    long now = TestElasticsearch.super.openSearchContexts();
    for (int i = 0; i < MOST_RECOUNTS && now != before; i++) {
      LockSupport.parkNanos(RECOUNT_PAUSE.toNanos());
      before = now;
      now = TestElasticsearch.super.openSearchContexts();
    }
    return now;
  }

  /** Closes the clients and stops what was started. The shared cluster ignores this. */
  @Override
  public void close() {
    if (isShared()) {
      return;
    }
    try (deployment) {
      for (RestClient pool : pools) {
        pool.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isShared() {
    synchronized (TestCluster.class) {
      return this == shared;
    }
  }

  private RestClient connect(List<URI> urls, Optional<String> credentials) {
    RestClientBuilder builder =
        RestClient.builder(
                urls.stream().map(url -> HttpHost.create(url.toString())).toArray(HttpHost[]::new))
            .setRequestConfigCallback(config -> config.setSocketTimeout(SOCKET_TIMEOUT_MILLIS))
            .setHttpClientConfigCallback(
                http -> {
                  deployment.certificate().map(Certificate::trust).ifPresent(http::setSSLContext);
                  return http.setThreadFactory(TestCluster::daemon);
                });
    credentials.ifPresent(pair -> builder.setDefaultHeaders(new Header[] {authorization(pair)}));
    RestClient pool = builder.build();
    pools.add(pool);
    return pool;
  }

  private static Header authorization(String credentials) {
    String encoded = Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    return new BasicHeader("Authorization", "Basic " + encoded);
  }

  /** The shared cluster is never closed, and must not keep the JVM alive. */
  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "flatql-testkit-client");
    thread.setDaemon(true);
    return thread;
  }

  private static ElasticsearchClient clientOver(RestClient pool) {
    return new ElasticsearchClient(new RestClientTransport(pool, new JacksonJsonpMapper()));
  }

  /**
   * The options of a cluster. By default: one node of 8.19 with a heap of 1 GB, and no security.
   */
  public static final class Builder {
    private Version version = Version.V8_19;
    private int heapMegabytes = Integer.getInteger("flatql.test.heapMegabytes", 1024);
    private int nodes = 1;
    private boolean secure;
    private final List<FileRealm.User> users = new ArrayList<>();

    private Builder() {}

    /** Sets the version. */
    public Builder version(Version version) {
      this.version = version;
      return this;
    }

    /** Sets the heap of each node. */
    public Builder heapMegabytes(int heapMegabytes) {
      this.heapMegabytes = heapMegabytes;
      return this;
    }

    /** Adds a second node that holds data, for {@link TestCluster#killSecondNode()}. */
    public Builder twoNodes() {
      this.nodes = 2;
      return this;
    }

    /** Turns on authentication and TLS. */
    public Builder secure() {
      this.secure = true;
      return this;
    }

    /**
     * Turns on security, and adds a user for {@link TestCluster#newClientAs} who has only the given
     * privileges, on the indices of one pattern.
     */
    public Builder user(String name, String indexPattern, String... privileges) {
      users.add(new FileRealm.User(name, indexPattern, List.of(privileges)));
      return secure();
    }

    /** Starts the cluster and waits until it answers. The caller closes it. */
    public TestCluster start() {
      TestCluster cluster = new TestCluster(deploy());
      try {
        cluster.deployment.awaitReady(() -> cluster.request("GET", healthPath()));
        return cluster;
      } catch (RuntimeException e) {
        cluster.close();
        throw e;
      }
    }

    private String healthPath() {
      return "/_cluster/health?wait_for_status=yellow&timeout=2s&wait_for_nodes=ge(" + nodes + ")";
    }

    private Deployment deploy() {
      if (version == Version.V8_19 && nodes == 1 && !secure) {
        String url = System.getProperty("flatql.test.url", "");
        if (!url.isBlank()) {
          return new ExistingDeployment(URI.create(url.strip()));
        }
        Optional<Deployment> container = DockerDeployment.tryToStart(version, heapMegabytes);
        if (container.isPresent()) {
          return container.get();
        }
      }
      return LocalDeployment.start(
          version, heapMegabytes, nodes, secure ? FileRealm.of(users) : null);
    }
  }
}
