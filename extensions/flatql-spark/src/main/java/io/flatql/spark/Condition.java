package io.flatql.spark;

import io.flatql.FlatQL;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;

/** One of Spark's filters in SQL, with its values as parameters. */
record Condition(String sql, List<Object> parameters) implements Serializable {
  private static final Set<DataType> PLAIN_TYPES =
      Set.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType);

  /** Translates comparisons of a column with values, which mean the same in both languages. */
  static Optional<Condition> of(Expression filter, StructType schema) {
    if (filter instanceof NamedReference column) {
      return Optional.of(List.of(column.fieldNames()))
          .filter(path -> path.size() == 1 && schema.getFieldIndex(path.get(0)).isDefined())
          .map(path -> column(path.get(0), schema));
    }
    if (filter instanceof Literal<?> literal) {
      return value(literal).map(value -> new Condition("?", List.of(value)));
    }
    if (!(filter instanceof Predicate predicate)) {
      return Optional.empty();
    }
    List<Condition> operands = new ArrayList<>();
    for (Expression child : predicate.children()) {
      of(child, schema).ifPresent(operands::add);
    }
    if (operands.isEmpty() || operands.size() < predicate.children().length) {
      return Optional.empty();
    }
    List<Object> parameters =
        operands.stream().flatMap(operand -> operand.parameters.stream()).toList();
    return sql(predicate.name(), operands.stream().map(Condition::sql).toList())
        .map(sql -> new Condition("(" + sql + ")", parameters));
  }

  /** Spark compares every string as text, so an address or JSON must be compared as text too. */
  private static Condition column(String name, StructType schema) {
    String quoted = FlatQL.quote(name);
    boolean isString = schema.apply(name).dataType().equals(DataTypes.StringType);
    return new Condition(isString ? "CAST(" + quoted + " AS VARCHAR)" : quoted, List.of());
  }

  private static Optional<String> sql(String operator, List<String> operands) {
    String first = operands.get(0);
    String others = operands.stream().skip(1).collect(Collectors.joining(", "));
    return Optional.ofNullable(
        switch (operator) {
          case "=", "<>", "<", "<=", ">", ">=", "AND", "OR" ->
              first + " " + operator + " " + others;
          case "NOT" -> "NOT " + first;
          case "IN" -> first + " IN (" + others + ")";
          case "IS_NULL" -> first + " IS NULL";
          case "IS_NOT_NULL" -> first + " IS NOT NULL";
          case "STARTS_WITH" -> "starts_with(" + first + ", " + others + ")";
          default -> null;
        });
  }

  private static Optional<Object> value(Literal<?> literal) {
    DataType type = literal.dataType();
    return Optional.<Object>ofNullable(literal.value())
        .map(
            value -> {
              if (type.equals(DataTypes.DateType)) {
                return LocalDate.ofEpochDay((Integer) value);
              }
              if (type.equals(DataTypes.TimestampType)) {
                return Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS);
              }
              if (type.equals(DataTypes.StringType)) {
                return value.toString();
              }
              if (value instanceof Decimal decimal) {
                return decimal.toJavaBigDecimal();
              }
              return PLAIN_TYPES.contains(type) ? value : null;
            });
  }
}
