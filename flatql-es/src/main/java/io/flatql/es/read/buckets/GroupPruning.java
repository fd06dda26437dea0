package io.flatql.es.read.buckets;

import java.util.List;

/** A way to fetch only the groups that a LIMIT or a HAVING can keep. */
sealed interface GroupPruning {
  /** One request returns the groups in the demand's order. */
  record Direct(BucketLayout grouping) implements GroupPruning {}

  /** Any groups will do, so only the documents with the keys of a few first ones are visited. */
  record SampledKeys(BucketLayout grouping) implements GroupPruning {}

  /**
   * Each key is ranked alone first. No group counts more than one of its keys does, so the groups
   * of one key's heaviest values are read, and must beat what its other values add up to.
   */
  record HeavyValues(List<BucketPlan> rankingsOfKeys, BucketLayout.Ranked grouping)
      implements GroupPruning {}
}
