package io.flatql.es.profile;

import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Requests;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the cluster behind a client can do. Thread-safe.
 *
 * <p>FlatQL's role may not ask for the server's version or its settings. So the profile assumes a
 * current server, and learns otherwise from the versions that created its indices and from the
 * requests that it refuses.
 */
public final class ClusterProfile {
  private static final int STANDARD_MAX_BUCKETS = 65_536;
  private static final Set<Integer> REFUSING_STATUSES = Set.of(403, 404, 405, 410, 501);
  private static final Pattern BUCKET_LIMIT =
      Pattern.compile("less than or equal to: \\[(\\d{1,9})]");

  private record BucketLimit(int buckets, Instant lapses) {}

  /** When each refusal lapses. */
  private final Map<Capability, Instant> refusals = new ConcurrentHashMap<>();

  /** The server is at least as new as its newest index. */
  private final AtomicInteger newestIndexVersion = new AtomicInteger();

  private volatile BucketLimit bucketLimit = new BucketLimit(STANDARD_MAX_BUCKETS, Instant.MIN);
  private volatile Instant probeLapses = Instant.MIN;

  public boolean can(Capability capability) {
    int version = newestIndexVersion.get();
    boolean isInVersion =
        switch (capability) {
          case RANDOM_SAMPLES -> ServerChange.SHARD_SEEDS.isIn(version);
          case LOCAL_METADATA -> !ServerChange.ALWAYS_LOCAL_METADATA.isIn(version);
          default -> true;
        };
    Instant lapses = refusals.get(capability);
    return isInVersion && (lapses == null || Instant.now().isAfter(lapses));
  }

  /** A new set of all that the cluster is not known to refuse. */
  public Set<Capability> capabilities() {
    Set<Capability> capabilities = EnumSet.allOf(Capability.class);
    capabilities.removeIf(capability -> !can(capability));
    return capabilities;
  }

  /** The most buckets in a reply: {@code search.max_buckets}, once a refusal has told it. */
  public int maxBuckets() {
    BucketLimit limit = bucketLimit;
    return Instant.now().isBefore(limit.lapses()) ? limit.buckets() : STANDARD_MAX_BUCKETS;
  }

  /** Asks for no more buckets than this for a while, as after a tripped circuit breaker. */
  public void limitBuckets(int buckets) {
    bucketLimit =
        new BucketLimit(buckets, Instant.now().plus(MissingCapabilities.UNTIL_RECONFIGURED));
  }

  /**
   * Learns from a failed request. A refusal is remembered, because a stream that has handed out
   * rows cannot start again.
   *
   * @return the capabilities without which the request might succeed; usually none
   */
  public Set<Capability> learnFrom(ClusterException failure) {
    Matcher limit = BUCKET_LIMIT.matcher(String.valueOf(failure.getMessage()));
    if (failure.hasType("too_many_buckets_exception") && limit.find()) {
      limitBuckets(Integer.parseInt(limit.group(1)));
    }
    MissingCapabilities refusal = MissingCapabilities.of(failure);
    refusal.capabilities().forEach(capability -> refuse(capability, refusal.lifetime()));
    return refusal.capabilities();
  }

  /**
   * Learns from the indices of a table. If they hide their version, the server may be anything that
   * speaks the protocol, and a search of the table finds out once what it lacks.
   */
  public void learnFrom(List<IndexProfile> indices, String table, Requests requests) {
    indices.forEach(index -> newestIndexVersion.accumulateAndGet(index.version(), Math::max));
    if (indices.stream().noneMatch(IndexProfile::showsVersion)
        && Instant.now().isAfter(probeLapses)) {
      // Taken first, so that no refusal lapses before the next probe is due.
      Instant due = Instant.now().plus(MissingCapabilities.UNTIL_UPGRADE);
      if (new CapabilityProbe(this, requests).run(table)) {
        probeLapses = due;
      }
    }
  }

  /** Learns from a failed request of ES|QL whether the client can use it at all. */
  public void learnFromEsql(ClusterException failure) {
    boolean isTooOld = String.valueOf(failure.getMessage()).contains("unrecognized parameter");
    if (isTooOld
        || (REFUSING_STATUSES.contains(failure.status())
            && !failure.hasType("index_not_found_exception"))) {
      refuse(Capability.ESQL);
    }
  }

  /** Notes that the server, the role or a proxy keeps this client from a capability. */
  public void refuse(Capability capability) {
    refuse(capability, MissingCapabilities.UNTIL_UPGRADE);
  }

  private void refuse(Capability capability, Duration lifetime) {
    if (!lifetime.isZero()) {
      refusals.merge(
          capability, Instant.now().plus(lifetime), (old, next) -> old.isAfter(next) ? old : next);
    }
  }
}
