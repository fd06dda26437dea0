package io.flatql.benchmarks.sweep;

import io.flatql.FlatQL;
import io.flatql.Join;
import io.flatql.Relation;
import io.flatql.benchmarks.engine.DuckDbTables;
import io.flatql.benchmarks.engine.FlatQLTables;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.benchmarks.measure.Markdown;
import io.flatql.benchmarks.measure.Options;
import io.flatql.benchmarks.measure.Runs;
import io.flatql.planner.collect.Items;
import io.flatql.testkit.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints a table of every feature for each size of data, and its worst gaps. The options are listed
 * in docs/benchmarks.md.
 */
public final class Sweep {
  private static final int RANKED = 5;

  /**
   * A gap is between medians of so many runs, so that one garbage collection does not decide it.
   */
  private static final int GAP_RUNS = 3;

  /** The first feature that uses an operator has to wait for it to be compiled. */
  private static final Duration LARGE_WARM_UP = Duration.ofMillis(1_200);

  /** A new node and a new client take this long to compile what every statement runs. */
  private static final int FIRST_WARM_UP_SECONDS = 45;

  private static final int LARGE_WARMED = 3;

  private static final int MOST_SMALL_ROWS = 10_000;

  /** A job that is over sooner is run again until then. */
  private static final Duration TIME = Duration.ofMillis(250);

  /** A job that takes this long is measured only once. */
  private static final int SLOW_MILLIS = 1_500;

  private final Site site;
  private final List<Interface> interfaces;
  private final DuckDbTables duckDb;
  private final FlatQLTables inMemory;
  private final ByHand byHand;
  private final FlatQL flatql;
  private final Map<String, Double> gaps = new HashMap<>();

  private Sweep(Site site, List<Interface> interfaces, DuckDbTables duckDb, FlatQL flatql) {
    this.site = site;
    this.interfaces = interfaces;
    this.duckDb = duckDb;
    this.inMemory = new FlatQLTables(site.tables());
    this.byHand = new ByHand(TestCluster.shared(), site);
    this.flatql = flatql;
  }

  /** Throws if any two answers to a statement differ. */
  public static void main(String[] arguments) throws Exception {
    Options options = new Options(arguments, "rows", "only", "through", "warm");
    List<Feature> features =
        Feature.all().stream()
            .filter(feature -> feature.name().matches(options.text("only", ".*")))
            .toList();
    List<Interface> interfaces =
        Stream.of(Interface.values())
            .filter(way -> way.name().matches(options.text("through", ".*")))
            .toList();
    try (TestCluster cluster = TestCluster.shared()) {
      for (String rows : options.text("rows", "1000000,100").split(",", -1)) {
        Site site = new Site(Integer.parseInt(rows));
        features.stream()
            .flatMap(feature -> feature.tables().stream())
            .distinct()
            .forEach(table -> site.load(cluster, table));
        try (DuckDbTables duckDb = new DuckDbTables(site.tables());
            FlatQL flatql = FlatQL.builder(cluster.client()).build()) {
          register(flatql, site);
          Duration warmUp = Duration.ofSeconds(options.number("warm", FIRST_WARM_UP_SECONDS));
          new Sweep(site, interfaces, duckDb, flatql).print(features, warmUp);
        }
      }
    }
  }

  private static void register(FlatQL flatql, Site site) {
    Relation events = flatql.from(site.index("events"));
    Relation people = flatql.from(site.index("people"));
    flatql.registerDictionary("directory", people, "person", Duration.ofDays(1));
    flatql.registerView("even_rows", events.where("id % 2 = 0"));
    flatql.registerView(
        "visits",
        events.join(people.select("person", "name"), Join.on("person = visitor").nest("who")));
    flatql.registerFunction("shouted", String.class, String.class, text -> text + "!");
  }

