package io.flatql.spark;

import io.flatql.Column;
import io.flatql.ColumnType;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Which Spark type stands for which SQL type. */
final class SparkTypes {
  private SparkTypes() {}

  static StructType schema(List<Column> columns) {
    return DataTypes.createStructType(
        columns.stream()
            .map(column -> DataTypes.createStructField(column.name(), of(column.type()), true))
            .toList());
  }

  private static DataType of(ColumnType type) {
    return switch (type.kind()) {
      case NULL -> DataTypes.NullType;
      case BOOLEAN -> DataTypes.BooleanType;
      case TINYINT -> DataTypes.ByteType;
      case SMALLINT -> DataTypes.ShortType;
      case INTEGER -> DataTypes.IntegerType;
      case BIGINT -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case VARCHAR -> DataTypes.StringType;
      case TIME ->
          throw new IllegalArgumentException(
              "Spark has no type for a TIME. Cast it to VARCHAR in the statement");
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case INTERVAL -> DataTypes.CalendarIntervalType;
      case LIST -> DataTypes.createArrayType(of(type.element().orElseThrow()));
      case STRUCT -> schema(type.members());
    };
  }
}
