package io.flatql.es.check;

/** Requests in flight that show whether the schemas of some tables may be out of date. */
interface SchemaCheck {
  /** Waits for the replies. False means that the schemas must be loaded again to be sure. */
  boolean passes();
}
