package io.flatql.es.read.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.es.table.ResolvedTable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What recent statements on a client learnt of a table, such as counts. A hint only chooses among
 * ways of reading, so a stale one costs time and never changes an answer.
 */
public final class PlanningHints {
  /** For a fact about the documents that a query matches. */
  public static final Duration BRIEFLY = Duration.ofMinutes(1);

  /** For a fact about a field, which changes slowly. */
  public static final Duration LONG = Duration.ofHours(1);

  private static final int MOST_HINTS = 4_000;

  /** A longer subject, such as a query with many keys, is kept as its digest. */
  private static final int LONGEST_SUBJECT = 200;

  private record Key(String table, String kind, String subject) {}

  private record Hint(Object value, long expiry) {}

  /** The hints of all tables. The least recently used goes first. */
  private static final class Store {
    private final Map<Key, Hint> hints = new LinkedHashMap<>(16, 0.75f, true);

    synchronized @Nullable Hint get(Key key) {
      return hints.get(key);
    }

    synchronized void put(Key key, Hint hint) {
      hints.put(key, hint);
      if (hints.size() > MOST_HINTS) {
        hints.remove(hints.keySet().iterator().next());
      }
    }
  }

  private final Store store;
  private final String table;

  PlanningHints(ResolvedTable table) {
    this.store = table.shared(Store.class, Store::new);
    this.table = table.target() + " " + table.indices().get(0).uuid();
  }

  /** The hint of that type about the subject, which is known by its text. */
  public <T> Optional<T> get(Class<T> type, Object subject) {
    return find(type.getName(), subject).map(type::cast);
  }

  public Optional<Long> number(String kind, Object subject) {
    return find(kind, subject).map(Long.class::cast);
  }

  /** Keeps an immutable value under its type. */
  public void put(Object subject, Record value, Duration lifetime) {
    keep(value.getClass().getName(), subject, value, lifetime);
  }

  public void put(String kind, Object subject, long number, Duration lifetime) {
    keep(kind, subject, number, lifetime);
  }

  private Optional<Object> find(String kind, Object subject) {
    return Optional.ofNullable(store.get(key(kind, subject)))
        .filter(hint -> hint.expiry() - System.nanoTime() > 0)
        .map(Hint::value);
  }

  private void keep(String kind, Object subject, Object value, Duration lifetime) {
    store.put(key(kind, subject), new Hint(value, System.nanoTime() + lifetime.toNanos()));
  }

  private Key key(String kind, Object subject) {
    String text = subject.toString();
    return new Key(table, kind, text.length() <= LONGEST_SUBJECT ? text : digest(text));
  }

  private static String digest(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }
}
