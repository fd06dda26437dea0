package io.flatql.es.profile;

/**
 * The changes to Elasticsearch that FlatQL must know of. Each has the first value of {@code
 * index.version.created} that an index made after the change can have.
 */
enum ServerChange {
  /** 8.14. */
  SHARD_SEEDS(8_505_000),
  /** 8.16. */
  LOGS_IGNORE_MALFORMED(8_514_000),
  /** 9.1. Every node answers requests for mappings itself, and {@code local} is deprecated. */
  ALWAYS_LOCAL_METADATA(9_021_000),
  /** 9.1. Logs and time series keep {@code _seq_no} in doc values alone. */
  SEQUENCE_NUMBERS_WITHOUT_POINTS(9_027_000),
  /** 9.2. */
  VECTORS_OUTSIDE_SOURCE(9_035_000),
  /** 9.3. Logs and time series may replace a field's index by a sparse index of its doc values. */
  DOC_VALUE_SKIPPERS(9_043_000);

  private final int indexVersion;

  ServerChange(int indexVersion) {
    this.indexVersion = indexVersion;
  }

  boolean isIn(int version) {
    return version >= indexVersion;
  }
}
