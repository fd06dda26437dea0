package io.flatql;

import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.engine.trace.StepTrace;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * How a statement ran: its plan and, per table, what the cluster was asked and what it was not.
 *
 * <pre>{@code
 * Explain explain = flatql.query(sql).explain();
 * System.out.println(explain);
 * long fetched = explain.fetch("o").rows();
 * }</pre>
 */
public final class Explain {
  /**
   * The reads of one table under one alias.
   *
   * @param table the index, alias, data stream or pattern
   * @param alias its name in the statement
   * @param rows the documents or groups fetched
   * @param bytes the size of the replies
   * @param time the time of its requests, added up
   * @param pushed the work that the cluster did
   * @param notPushed the work that it could not do, each with the reason
   * @param notes such as the join keys that the table was filtered to
   * @param requests the first request of each shape
   */
  public record Fetch(
      String table,
      String alias,
      long rows,
      long bytes,
      Duration time,
      List<String> pushed,
      Map<String, String> notPushed,
      List<String> notes,
      List<Request> requests) {

    /** How many requests were sent. */
    public int requestCount() {
      return requests.stream().mapToInt(Request::count).sum();
    }
  }

  /**
   * The first request of one shape. {@link #toString} can be pasted into Kibana's console.
   *
   * @param method the HTTP method
   * @param path the path, with its parameters
   * @param body the JSON sent, with key lists over 1,000 shortened and marked
   * @param count how many requests had this shape
   */
  public record Request(String method, String path, String body, int count) {
    @Override
    public String toString() {
      return method + " " + path + "\n" + body;
    }
  }

  /**
   * One step of the plan that ran.
   *
   * @param description what the step does
   * @param rows the rows that it gave
   * @param time the time spent in it, without its inputs; for a read, mostly waiting for the
   *     cluster
   * @param inputs the steps that feed it
   */
  public record Step(String description, long rows, Duration time, List<Step> inputs) {}

  private final StatementTrace trace;

  Explain(StatementTrace trace) {
    this.trace = trace;
  }

  /** The plan that ran, as indented text with the rows and time of each step. */
  public String plan() {
    return ExplainText.plan(trace);
  }

  /**
   * The plan that ran: one step for each stage, in order, whose time is that of the whole stage. A
   * stage is chosen when those before it have ended, and the last one gives the result.
   */
  public List<Step> steps() {
    return Items.map(
        trace.stages(),
        stage ->
            new Step(
                stage.title(),
                stage.top().rows(),
                stage.top().totalTime(),
                Items.map(stage.top().shown(), Explain::stepOf)));
  }

  /** What was fetched, per alias. */
  public List<Fetch> fetches() {
    return Items.map(trace.scans(), Explain::fetchOf);
  }

  /** What was fetched under an alias, or for a table that has none. */
  public Fetch fetch(String alias) {
    List<Fetch> all = fetches();
    return all.stream()
        .filter(fetch -> fetch.alias().equalsIgnoreCase(alias))
        .findFirst()
        .or(() -> all.stream().filter(fetch -> fetch.table().equalsIgnoreCase(alias)).findFirst())
        .orElseThrow(
            () ->
                new FlatQLException(
                    QueryException.unknown(
                        ErrorCode.UNKNOWN_TABLE,
                        "alias",
                        alias,
                        Items.map(all, Fetch::alias),
                        Span.NONE)));
  }

  /**
   * Every request that the statement has sent, in order, with those for schemas, samples, points in
   * time and dropped attempts. Only the first 1,000 are kept; {@link #requestCount} counts them
   * all.
   */
  public List<SentRequest> requests() {
    return Items.map(trace.requests().entries(), SentRequest::of);
  }

  /** How many requests the statement has sent. */
  public long requestCount() {
    return trace.requests().count();
  }

  /** The work that FlatQL did itself, such as "hash join". */
  public List<String> engineSteps() {
    return trace.engineSteps();
  }

  /** All of this as one JSON object. */
  public String toJson() {
    return ExplainJson.of(this);
  }

  /** The same as {@link #toString}, and then every request that was sent, with its time. */
  public String toVerboseString() {
    return this + ExplainText.requests(requests());
  }

  /** A summary per alias, then the plan, then the request that read each alias. */
  @Override
  public String toString() {
    return ExplainText.of(trace);
  }

  private static Step stepOf(StepTrace step) {
    return new Step(
        step.description(),
        step.rows(),
        step.ownTime(),
        Items.map(step.shownInputs(), Explain::stepOf));
  }

  private static Fetch fetchOf(ScanTrace scan) {
    List<Request> requests =
        Items.map(
            scan.requests(),
            sent -> new Request(sent.method(), sent.path(), sent.json().get(), sent.count()));
    return new Fetch(
        scan.table(),
        scan.alias(),
        scan.rows(),
        scan.bytes(),
        scan.time(),
        scan.pushed(),
        Collections.unmodifiableMap(scan.notPushed()),
        scan.notes(),
        requests);
  }
}
