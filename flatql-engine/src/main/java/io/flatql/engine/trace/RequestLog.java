package io.flatql.engine.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Every request that one statement has sent, over all its attempts. The totals cover them all, and
 * the entries cover the first {@value #MOST_ENTRIES}, so that an endless stream holds a bounded
 * log. Thread-safe.
 */
public final class RequestLog {
  public static final int MOST_ENTRIES = 1_000;

  /** Bodies are kept whole until together they reach this size. */
  private static final int WHOLE_BODY_BYTES = 256 << 10;

  private static final int CUT_BODY_BYTES = 200;

  /**
   * One trip to the source. A retry has an entry of its own.
   *
   * @param alias the alias of the table that the request served, if it served only one
   * @param path the path, with its parameters
   * @param body the JSON that was sent, or its start followed by "..."
   * @param start the time from the start of the statement to the sending
   * @param status the HTTP status, or 0 if no reply came
   * @param attempt the attempt at the statement, from 1
   */
  public record Entry(
      RequestPurpose purpose,
      @Nullable String alias,
      String method,
      String path,
      String body,
      Duration start,
      Duration time,
      long replyBytes,
      int status,
      RequestOutcome outcome,
      int attempt) {}

  private final long started = System.nanoTime();
  private final List<Entry> entries = new ArrayList<>();
  private final Set<Pending> running = new LinkedHashSet<>();
  private final Consumer<Entry> observer;
  private int attempt = 1;
  private long count;
  private long replyBytes;
  private int bodyBytesLeft = WHOLE_BODY_BYTES;

  /** A log that nobody observes. */
  public RequestLog() {
    this(entry -> {});
  }

  /** A log that shows each request to an observer once it has ended. That must not block. */
  public RequestLog(Consumer<Entry> observer) {
    this.observer = observer;
  }

  /** A request that is on its way. */
  public final class Pending {
    private final long position;
    private final Entry sent;

    private Pending(long position, Entry sent) {
      this.position = position;
      this.sent = sent;
    }

    /** Records how the request ended. Only the first call counts. */
    public void end(RequestOutcome outcome, int status, long bytes) {
      Entry ended =
          new Entry(
              sent.purpose,
              sent.alias,
              sent.method,
              sent.path,
              sent.body,
              sent.start,
              elapsed().minus(sent.start),
              bytes,
              status,
              outcome,
              sent.attempt);
      synchronized (RequestLog.this) {
        if (!running.remove(this)) {
          return;
        }
        observer.accept(ended);
        replyBytes += bytes;
        if (position < MOST_ENTRIES) {
          entries.set((int) position, ended);
        }
      }
    }
  }

  /** Records a request that is sent now. */
  public synchronized Pending begin(
      RequestPurpose purpose, @Nullable String alias, String method, String path, byte[] body) {
    Entry sent =
        new Entry(
            purpose,
            alias,
            method,
            path,
            keep(body),
            elapsed(),
            Duration.ZERO,
            0,
            0,
            RequestOutcome.RUNNING,
            attempt);
    if (count < MOST_ENTRIES) {
      entries.add(sent);
    }
    Pending pending = new Pending(count++, sent);
    running.add(pending);
    return pending;
  }

  /** Records that the statement has ended without the replies that are still on their way. */
  public synchronized void abandonRunning() {
    List.copyOf(running).forEach(request -> request.end(RequestOutcome.ABANDONED, 0, 0));
  }

  /** Assigns the requests from now on to the next attempt at the statement. */
  synchronized void nextAttempt() {
    attempt++;
  }

  /** The first requests, in the order in which they were sent. */
  public synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }

  /** How many requests were sent, whether or not they have an entry. */
  public synchronized long count() {
    return count;
  }

  /** The size of all the replies. */
  public synchronized long replyBytes() {
    return replyBytes;
  }

  /** The time since the statement started. */
  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - started);
  }

  private String keep(byte[] body) {
    if (body.length <= CUT_BODY_BYTES) {
      return new String(body, UTF_8);
    }
    if (body.length > bodyBytesLeft) {
      return new String(body, 0, CUT_BODY_BYTES, UTF_8) + "...";
    }
    bodyBytesLeft -= body.length;
    return new String(body, UTF_8);
  }
}