  private void print(List<Feature> features, Duration warmUp) throws Exception {
    List<Feature> quick =
        features.stream().filter(feature -> isSmall() || feature.search() != null).toList();
    List<Feature> large = features.stream().limit(LARGE_WARMED).toList();
    for (List<Feature> group : List.of(large, quick)) {
      if (!group.isEmpty()) {
        Runs.of(() -> runEachOnce(group), warmUp.dividedBy(2), 1);
      }
    }
    List<String> names =
        List.of(site.events() + " rows", "Engine", "DuckDB", "Gap", "By hand", "Gap");
    System.out.println(
        Markdown.header(Items.concat(names, Items.map(interfaces, Interface::name))));
    for (Feature feature : features) {
      System.out.println(Markdown.line(measure(feature)));
    }
    System.out.printf(
        "%n%d features, %d gaps, median %sx.",
        features.size(), gaps.size(), Markdown.figure(Runs.median(List.copyOf(gaps.values()))));
    System.out.println(
        gaps.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .limit(RANKED)
            .map(gap -> gap.getKey() + " " + Markdown.figure(gap.getValue()) + "x")
            .collect(Collectors.joining(", ", " The widest: ", ".\n")));
  }

  private Digest runEachOnce(List<Feature> features) throws Exception {
    for (Feature feature : features) {
      if (!interfaces.isEmpty()) {
        byHand.fetching(feature).call();
        Interface.SQL.run(flatql, feature.on(site));
      }
      if (feature.isPortable()) {
        inMemory.run(feature.summedUp());
      }
    }
    return new Digest();
  }

  private List<String> measure(Feature feature) throws Exception {
    List<String> cells = new ArrayList<>(List.of(feature.name()));
    double duckDbMillis = 0;
    Digest expected = null;
    if (feature.isPortable()) {
      List<Runs> both =
          inTurns(() -> inMemory.run(feature.summedUp()), () -> duckDb.run(feature.summedUp()));
      Runs ours = both.get(0);
      Runs theirs = both.get(1);
      ours.answer().requireSame(theirs.answer(), feature.name() + " in the engine");
      duckDbMillis = theirs.median();
      cells.addAll(Items.map(List.of(ours.median(), duckDbMillis), Markdown::figure));
      cells.add(gap(feature.name() + " in the engine", ours.median() / duckDbMillis));
      expected = duckDb.run(feature.sql());
    } else {
      cells.addAll(List.of("", "", ""));
    }
    if (!interfaces.isEmpty()) {
      ResultCall call = feature.call();
      Callable<Digest> statement =
          call == null
              ? () -> interfaces.get(0).run(flatql, feature.on(site))
              : () -> call.run(flatql.sql(feature.on(site)));
      List<Runs> both = inTurns(statement, byHand.fetching(feature));
      Runs ours = both.get(0);
      double byHandMillis = both.get(1).median();
      expected = Objects.requireNonNullElse(expected, ours.answer());
      ours.answer().requireSame(expected, feature.name());
      double reference = byHandMillis + (feature.search() == null ? duckDbMillis : 0);
      cells.add(Markdown.figure(byHandMillis));
      cells.add(gap(feature.name(), ours.median() / reference));
      cells.add(Markdown.figure(ours.median()));
      for (Interface way : interfaces.subList(1, interfaces.size())) {
        cells.add(way.canRun(feature) ? through(way, feature, expected) : "");
      }
    }
    return cells;
  }

  /** The first interface has warmed the statement up. */
  private String through(Interface way, Feature feature, Digest expected) throws Exception {
    Runs runs = Runs.of(() -> way.run(flatql, feature.on(site)), TIME, 1);
    runs.answer().requireSame(expected, feature.name() + " through " + way);
    return Markdown.figure(runs.median());
  }

  /** Two jobs take turns, so that both meet the node and the heap in the same state. */
  private List<Runs> inTurns(Callable<Digest> ours, Callable<Digest> theirs) throws Exception {
    List<Callable<Digest>> jobs = List.of(ours, theirs);
    List<Runs> warmUp = Runs.inTurns(jobs, isSmall() ? TIME : LARGE_WARM_UP, 1);
    return Runs.inTurns(jobs, TIME, warmUp.get(0).median() < SLOW_MILLIS ? GAP_RUNS : 1);
  }

  private boolean isSmall() {
    return site.events() <= MOST_SMALL_ROWS;
  }

  private String gap(String name, double ratio) {
    gaps.put(name, ratio);
    return "**" + Markdown.figure(ratio) + "**";
  }
}
