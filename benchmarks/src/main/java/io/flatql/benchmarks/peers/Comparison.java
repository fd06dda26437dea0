package io.flatql.benchmarks.peers;

import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.Shop;
import io.flatql.benchmarks.data.ShopOptions;
import io.flatql.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Loads the data, times every workload through FlatQL and its peers on one node, and checks that
 * their answers agree. The options are listed in docs/benchmarks.md.
 */
public final class Comparison {
  private static final double TPCH_SCALE = 0.1;

  private final Map<String, String> options;
  private final TestCluster cluster;
  private final List<String> disagreements = new ArrayList<>();

  private Comparison(Map<String, String> options, TestCluster cluster) {
    this.options = options;
    this.cluster = cluster;
  }

  /** Takes options as {@code name=value}, and exits with 1 if any answers differ. */
  public static void main(String[] arguments) throws Exception {
    Map<String, String> options =
        Stream.of(arguments)
            .map(argument -> argument.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[pair.length - 1]));
    List<String> disagreements;
    try (TestCluster cluster = TestCluster.shared()) {
      Comparison comparison = new Comparison(options, cluster);
      comparison.run();
      disagreements = comparison.disagreements;
    }
    disagreements.forEach(System.out::println);
    System.exit(disagreements.isEmpty() ? 0 : 1);
  }

  private void run() throws Exception {
    ShopOptions data = shopOptions();
    Fields fields = new Fields(data);
    List<Contender> engines = new ArrayList<>(List.of(Contender.flatql(cluster.client())));
    if (options.containsKey("trino")) {
      engines.add(Contender.trino(DriverManager.getConnection(options.get("trino"))));
    }
    List<Workload> onShop = chosen(Workload.of(new Shop(data), fields));
    if (!onShop.isEmpty()) {
      Shop shop = new DataLoader(cluster).loadShop(data);
      List<Contender> all = new ArrayList<>(engines);
      all.addAll(
          List.of(
              Contender.esql(cluster),
              HandTuned.contender(cluster, shop, fields),
              TypedScroll.contender(cluster.client())));
      all.removeIf(contender -> contender.name().matches(options.getOrDefault("without", "")));
      System.out.println(data);
      try (LiveWriter unused = options.containsKey("writing") ? new LiveWriter(cluster) : null) {
        Report report = compare(onShop, all);
        if (options.containsKey("chart")) {
          Files.writeString(Path.of(options.get("chart")), report.chart());
        }
      }
    }
    List<Workload> tpch = chosen(Workload.tpch());
    if (!tpch.isEmpty()) {
      new DataLoader(cluster).loadTpch(TPCH_SCALE, ShopOptions.DEFAULT.shards());
      compare(tpch, engines);
    }
  }

  private Report compare(List<Workload> workloads, List<Contender> contenders) throws Exception {
    cluster.request(
        "PUT",
        "/orders*,customers*,products*,rates*," + DataLoader.TPCH_PREFIX + "*/_settings",
        "{\"index.requests.cache.enable\":false}");
    Duration time = Duration.ofMillis(Long.parseLong(options.getOrDefault("millis", "2000")));
    int leastRuns = Integer.parseInt(options.getOrDefault("runs", "3"));
    Report report = new Report(contenders.stream().map(Contender::name).toList());
    System.out.println(report.header());
    for (Workload workload : workloads) {
      Map<String, Measurement> measured = new LinkedHashMap<>();
      for (Contender contender : contenders) {
        Optional<Callable<Digest>> run = contender.runs().apply(workload);
        if (run.isPresent()) {
          measured.put(contender.name(), Measurement.of(run.get(), cluster, time, leastRuns));
        }
      }
      checkAnswers(workload, measured);
      System.out.println(report.add(workload.name(), measured));
    }
    System.out.println(report.geometricMeans());
    return report;
  }

  private void checkAnswers(Workload workload, Map<String, Measurement> measured) {
    Digest ours = measured.values().iterator().next().answer();
    measured.forEach(
        (contender, theirs) -> {
          if (!ours.agreesWith(theirs.answer())) {
            disagreements.add(
                "%s: FlatQL gives %s, but %s gives %s"
                    .formatted(workload.name(), ours, contender, theirs.answer()));
          }
        });
  }

  private List<Workload> chosen(List<Workload> workloads) {
    return workloads.stream()
        .filter(workload -> workload.name().matches(options.getOrDefault("only", ".*")))
        .toList();
  }

  private ShopOptions shopOptions() {
    ShopOptions defaults = ShopOptions.DEFAULT;
    return defaults
        .withOrders(
            Integer.parseInt(options.getOrDefault("orders", String.valueOf(defaults.orders()))))
        .withShards(
            Integer.parseInt(options.getOrDefault("shards", String.valueOf(defaults.shards()))))
        .withVariants(
            Stream.of(ShopOptions.Variant.values())
                .filter(variant -> options.containsKey(variant.name()))
                .toArray(ShopOptions.Variant[]::new));
  }
}
