package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The handle of a column that says whether a document matches a query.
 *
 * @param name what a hit's {@code matched_queries} holds if it does
 */
public record PredicateColumn(String name, JsonNode query) {}
