package io.flatql.es.table;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.ClusterException;
import io.flatql.es.column.ColumnDeclarations;
import io.flatql.es.snapshot.PointInTime;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The tables of a statement as they were at one time. It outlives the session that made it, and
 * whoever holds it closes it.
 *
 * @param byName by the names that the statement gives them
 */
public record FrozenTables(
    Map<String, FrozenTable> byName, ColumnDeclarations declarations, Duration keepAlive) {
  /**
   * Starts each keep-alive again.
   *
   * @throws QueryException with {@code SNAPSHOT_EXPIRED}, if a point in time is gone
   */
  public void renew(ClusterClient cluster, Cancellation cancellation) {
    try (ClusterAccess access = new ClusterAccess(cluster, cluster.open(cancellation))) {
      for (Map.Entry<String, String> table : targetsByPointInTime().entrySet()) {
        try {
          access
              .requests()
              .await(access.pointsInTime().renew(new PointInTime(table.getKey()), keepAlive));
        } catch (ClusterException failure) {
          throw isExpiry(failure) ? expired(table.getValue(), failure) : failure;
        }
      }
    }
  }

  /** Closes the points in time, waiting briefly for the cluster. It does not throw. */
  public void close(ClusterClient cluster) {
    try (ClusterAccess access = new ClusterAccess(cluster, cluster.open())) {
      targetsByPointInTime()
          .keySet()
          .forEach(id -> access.pointsInTime().close(new PointInTime(id)));
    }
  }

  static boolean isExpiry(ClusterException failure) {
    return failure.isPointInTimeLost() || failure.hasType("index_not_found_exception");
  }

  static QueryException expired(String target, ClusterException failure) {
    return new QueryException(
        ErrorCode.SNAPSHOT_EXPIRED,
        "The splits' snapshot of %s is gone: it was closed, was idle for longer than its keep-alive,"
                .formatted(target)
            + " or went with a node or an index. Split the statement again",
        failure);
  }

  private Map<String, String> targetsByPointInTime() {
    return byName.values().stream()
        .collect(
            Collectors.toMap(
                FrozenTable::pointInTime, FrozenTable::target, (first, other) -> first));
  }
}
