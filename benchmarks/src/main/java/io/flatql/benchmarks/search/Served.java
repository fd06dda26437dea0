package io.flatql.benchmarks.search;

import java.util.List;

/**
 * What one call of the endpoint returned, and what it took.
 *
 * @param lines the hits in their order, then the total, then the facets' counts in sorted order
 * @param bytes of all replies, before compression
 */
record Served(List<String> lines, long bytes, int requests, int roundTrips) {}
