package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The handle of a column that says whether a document matches a query.
 *
 * @param name what a hit's {@code matched_queries} holds if it does
 * @param isHighlighted whether the statement searches with it, so that highlights show its words
 */
public record PredicateColumn(String name, JsonNode query, boolean isHighlighted)
    implements SearchColumn {}
