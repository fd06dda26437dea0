package io.flatql;

import java.time.Duration;

/**
 * The figures of one run of a statement.
 *
 * @param id tells this run from all others in the JVM
 * @param statement its SQL or its fluent calls, without the values of parameters
 * @param elapsed the time since it started
 * @param requests all the requests that it sent
 * @param rowsFetched the documents and groups that the cluster returned
 * @param bytesFetched the size of the cluster's replies
 * @param rowsReturned the rows of the result that are ready to be read, or have been
 */
public record StatementStats(
    long id,
    String statement,
    Duration elapsed,
    long requests,
    long rowsFetched,
    long bytesFetched,
    long rowsReturned) {}
