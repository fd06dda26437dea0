package io.flatql.benchmarks.dashboards;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.Explain;
import io.flatql.FlatQLException;
import io.flatql.benchmarks.dashboards.Race.Lap;
import io.flatql.benchmarks.data.DataLoader;
import io.flatql.benchmarks.data.Logs;
import io.flatql.benchmarks.data.Month;
import io.flatql.benchmarks.data.PageViews;
import io.flatql.benchmarks.measure.Markdown;
import io.flatql.benchmarks.measure.Options;
import io.flatql.benchmarks.measure.Runs;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Times dashboard statements through FlatQL and ES|QL on one node, and checks that their answers
 * agree. The options are listed in docs/benchmarks.md.
 */
public final class Dashboards {
  private static final List<String> HEADER =
      List.of("Statement", "FlatQL", "ES|QL", "Ratio", "Rows fetched", "Requests", "Note");

  /** A statement is slow if it takes more than this many times ES|QL's time, plus the slack. */
  private static final double SLOW_RATIO = 1.3;

  private static final double SLOW_SLACK_MILLIS = 3;

  private static final int WARM_UP_ROWS = 12_000;

  private final Options options;
  private final TestCluster cluster;
  private final List<String> faults = new ArrayList<>();

  private Dashboards(Options options, TestCluster cluster) {
    this.options = options;
    this.cluster = cluster;
  }

  /** Throws at the end if any statement failed, or any answers differed. */
  public static void main(String[] arguments) throws IOException {
    Options options =
        new Options(
            arguments, "suite", "file", "only", "views", "logs", "small", "daily", "shards",
            "copies", "millis", "runs", "warm", "explain");
    try (TestCluster cluster = TestCluster.shared()) {
      new Dashboards(options, cluster).run();
    }
  }

  private void run() throws IOException {
    if (options.has("file")) {
      compare(chosen(Files.readString(Path.of(options.text("file", "")))));
    } else {
      for (String suite : options.text("suite", "views,logs").split(",", -1)) {
        runSuite(suite);
      }
    }
    if (!faults.isEmpty()) {
      throw new IllegalStateException("No agreed answer to " + faults);
    }
  }

  private void runSuite(String suite) throws IOException {
    String statements;
    try (InputStream file = Dashboards.class.getResourceAsStream(suite + ".sql")) {
      Objects.requireNonNull(file, "The suites are views and logs");
      statements = new String(file.readAllBytes(), UTF_8);
    }
    if (chosen(statements).isEmpty()) {
      return;
    }
    boolean isLogs = suite.equals("logs");
    boolean isDaily = isLogs || options.has("daily");
    IntFunction<Month> month =
        count -> isLogs ? new Logs(count) : new PageViews(count, !options.has("small"));
    // Each form of the page views has its own indices, so that one node can hold them all.
    String name =
        isLogs ? suite : suite + (options.has("small") ? "_small" : "") + (isDaily ? "_daily" : "");
    DataLoader loader = new DataLoader(cluster);
    loader.loadMonth(suite + "_warm", month.apply(WARM_UP_ROWS), false, 1);
    loader.loadMonth(
        name,
        month.apply(options.number(suite, isLogs ? 300_000 : 1_000_000)),
        isDaily,
        options.number("shards", isDaily ? 1 : 2));
    int copies = options.number("copies", 1);
    String table = copies > 1 ? loader.clone(name, copies) : name;
    // Few rows let both contenders run thousands of times, as they have in a service.
    List<Race> small = chosen(statements.replace(suite + "-*", suite + "_warm-*"));
    warmUp(small, options.number("warm", 25), Race::next);
    compare(chosen(statements.replace(suite + "-*", table + "-*")));
  }

  private List<Race> chosen(String file) {
    return StatementPair.parse(file).stream()
        .filter(question -> question.name().matches(options.text("only", ".*")))
        .map(question -> new Race(cluster, question))
        .toList();
  }

  private void compare(List<Race> races) {
    warmUp(races, options.number("warm", 25) / 2, race -> laps(race, Duration.ZERO, 1));

    System.out.println(Markdown.header(HEADER));
    Duration time = Duration.ofMillis(options.number("millis", 800));
    double logRatios = 0;
    int measured = 0;
    for (Race race : races) {
      List<Lap> laps = laps(race, time, options.number("runs", 3));
      if (!laps.isEmpty()) {
        logRatios += Math.log(report(race.name(), laps));
        measured++;
      }
    }
    String mean = ratio(Math.exp(logRatios / measured));
    System.out.println(Markdown.line(List.of("Geometric mean", "", "", mean, "", "", "")) + "\n");
  }

  /** Gives each statement the same time, so that the quick ones run often enough to be compiled. */
  private static void warmUp(List<Race> races, int seconds, Consumer<Race> run) {
    Map<Race, Long> spent = new LinkedHashMap<>();
    races.forEach(race -> spent.put(race, 0L));
    long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
    while (System.nanoTime() < end || spent.containsValue(0L)) {
      Race next = Collections.min(spent.entrySet(), Map.Entry.comparingByValue()).getKey();
      long start = System.nanoTime();
      run.accept(next);
      spent.merge(next, System.nanoTime() - start, Long::sum);
    }
  }

  /** Empty if the statement fails, which must not cost the figures of the others. */
  private List<Lap> laps(Race race, Duration time, int leastRuns) {
    List<Lap> laps = new ArrayList<>();
    long end = System.nanoTime() + time.toNanos();
    try {
      do {
        Lap lap = race.next();
        lap.difference().ifPresent(difference -> fault(race, "differs: " + difference));
        laps.add(lap);
      } while (laps.size() < leastRuns || System.nanoTime() < end);
      return laps;
    } catch (FlatQLException | IllegalStateException failure) {
      fault(race, "fails: " + failure);
      return List.of();
    }
  }

  private void fault(Race race, String detail) {
    if (!faults.contains(race.name())) {
      faults.add(race.name());
      System.out.println(race.name() + " " + detail);
    }
  }

  /** Prints a statement's line, and returns how many times FlatQL's time ES|QL took. */
  private double report(String name, List<Lap> laps) {
    double ours = Runs.median(laps.stream().map(Lap::flatql).toList());
    double theirs = Runs.median(laps.stream().map(Lap::esql).toList());
    Explain explain = laps.get(laps.size() - 1).explain();
    long fetched = explain.fetches().stream().mapToLong(Explain.Fetch::rows).sum();
    String speed = ours > SLOW_RATIO * theirs + SLOW_SLACK_MILLIS ? "slow" : "";
    System.out.println(
        Markdown.line(
            List.of(
                name,
                Markdown.figure(ours),
                Markdown.figure(theirs),
                ratio(theirs / ours),
                String.format(Locale.ROOT, "%,d", fetched),
                String.valueOf(explain.requestCount()),
                faults.contains(name) ? "DIFFERS" : speed)));
    if (options.has("explain")) {
      System.out.println(explain.toVerboseString());
    }
    return theirs / ours;
  }

  private static String ratio(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }
}
