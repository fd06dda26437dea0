package io.flatql.es.read.buckets;

import io.flatql.es.client.ClusterException;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.client.Request;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.PageSizer;
import io.flatql.es.table.ResolvedTable;

/**
 * Decides how many groups a request asks for, from their size, the room in the budget and what the
 * cluster has refused.
 */
final class GroupSizer implements AutoCloseable {
  private static final int BYTES_PER_KEY = 24;
  private static final int BYTES_PER_METRIC = 48;

  /** The most groups of one request, in pages of rows. It is below the default bucket limit. */
  private static final int MOST_PAGES = 7;

  /** How many times fewer groups are asked for after a refusal. */
  private static final int SHRINKAGE = 4;

  private final PageSizer pages;
  private final ClusterProfile profile;
  private final int bucketsPerGroup;
  private final long fewestTelling;

  GroupSizer(BucketPlan plan) {
    GroupScan scan = plan.scan();
    ResolvedTable table = scan.searches().table();
    long keys =
        plan.fields().stream()
            .mapToLong(field -> BYTES_PER_KEY + table.sampledBytes(field.field()))
            .sum();
    long metrics = (long) Math.max(1, plan.metrics().size() - 1) * plan.filterBuckets();
    int mostGroups = (int) (MOST_PAGES * scan.costs().pageRows());
    this.pages = new PageSizer(scan, mostGroups, keys + BYTES_PER_METRIC * metrics);
    this.profile = table.profile();
    this.bucketsPerGroup = plan.filterBuckets() == 1 ? 1 : 2 * plan.filterBuckets();
    this.fewestTelling = scan.costs().smallRows();
  }

  /** As many groups as are wanted, if the cluster's limit and the budget allow. */
  int size(long wanted) {
    return pages.idealRows(Math.min(wanted, profile.maxBuckets() / bucketsPerGroup));
  }

  int mostGroups() {
    return size(Long.MAX_VALUE);
  }

  /** Reserves room for the replies, if there is any. */
  boolean tryReserve(int replies, int groups) {
    return pages.tryReserve(replies, groups);
  }

  /** The search, which may be refused as too large. */
  Request bounded(Request search, int groups) {
    return pages.bounded(search.withFormat(ReplyFormat.SMILE), groups);
  }

  void received(int groups, long bytes) {
    if (groups >= fewestTelling) {
      pages.received(groups, bytes);
    }
  }

  /** Learns from a request that was too large, and returns how many groups to ask for instead. */
  int refused(int groups, ClusterException tooLarge) {
    int fewer = Math.max(1, groups / SHRINKAGE);
    profile.learnFrom(tooLarge);
    if (tooLarge.hasType("circuit_breaking_exception")) {
      profile.limitBuckets(Math.max((int) fewestTelling, fewer * bucketsPerGroup));
    }
    pages.expectAtLeast(tooLarge.droppedBytes() / groups);
    return size(fewer);
  }

  @Override
  public void close() {
    pages.close();
  }
}
