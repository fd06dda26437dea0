package io.flatql.es.decode;

/** Says whether a reply holds values as they were written or as they were indexed. */
public enum ValueForm {
  /** As they were written. */
  WRITTEN,
  /**
   * As they were written, except for fractions. To filter {@code _source} Elasticsearch parses it
   * and prints it again, so 2.50 comes as 2.5 and 1790856000.5 as 1.7908560005E9.
   */
  FILTERED,
  /** Printed from what was indexed, with dates in {@link HitLocation#DATE_FORMAT}. */
  INDEXED
}
