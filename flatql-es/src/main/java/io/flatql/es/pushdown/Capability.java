package io.flatql.es.pushdown;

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
  DOC_VALUES,
  ESQL
}
