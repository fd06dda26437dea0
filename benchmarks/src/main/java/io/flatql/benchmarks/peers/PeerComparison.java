package io.flatql.benchmarks.peers;

import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.ShopOptions;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.benchmarks.measure.Options;
import io.flatql.benchmarks.measure.Runs;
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
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Loads the data, times every workload through FlatQL and its peers on one node, and checks that
 * their answers agree. The options are listed in docs/benchmarks.md.
 */
public final class PeerComparison {
  private static final double TPCH_SCALE = 0.1;
  private static final Duration WARM_UP_TURN = Duration.ofSeconds(1);

  private final Options options;
  private final TestCluster cluster;
  private final AtomicInteger runNumber = new AtomicInteger();

  private PeerComparison(Options options, TestCluster cluster) {
    this.options = options;
    this.cluster = cluster;
  }

  /** Throws if any answers differ. */
  public static void main(String[] arguments) throws Exception {
    Options options =
        new Options(
            arguments,
            "trino",
            "only",
            "without",
            "millis",
            "runs",
            "orders",
            "shards",
            "writing",
            "chart",
            "warm",
            "NUMERIC_KEYS",
            "SKEWED_KEYS",
            "DYNAMIC_MAPPINGS");
    try (TestCluster cluster = TestCluster.shared()) {
      new PeerComparison(options, cluster).run();
    }
  }

  private void run() throws Exception {
    ShopOptions data = shopOptions();
    Fields fields = new Fields(data);
    List<Contender> engines = new ArrayList<>(List.of(Contender.flatql(cluster.client())));
    if (options.has("trino")) {
      engines.add(Contender.trino(DriverManager.getConnection(options.text("trino", ""))));
    }
    List<Workload> onShop = chosen(Workload.of(fields));
    if (!onShop.isEmpty()) {
      new DataLoader(cluster).loadShop(data);
      List<Contender> all = new ArrayList<>(engines);
      all.addAll(
          List.of(
              Contender.esql(cluster),
              HandTuned.contender(cluster, fields),
              TypedScroll.contender(cluster.client())));
      all.removeIf(contender -> contender.name().matches(options.text("without", "")));
      System.out.println(data);
      try (LiveWriter unused = options.has("writing") ? new LiveWriter(cluster) : null) {
        Report report = compare(onShop, all);
        if (options.has("chart")) {
          Files.writeString(Path.of(options.text("chart", "")), report.chart());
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
    Duration time = Duration.ofMillis(options.number("millis", 2000));
    int leastRuns = options.number("runs", 3);
    warmUp(workloads, contenders);
    Report report = new Report(contenders.stream().map(Contender::name).toList());
    System.out.println(report.header());
    for (Workload workload : workloads) {
      Map<String, Measurement> measured = new LinkedHashMap<>();
      for (Contender contender : contenders) {
        Optional<Job> job = contender.runs().apply(workload);
        if (job.isPresent()) {
          measured.put(
              contender.name(), Measurement.of(job.get(), runNumber, cluster, time, leastRuns));
        }
      }
      checkAnswers(workload, measured);
      System.out.println(report.add(workload.name(), measured));
    }
    System.out.println(report.geometricMeans());
    return report;
  }

  /** On few cores, a new node and a new client take a minute or more to compile what they run. */
  private void warmUp(List<Workload> workloads, List<Contender> contenders) throws Exception {
    List<Callable<Digest>> runs = new ArrayList<>();
    for (Workload workload : workloads) {
      contenders.stream()
          .filter(contender -> Set.of(Contender.FLATQL, HandTuned.NAME).contains(contender.name()))
          .forEach(
              contender ->
                  contender
                      .runs()
                      .apply(workload)
                      .ifPresent(job -> runs.add(job.numberedBy(runNumber))));
    }
    long end = System.nanoTime() + Duration.ofSeconds(options.number("warm", 90)).toNanos();
    for (int i = 0; System.nanoTime() < end; i++) {
      Runs.of(runs.get(i % runs.size()), WARM_UP_TURN, 1);
    }
  }

  private static void checkAnswers(Workload workload, Map<String, Measurement> measured) {
    Digest ours = measured.values().iterator().next().answer();
    measured.forEach(
        (contender, theirs) ->
            theirs.answer().requireSame(ours, workload.name() + " by " + contender));
  }

  private List<Workload> chosen(List<Workload> workloads) {
    return workloads.stream()
        .filter(workload -> workload.name().matches(options.text("only", ".*")))
        .toList();
  }

  private ShopOptions shopOptions() {
    ShopOptions defaults = ShopOptions.DEFAULT;
    return defaults
        .withOrders(options.number("orders", defaults.orders()))
        .withShards(options.number("shards", defaults.shards()))
        .withVariants(
            Stream.of(ShopOptions.Variant.values())
                .filter(variant -> options.has(variant.name()))
                .toArray(ShopOptions.Variant[]::new));
  }
}
