package io.flatql.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes the filters and columns that Spark offers a scan. */
final class StatementScanBuilder
    implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final ReadOptions options;
  private final StructType schema;
  private final boolean hasDistinctNames;
  private final List<Predicate> pushed = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private @Nullable StructType columns;

  StatementScanBuilder(ReadOptions options, StructType schema) {
    this.options = options;
    this.schema = schema;
    this.hasDistinctNames =
        Stream.of(schema.fieldNames()).map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
            == schema.size();
  }

  /** Spark is left to apply every filter too, which costs little. */
  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    for (Predicate predicate : predicates) {
      Condition.of(predicate, schema)
          .filter(condition -> hasDistinctNames)
          .ifPresent(
              condition -> {
                pushed.add(predicate);
                conditions.add(condition);
              });
    }
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }

  /** A struct is read whole, though Spark may ask for only some of its members. */
  @Override
  public void pruneColumns(StructType required) {
    if (hasDistinctNames) {
      columns =
          new StructType(
              Stream.of(required.fieldNames()).map(schema::apply).toArray(StructField[]::new));
    }
  }

  @Override
  public Scan build() {
    return new StatementScan(options, schema, new PushedScan(List.copyOf(conditions), columns));
  }
}
