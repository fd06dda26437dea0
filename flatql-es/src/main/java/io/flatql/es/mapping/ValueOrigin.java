package io.flatql.es.mapping;

/** Where a field's values can be read. */
public enum ValueOrigin {
  /** In {@code _source}, as they were written. */
  SOURCE,

  /** In a {@code _source} that Elasticsearch rebuilds from doc values and stored fields. */
  SYNTHETIC_SOURCE,
  /** Left out of {@code _source}: only doc values or a stored field can have them. */
  NOT_IN_SOURCE,
  /** Gathered by the {@code fields} option, as those of a {@code copy_to} target are. */
  GATHERED,
  /** Computed for each search, and returned by the {@code fields} option. */
  RUNTIME;

  public boolean isInSource() {
    return this == SOURCE || this == SYNTHETIC_SOURCE;
  }
}
