package io.flatql.engine.trace;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What one run of a statement fetched and computed. Thread-safe. */
public final class StatementTrace {
  /** A part of the plan that ran before the next was chosen. */
  public record Stage(String title, StepTrace top) {}

  private final long fetchLimit;
  private final RequestLog requests;
  private final Map<List<String>, ScanTrace> scans = new LinkedHashMap<>();
  private final Set<String> engineSteps = new LinkedHashSet<>();

  private final List<Stage> stages = new ArrayList<>();
  private long rowsOfDroppedAttempts;
  private volatile Consumer<StatementTrace> observer = trace -> {};

  /** The trace of work whose requests nobody will ask for. */
  public StatementTrace(long fetchLimit) {
    this(fetchLimit, new RequestLog());
  }

  public StatementTrace(long fetchLimit, RequestLog requests) {
    this.fetchLimit = fetchLimit;
    this.requests = requests;
  }

  /** Forgets the scans and steps of a dropped attempt. Its requests and its rows still count. */
  public synchronized void startAgain() {
    rowsOfDroppedAttempts = rowsFetched();
    startAgainUncharged();
  }

  /**
   * The same, but the rows do not count, since other statements caused the attempt to be dropped.
   */
  public synchronized void startAgainUncharged() {
    scans.clear();
    engineSteps.clear();
    stages.clear();
    requests.nextAttempt();
  }

  public RequestLog requests() {
    return requests;
  }

  /** Shows the trace to an observer, now and whenever more rows have been fetched. */
  public void observe(Consumer<StatementTrace> newObserver) {
    observer = newObserver;
    notifyObserver();
  }

  void notifyObserver() {
    observer.accept(this);
  }

  /** The trace of every read of a table under an alias. */
  public synchronized ScanTrace scan(String table, String alias) {
    return scans.computeIfAbsent(List.of(table, alias), key -> new ScanTrace(this, table, alias));
  }

  public synchronized List<ScanTrace> scans() {
    return List.copyOf(scans.values());
  }

  /** Records work that the engine does itself, such as "hash join". */
  public synchronized void engineStep(String step) {
    engineSteps.add(step);
  }

  public synchronized List<String> engineSteps() {
    return List.copyOf(engineSteps);
  }

  /** Adds a stage. The last one gives the result. */
  public synchronized void addStage(String title, StepTrace top) {
    stages.add(new Stage(title, top));
  }

  public synchronized List<Stage> stages() {
    return List.copyOf(stages);
  }

  /** What the rows of the next stage are called. */
  public synchronized String nextStageName() {
    return "stage " + (stages.size() + 1);
  }

  long fetchLimit() {
    return fetchLimit;
  }

  /** The rows that all attempts have fetched. */
  public synchronized long rowsFetched() {
    return rowsOfDroppedAttempts + scans().stream().mapToLong(ScanTrace::rows).sum();
  }
}
