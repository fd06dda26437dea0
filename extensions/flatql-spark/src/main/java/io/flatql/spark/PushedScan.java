package io.flatql.spark;

import io.flatql.FlatQL;
import io.flatql.Relation;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The part of each split that a query wants. FlatQL plans these steps with the statement, so they
 * reach the cluster where they can.
 *
 * @param columns those to select; null for all, which need not have distinct names
 */
record PushedScan(List<Condition> conditions, @Nullable StructType columns)
    implements Serializable {
  StructType schema(StructType whole) {
    return columns == null ? whole : columns;
  }

  Relation apply(Relation split) {
    Relation rows = split;
    for (Condition condition : conditions) {
      rows = rows.where(condition.sql(), condition.parameters().toArray());
    }
    if (columns == null) {
      return rows;
    }
    // A query that only counts wants no column, and a relation needs one.
    return columns.isEmpty()
        ? rows.select("true")
        : rows.select(Stream.of(columns.fieldNames()).map(FlatQL::quote).toArray(String[]::new));
  }
}
