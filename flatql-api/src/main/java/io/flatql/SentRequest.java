package io.flatql;

import io.flatql.engine.trace.RequestLog;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One request that a statement sent to the cluster. A retry is a request of its own.
 *
 * <pre>{@code
 * for (SentRequest request : flatql.query(sql).explain().requests()) {
 *   System.out.println(request.start() + " " + request.purpose() + " " + request.path());
 * }
 * }</pre>
 *
 * @param purpose why it was sent
 * @param alias the alias of the table that it read, or null if it served the whole statement
 * @param method the HTTP method
 * @param path the path, with its parameters
 * @param body the JSON sent, which holds the values of parameters. Once a statement's bodies pass
 *     256 KB, only the start of each is kept, followed by "..."
 * @param start the time from the start of the statement to the sending
 * @param time the time from the sending to the last byte of the reply
 * @param replyBytes the size of the reply's body
 * @param status the HTTP status, or 0 if no reply came
 * @param outcome how it ended
 * @param attempt 1, or more if the statement started again because a schema had changed
 */
public record SentRequest(
    Purpose purpose,
    @Nullable String alias,
    String method,
    String path,
    String body,
    Duration start,
    Duration time,
    long replyBytes,
    int status,
    Outcome outcome,
    int attempt) {

  /** Why a request was sent. */
  public enum Purpose {
    /** To learn a table's indices, mappings or settings. */
    SCHEMA,
    /** To confirm that a cached schema still holds. */
    SCHEMA_CHECK,
    /** To learn from documents what a mapping does not say, such as which fields hold arrays. */
    SAMPLE,
    /** To open, renew or close a point in time. */
    POINT_IN_TIME,
    /** To count or estimate rows, for the plan. */
    COUNT,
    /** To prove that a read is whole and exact. */
    GUARD,
    /** To fetch rows or groups. */
    READ
  }

  /** How a request ended. */
  public enum Outcome {
    /** The reply has not come yet. */
    RUNNING,
    /** The cluster answered it. */
    SUCCEEDED,
    /** It failed, and was to be sent again. */
    RETRIED,
    /** It failed, and was not sent again as it was. */
    FAILED,
    /** The statement stopped waiting for the reply. */
    ABANDONED
  }

  static SentRequest of(RequestLog.Entry entry) {
    return new SentRequest(
        Purpose.valueOf(entry.purpose().name()),
        entry.alias(),
        entry.method(),
        entry.path(),
        entry.body(),
        entry.start(),
        entry.time(),
        entry.replyBytes(),
        entry.status(),
        Outcome.valueOf(entry.outcome().name()),
        entry.attempt());
  }

  /** The request as Kibana's console takes it. */
  @Override
  public String toString() {
    return method + " " + path + (body.isEmpty() ? "" : "\n" + body);
  }
}
