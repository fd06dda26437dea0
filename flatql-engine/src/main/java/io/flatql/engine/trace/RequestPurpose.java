package io.flatql.engine.trace;

/** Why a statement sent a request. */
public enum RequestPurpose {
  /** To learn a table's indices, mappings or settings. */
  SCHEMA,
  /** To confirm that a cached schema still holds. */
  SCHEMA_CHECK,
  /** To learn from documents what a mapping does not say, such as which fields hold arrays. */
  SAMPLE,
  /** To open, renew or close a point in time. */
  POINT_IN_TIME,
  /** To count or estimate rows, for the plan. */
  COUNT,
  /** To prove that a read is whole and exact. */
  GUARD,
  /** To fetch rows or groups. */
  READ
}
