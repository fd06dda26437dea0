package io.flatql.es.pushdown;

/** The handle of a column that a search computes for each hit, and that no field holds. */
public sealed interface SearchColumn
    permits PredicateColumn, MatchingObjects, Highlight, KnnHandle {}
