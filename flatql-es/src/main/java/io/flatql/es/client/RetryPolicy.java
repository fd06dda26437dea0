package io.flatql.es.client;

import io.flatql.es.client.ClusterException.Remedy;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How long FlatQL waits for a troubled cluster.
 *
 * @param firstPause the longest pause before the first retry; it doubles with each further one
 * @param abortAfter the age at which a request that nobody awaits is aborted. Aborting a request
 *     that is still connecting can cost client 8 a connection for good, so this outlasts the
 *     client's connect time-out
 * @param cleanUpLimit the same for a request that opens or closes a point in time
 * @param closeWait how long closing a statement waits for its points in time to close
 */
record RetryPolicy(
    Duration firstPause, Duration abortAfter, Duration cleanUpLimit, Duration closeWait) {
  static final RetryPolicy DEFAULT =
      new RetryPolicy(
          Duration.ofMillis(20),
          Duration.ofSeconds(2),
          Duration.ofSeconds(5),
          Duration.ofMillis(500));

  static final int MOST_ATTEMPTS = 10;
  static final int MOST_ATTEMPTS_TO_CONNECT = 4;

  boolean allowsRetry(ClusterException failure, int attempts) {
    int most = failure.remedy() == Remedy.RECONNECT ? MOST_ATTEMPTS_TO_CONNECT : MOST_ATTEMPTS;
    return failure.isTransient() && attempts < most;
  }

  /** Random, so that requests refused together do not return together. */
  Duration pauseAfter(int attempts) {
    long longest = firstPause.toNanos() << (attempts - 1);
    return Duration.ofNanos(ThreadLocalRandom.current().nextLong(longest / 2, longest + 1));
  }
}
