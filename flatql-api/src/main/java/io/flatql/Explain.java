package io.flatql;

import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanPrinter;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** How a statement ran: its plan and, per table, what the cluster was asked and what it was not. */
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

  private final String plan;
  private final RequestLog log;
  private final List<String> engineSteps;
  private final List<Supplier<Fetch>> fetches;

  Explain(PlanNode plan, StatementTrace trace) {
    this.plan = PlanPrinter.print(plan);
    this.log = trace.requests();
    this.engineSteps = trace.engineSteps();
    this.fetches = Items.map(trace.scans(), scan -> () -> fetchOf(scan));
  }

  /** The optimised plan, as indented text. */
  public String plan() {
    return plan;
  }

  /** What was fetched, per alias. */
  public List<Fetch> fetches() {
    return Items.map(fetches, Supplier::get);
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
    return Items.map(log.entries(), SentRequest::of);
  }

  /** How many requests the statement has sent. */
  public long requestCount() {
    return log.count();
  }

  /** The work that FlatQL did itself, such as "hash join". */
  public List<String> engineSteps() {
    return engineSteps;
  }

  /** All of this as one JSON object. */
  public String toJson() {
    return ExplainFormats.json(this);
  }

  /** A summary per alias, then the plan, then each request. */
  @Override
  public String toString() {
    return ExplainFormats.text(this);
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
