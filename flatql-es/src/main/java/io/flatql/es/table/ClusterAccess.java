package io.flatql.es.table;

import io.flatql.es.catalog.SchemaCache;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.check.SchemaGuard;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import io.flatql.es.column.TimeRanges;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.sample.ListSampler;
import io.flatql.es.snapshot.PointsInTime;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Holds the requests, caches and points in time that one statement uses in all its attempts.
 * Thread-safe.
 */
final class ClusterAccess implements AutoCloseable {
  private final ClusterClient cluster;
  private final Requests requests;
  private final ClusterProfile profile;
  private final PointsInTime pointsInTime;
  private final TimeRanges timeRanges;
  private final Map<TableSchema, ListSampler> samplers = new ConcurrentHashMap<>();
  private final Set<Capability> refused = ConcurrentHashMap.newKeySet();

  ClusterAccess(ClusterClient cluster, Requests requests) {
    this.cluster = cluster;
    this.requests = requests;
    this.profile = cluster.shared(ClusterProfile.class, ClusterProfile::new);
    this.pointsInTime = new PointsInTime(requests, profile);
    this.timeRanges = new TimeRanges(requests);
  }

  ClusterClient cluster() {
    return cluster;
  }

  Requests requests() {
    return requests;
  }

  ClusterProfile profile() {
    return profile;
  }

  PointsInTime pointsInTime() {
    return pointsInTime;
  }

  TimeRanges timeRanges() {
    return timeRanges;
  }

  /**
   * The one sampler of the schema, so that a sample in flight outlasts a restart of the statement.
   */
  ListSampler samplerOf(TableSchema schema) {
    return samplers.computeIfAbsent(
        schema,
        key -> {
          ListSampler sampler = new ListSampler(schema, requests, profile);
          sampler.prefetch();
          return sampler;
        });
  }

  SchemaCache cache() {
    return cluster.shared(SchemaCache.class, SchemaCache::new);
  }

  SchemaGuard newGuard() {
    return new SchemaGuard(cluster, requests, profile);
  }

  /** What the cluster can do, less what it has refused to this statement. */
  Set<Capability> capabilities() {
    Set<Capability> capabilities = profile.capabilities();
    capabilities.removeAll(refused);
    return capabilities;
  }

  /** Gives up, for this statement, the capabilities that a failure is due to, and returns them. */
  Set<Capability> giveUpCausesOf(ClusterException failure) {
    Set<Capability> causes = profile.learnFrom(failure);
    refused.addAll(causes);
    return causes;
  }

  /** Closes the points in time, and waits briefly for that. */
  @Override
  public void close() {
    pointsInTime.close();
    requests.close();
  }
}
