package io.flatql;

import java.time.Duration;

/**
 * The figures of one run of a statement.
 *
 * <pre>{@code
 * public void onEnd(StatementStats total, FlatQLException failure) {
 *   System.out.println(total.name() + " fetched " + total.rowsFetched() + " rows");
 * }
 * }</pre>
 *
 * @param id tells this run from all others in the JVM
 * @param statement its SQL or its fluent calls, without the values of parameters
 * @param elapsed the time since it started
 * @param requests all the requests that it sent
 * @param rowsFetched the documents and groups that the cluster returned
 * @param bytesFetched the size of the cluster's replies
 * @param rowsReturned the rows of the result that are ready to be read, or have been
 * @param name what {@link Relation#named} gave, or else the statement with {@code ?} for each
 *     value. It suits a metric's tag
 * @param waited the time that it waited for memory that other statements held
 * @param bytesSpilled the bytes that it wrote to spill files
 */
public record StatementStats(
    long id,
    String statement,
    Duration elapsed,
    long requests,
    long rowsFetched,
    long bytesFetched,
    long rowsReturned,
    String name,
    Duration waited,
    long bytesSpilled) {

  /** The figures of a statement that was not named, and neither waited nor spilled. */
  public StatementStats(
      long id,
      String statement,
      Duration elapsed,
      long requests,
      long rowsFetched,
      long bytesFetched,
      long rowsReturned) {
    this(
        id,
        statement,
        elapsed,
        requests,
        rowsFetched,
        bytesFetched,
        rowsReturned,
        StatementNames.of(statement),
        Duration.ZERO,
        0);
  }
}
