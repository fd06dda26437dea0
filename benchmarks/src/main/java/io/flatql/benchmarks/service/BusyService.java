package io.flatql.benchmarks.service;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.rest_client.RestClientTransport;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.measure.Markdown;
import io.flatql.benchmarks.measure.Options;
import io.flatql.benchmarks.service.Callers.Figures;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.http.HttpHost;
import org.elasticsearch.client.RestClient;

/**
 * Calls each {@link Endpoint} from many threads, through a proxy that delays every reply, as a
 * statement and as searches by hand. It then does so again while reports run on the same client.
 * The options, with their defaults:
 *
 * <pre>
 * mvn -q -DskipTests compile -Dbenchmark="service.BusyService callers=32,256 latency=50 warmup=60 seconds=4 reports=8"
 * </pre>
 */
public final class BusyService {
  private static final int ORDERS = 100_000;
  private static final int CUSTOMERS = 20_000;
  private static final int PRODUCTS = 5_000;
  private static final int CONNECTIONS = 1_024;

  /** Many more would leave the JIT compiler no processor. */
  private static final int WARMING_CALLERS = 96;

  /** No part of it can be pushed, so it reads every order. */
  private static final String REPORT =
      "SELECT max(md5(note || id || customer || product)) FROM service_orders";

  private final ElasticsearchClient client;
  private final FlatQL flatql;
  private final Duration time;

  private record Pair(Figures byHand, Figures byStatement) {}

  private BusyService(ElasticsearchClient client, Duration time) {
    this.client = client;
    this.flatql = FlatQL.connect(client);
    this.time = time;
  }

  /** Prints the figures, and throws if a statement and its searches differ in their answer. */
  public static void main(String[] arguments) throws Exception {
    Options options = new Options(arguments, "callers", "latency", "warmup", "seconds", "reports");
    List<Integer> callers =
        Stream.of(options.text("callers", "32,256").split(",")).map(Integer::valueOf).toList();
    long latency = Duration.ofMillis(options.number("latency", 50)).toNanos();
    load(TestCluster.shared());
    try (FaultProxy proxy = FaultProxy.to(TestCluster.shared().url());
        ElasticsearchClient client = clientOf(proxy)) {
      BusyService service =
          new BusyService(client, Duration.ofSeconds(options.number("seconds", 4)));
      service.checkAnswers();
      proxy.alterReplies(
          reply -> {
            LockSupport.parkNanos(latency);
            return reply;
          });
      service.warmUp(Duration.ofSeconds(options.number("warmup", 60)));
      Map<Endpoint, Pair> quiet = service.compareThroughput(callers);
      service.compareBesideReports(callers.get(0), options.number("reports", 8), quiet);
    }
  }

  private void checkAnswers() throws IOException {
    for (Endpoint endpoint : Endpoint.values()) {
      List<String> expected = endpoint.byHand(client, 7);
      if (expected.isEmpty() || !expected.equals(endpoint.byStatement(flatql, 7))) {
        throw new IllegalStateException("The answers to the " + endpoint.title() + " differ");
      }
    }
  }

  private void warmUp(Duration warmUp) throws Exception {
    Callers.measure(
        WARMING_CALLERS,
        warmUp,
        () -> {
          for (Endpoint endpoint : Endpoint.values()) {
            endpoint.byHand(client, key());
            endpoint.byStatement(flatql, key());
          }
          return true;
        });
  }

  /** Returns the figures of the first number of callers. */
  private Map<Endpoint, Pair> compareThroughput(List<Integer> callers) throws Exception {
    System.out.println(
        Markdown.header(
            List.of("Calls a second", "Callers", "By hand", "FlatQL", "Share", "Requests a call")));
    Map<Endpoint, Pair> first = new HashMap<>();
    for (Endpoint endpoint : Endpoint.values()) {
      for (int count : callers) {
        Pair pair = measure(endpoint, count);
        first.putIfAbsent(endpoint, pair);
        double byHand = pair.byHand().callsPerSecond();
        double byStatement = pair.byStatement().callsPerSecond();
        print(
            endpoint.title(),
            "" + count,
            Markdown.figure(byHand),
            Markdown.figure(byStatement),
            "%.0f%%".formatted(100 * byStatement / byHand),
            "" + endpoint.run(flatql, key()).explain().requestCount());
      }
    }
    return first;
  }

