package io.flatql.es.profile;

/** Work that the cluster may be given, beyond returning {@code _source} page by page. */
public enum Capability {
  /** The queries term, terms, range, exists, ids and bool. */
  FILTERS,
  /** Prefix queries and ranges of strings, which a cluster can refuse as expensive. */
  STRING_RANGES,
  /** Wildcard and nested queries, and those on fields without an index, which it can refuse too. */
  EXPENSIVE_QUERIES,
  /** Full-text queries that narrow a comparison, CIDR blocks, and parent/child fields. */
  RICH_QUERIES,
  SORTS,
  AGGREGATIONS,
  /** The {@code random_sampler} aggregation, with a seed for each shard. */
  RANDOM_SAMPLES,
  /** The options {@code docvalue_fields} and {@code fields} of a search. */
  DOC_VALUES,
  /** Fields that a search defines in its {@code runtime_mappings}. */
  RUNTIME_FIELDS,
  ESQL,
  /** The parameter {@code k} of a kNN query. */
  KNN_K,
  /** An {@code index_filter} on a point in time. */
  FILTERED_SNAPSHOTS,
  /** The parameter {@code local}, which keeps a request for mappings from the master node. */
  LOCAL_METADATA
}
