package io.flatql;

import io.flatql.planner.collect.Items;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What can be set both per instance and per statement. A null limit is the default one. */
record RunSettings(
    @Nullable String name,
    @Nullable Duration timeout,
    @Nullable Long fetchLimit,
    List<StatementListener> listeners,
    List<Canceller> cancellers) {
  static final RunSettings DEFAULT = new RunSettings(null, null, null, List.of(), List.of());

  private static final Duration WHOLE_RESULT_TIMEOUT = Duration.ofMinutes(5);
  private static final long WHOLE_RESULT_FETCH_LIMIT = 50_000_000;

  RunSettings withName(String chosen) {
    return new RunSettings(chosen, timeout, fetchLimit, listeners, cancellers);
  }

  RunSettings withTimeout(Duration limit) {
    return new RunSettings(name, positive("timeout", limit), fetchLimit, listeners, cancellers);
  }

  RunSettings withFetchLimit(long rows) {
    return new RunSettings(name, timeout, positive("fetchLimit", rows), listeners, cancellers);
  }

  RunSettings with(StatementListener listener) {
    return new RunSettings(
        name, timeout, fetchLimit, Items.concat(listeners, List.of(listener)), cancellers);
  }

  RunSettings with(Canceller canceller) {
    return new RunSettings(
        name, timeout, fetchLimit, listeners, Items.concat(cancellers, List.of(canceller)));
  }

  /** These settings, with the limits that guard any statement that is not streamed. */
  RunSettings guarded() {
    return new RunSettings(
        name,
        timeout == null ? WHOLE_RESULT_TIMEOUT : timeout,
        fetchLimit == null ? WHOLE_RESULT_FETCH_LIMIT : fetchLimit,
        listeners,
        cancellers);
  }

  static Duration positive(String option, Duration value) {
    positive(option, TimeUnit.NANOSECONDS.convert(value));
    return value;
  }

  static long positive(String option, long value) {
    if (value <= 0) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER, option + " must be above zero");
    }
    return value;
  }
}
