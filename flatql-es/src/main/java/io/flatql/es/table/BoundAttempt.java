package io.flatql.es.table;

import io.flatql.es.catalog.TableSchema;
import io.flatql.es.check.SchemaGuard;
import io.flatql.es.snapshot.PointInTime;
import io.flatql.es.snapshot.Snapshot;
import io.flatql.planner.catalog.ReplanException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Holds the snapshots and schema checks that the tables of one attempt at a statement share.
 * Thread-safe.
 */
final class BoundAttempt {
  private final ClusterAccess access;

  private final SchemaGuard guard;
  private final Map<Object, Snapshot> snapshots = new HashMap<>();

  private final Map<Class<?>, Object> shared = new HashMap<>();
  private volatile boolean isOutdated;

  BoundAttempt(ClusterAccess access) {
    this.access = access;

    this.guard = access.newGuard();
  }

  ClusterAccess access() {
    return access;
  }

  SchemaGuard guard() {
    return guard;
  }

  /** The snapshot of a newly bound table, which it shares with any other name for the same rows. */
  synchronized Snapshot snapshotOf(NamedTable table) {
    TableSchema schema = table.schema();
    PointInTime frozen = table.frozenAt();
    if (frozen != null) {
      return new Snapshot(access.pointsInTime(), schema.target(), frozen);
    }
    Snapshot own = new Snapshot(access.pointsInTime(), schema.target());
    Snapshot other = snapshots.putIfAbsent(schema.rowsKey(), own);
    if (other == null) {
      return own;
    }
    other.requireForAllReads();

    return other;
  }

  synchronized <T> T shared(Class<T> type, Supplier<T> factory) {
    return type.cast(shared.computeIfAbsent(type, absent -> factory.get()));
  }

  /** Ends the attempt, and returns what to throw so that the statement is bound again. */
  ReplanException replan(String reason) {
    return end(new ReplanException(reason));
  }

  ReplanException end(ReplanException reason) {
    isOutdated = true;
    return reason;
  }

  boolean isOutdated() {
    return isOutdated;
  }

  /** Gives up its points in time, without waiting. */
  synchronized void close() {
    snapshots.values().forEach(Snapshot::close);
  }
}