  private void compareBesideReports(int callers, int reports, Map<Endpoint, Pair> quiet)
      throws Exception {
    System.out.println();
    System.out.println(
        Markdown.header(
            List.of(
                "Median ms of %d callers, alone and beside %d reports".formatted(callers, reports),
                "By hand",
                "FlatQL")));
    List<CompletableFuture<Void>> running;
    try (FlatQL reporting = FlatQL.connect(client)) {
      running = Stream.generate(() -> reportUntilClosed(reporting)).limit(reports).toList();
      for (Endpoint endpoint : Endpoint.values()) {
        Pair alone = Objects.requireNonNull(quiet.get(endpoint));
        Pair busy = measure(endpoint, callers);
        print(
            endpoint.title(),
            growth(alone.byHand(), busy.byHand()),
            growth(alone.byStatement(), busy.byStatement()));
      }
    }
    running.forEach(CompletableFuture::join);
  }

  private Pair measure(Endpoint endpoint, int callers) throws Exception {
    return new Pair(
        Callers.measure(callers, time, () -> endpoint.byHand(client, key())),
        Callers.measure(callers, time, () -> endpoint.byStatement(flatql, key())));
  }

  private static CompletableFuture<Void> reportUntilClosed(FlatQL reporting) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            while (true) {
              reporting.query(REPORT);
            }
          } catch (FlatQLException ended) {
            if (ended.code() != FlatQLException.Code.CANCELLED) {
              throw ended;
            }
          }
        },
        task -> new Thread(task).start());
  }

  private static String growth(Figures alone, Figures busy) {
    return "%.0f, %.0f (%+.0f%%)"
        .formatted(
            alone.medianMillis(),
            busy.medianMillis(),
            100 * (busy.medianMillis() / alone.medianMillis() - 1));
  }

  private static int key() {
    return ThreadLocalRandom.current().nextInt(Endpoint.KEYS);
  }

  private static void print(String... cells) {
    System.out.println(Markdown.line(List.of(cells)));
  }

  private static ElasticsearchClient clientOf(FaultProxy proxy) {
    RestClient http =
        RestClient.builder(HttpHost.create(proxy.url().toString()))
            .setHttpClientConfigCallback(
                pool -> pool.setMaxConnTotal(CONNECTIONS).setMaxConnPerRoute(CONNECTIONS))
            .build();
    return new ElasticsearchClient(new RestClientTransport(http, new JacksonJsonpMapper()));
  }

  private static void load(TestCluster cluster) {
    load(cluster, "service_customers", CUSTOMERS, id -> Map.of("id", id, "name", "customer " + id));
    load(cluster, "service_products", PRODUCTS, id -> Map.of("id", id, "name", "product " + id));
    load(
        cluster,
        "service_orders",
        ORDERS,
        id ->
            Map.of(
                "id", id,
                "shop", id % Endpoint.KEYS,
                "customer", id % (CUSTOMERS - 1),
                "product", id % (PRODUCTS - 1),
                "note", "order " + id));
  }

  private static void load(
      TestCluster cluster, String index, int count, IntFunction<Map<String, ?>> document) {
    String definition =
        """
        {"mappings": {"dynamic_templates": [
          {"texts": {"match_mapping_type": "string", "mapping": {"type": "keyword"}}}]}}""";
    new DataLoader(cluster)
        .loadOnce(
            index,
            count + " documents",
            () -> {
              cluster.createIndex(index, definition);
              cluster.load(index, IntStream.range(0, count).mapToObj(document).toList());
            });
  }
}
