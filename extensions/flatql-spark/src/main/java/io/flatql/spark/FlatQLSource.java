package io.flatql.spark;

import io.flatql.FlatQL;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * What Spark finds under {@code format("flatql")}.
 *
 * <pre>{@code
 * Dataset<Row> orders =
 *     spark.read().format("flatql").option("url", url).option("query", "SELECT * FROM orders").load();
 * }</pre>
 */
public final class FlatQLSource implements TableProvider, DataSourceRegister {
  @Override
  public String shortName() {
    return "flatql";
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap given) {
    ReadOptions options = new ReadOptions(given.asCaseSensitiveMap());
    FlatQL flatql = DriverResources.of(SparkSession.active()).flatql(options.connection());
    return SparkTypes.schema(options.statement(flatql).columns());
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> given) {
    return new StatementTable(new ReadOptions(given), schema);
  }
}
