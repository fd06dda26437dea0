package io.flatql.es.mapping;

import io.flatql.planner.catalog.TableColumn;

/** The handle of a column whose rows are the nested objects of another column, not documents. */
public record ObjectMember(TableColumn object, String path) {}
