package io.flatql.internal.dictionary;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Dictionary;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a dictionary's rows younger than an interval, for as long as statements use it. A use in
 * the last quarter of the interval starts the next load, so that a busy dictionary is never waited
 * for and an idle one costs nothing.
 */
public final class RefreshedDictionary {
  private static final Logger LOG = LoggerFactory.getLogger(RefreshedDictionary.class);

  private final String name;
  private final Supplier<Dictionary> loader;
  private final long intervalNanos;
  private final Executor executor;
  private final LongSupplier nanoClock;
  private @Nullable Dictionary rows;
  private long readAt;
  private @Nullable CompletableFuture<Dictionary> loading;

  public RefreshedDictionary(
      String name,
      Supplier<Dictionary> loader,
      Duration interval,
      Executor executor,
      LongSupplier nanoClock) {
    this.name = name;
    this.loader = loader;
    this.intervalNanos = TimeUnit.NANOSECONDS.convert(interval);
    this.executor = executor;
    this.nanoClock = nanoClock;
  }

  /** The rows in hand if they are young enough, or else those of the one load under way. */
  synchronized CompletableFuture<Dictionary> current() {
    long now = nanoClock.getAsLong();
    Dictionary inHand = now - readAt < intervalNanos ? rows : null;
    if (inHand != null && now - readAt < intervalNanos - intervalNanos / 4) {
      return CompletableFuture.completedFuture(inHand);
    }
    if (loading == null || loading.isDone()) {
      loading = CompletableFuture.supplyAsync(() -> load(now), executor);
    }
    return inHand == null ? loading : CompletableFuture.completedFuture(inHand);
  }

  private Dictionary load(long started) {
    try {
      Dictionary loaded = loader.get();
      synchronized (this) {
        rows = loaded;
        readAt = started;
      }
      return loaded;
    } catch (QueryException failure) {
      LOG.warn("The dictionary {} could not be loaded: {}", name, failure.code());
      throw new QueryException(
          failure.code(),
          "The dictionary " + name + " could not be loaded: " + failure.getMessage(),
          failure);
    }
  }
}
