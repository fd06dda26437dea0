package io.flatql.es.read.buckets;

/**
 * Slower forms of a request, each taken once a reply has shown that the fast form is not exact.
 *
 * @param countsDocuments whether to count documents by a metric, because a {@code _doc_count} field
 *     inflates the buckets' own counts
 * @param sortsExtremes whether to find the least and greatest long by sorting, because doubles
 *     round them
 * @param groupsByValue whether to make a bucket of each value, because a histogram's bucket held
 *     values with different keys
 * @param writesPerBucket how many sequence numbers a bucket may span, so that its sums stay exact
 *     as doubles; 0 for any
 */
record RequestFallbacks(
    boolean countsDocuments, boolean sortsExtremes, boolean groupsByValue, long writesPerBucket) {
  static final RequestFallbacks NONE = new RequestFallbacks(false, false, false, 0);

  RequestFallbacks and(RequestFallbacks more) {
    return new RequestFallbacks(
        countsDocuments || more.countsDocuments,
        sortsExtremes || more.sortsExtremes,
        groupsByValue || more.groupsByValue,
        writesPerBucket > 0 ? writesPerBucket : more.writesPerBucket);
  }
}
