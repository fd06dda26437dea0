package io.flatql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.flatql.engine.data.vector.Batch;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result. Columns are found by name, whatever its case, or by position from 0.
 *
 * <p>Every getter returns null for NULL. A typed getter converts where nothing is lost, and
 * otherwise throws a {@link FlatQLException}.
 */
public final class Row {
  private final ResultColumns columns;
  private final Batch batch;
  private final int row;

  Row(ResultColumns columns, Batch batch, int row) {
    this.columns = columns;
    this.batch = batch;
    this.row = row;
  }

  /** The value, of the class that {@link ColumnType.Kind#javaType} names. */
  public @Nullable Object get(int position) {
    return columns.cell(batch, row, position, Object.class);
  }

  /** The value, of the class that {@link ColumnType.Kind#javaType} names. */
  public @Nullable Object get(String name) {
    return get(columns.position(name));
  }

  /** Whether the value is NULL. */
  public boolean isNull(int position) {
    return batch.column(columns.checked(position)).isNull(row);
  }

  /** Whether the value is NULL. */
  public boolean isNull(String name) {
    return isNull(columns.position(name));
  }

  /**
   * The row as a record or a bean or, if it has one column, as that column's value.
   *
   * <p>Names match whatever their case and punctuation, so {@code unit_price} fills {@code
   * unitPrice}. Every component of a record needs a column; a bean's setters and public fields do
   * not, and surplus columns are ignored. A LIST fills a {@code List} or {@code Set}, and a STRUCT
   * or the dotted columns of an object fill a nested record or bean. Values convert as in {@link
   * #get(int, Class)}, and may be wrapped in an {@code Optional}.
   *
   * <p>A row that has only {@code _source} is read by the client's own mapper, and so is any class
   * that is neither a record nor a bean.
   *
   * <pre>{@code
   * Product product = flatql.query("SELECT _source FROM products LIMIT 1").one().as(Product.class);
   * }</pre>
   *
   * @return null only for a single value that is NULL
   */
  @SuppressWarnings("unchecked") // Class.cast would refuse the wrapper of a primitive type.
  public <T> @Nullable T as(Class<T> type) {
    return (T) columns.row(batch, row, type);
  }

  /**
   * The value as the given class: any value as a String, a number as any numeric class that holds
   * it, a string as an enum or a UUID, a DATE or TIMESTAMP as a class of {@code java.time} in UTC,
   * an INTERVAL as a Duration or Period, and a STRUCT as a record or bean. A JSON value, and any
   * other class, is left to the client's mapper.
   */
  @SuppressWarnings("unchecked") // Class.cast would refuse the wrapper of a primitive type.
  public <T> @Nullable T get(int position, Class<T> type) {
    return (T) columns.cell(batch, row, position, type);
  }

  /** The value as the given class. */
  public <T> @Nullable T get(String name, Class<T> type) {
    return get(columns.position(name), type);
  }

  /** Any value as text. */
  public @Nullable String getString(int position) {
    return get(position, String.class);
  }

  /** Any value as text. */
  public @Nullable String getString(String name) {
    return get(name, String.class);
  }

  /** A BOOLEAN. */
  public @Nullable Boolean getBoolean(int position) {
    return get(position, Boolean.class);
  }

  /** A BOOLEAN. */
  public @Nullable Boolean getBoolean(String name) {
    return get(name, Boolean.class);
  }

  /** A whole number that fits an int. */
  public @Nullable Integer getInt(int position) {
    return get(position, Integer.class);
  }

  /** A whole number that fits an int. */
  public @Nullable Integer getInt(String name) {
    return get(name, Integer.class);
  }

  /** A whole number that fits a long. */
  public @Nullable Long getLong(int position) {
    return get(position, Long.class);
  }

  /** A whole number that fits a long. */
  public @Nullable Long getLong(String name) {
    return get(name, Long.class);
  }

  /** A number that a double holds. */
  public @Nullable Double getDouble(int position) {
    return get(position, Double.class);
  }

  /** A number that a double holds. */
  public @Nullable Double getDouble(String name) {
    return get(name, Double.class);
  }

  /** Any finite number. */
  public @Nullable BigDecimal getBigDecimal(int position) {
    return get(position, BigDecimal.class);
  }

  /** Any finite number. */
  public @Nullable BigDecimal getBigDecimal(String name) {
    return get(name, BigDecimal.class);
  }

  /** A TIMESTAMP, or the midnight in UTC of a DATE. */
  public @Nullable Instant getInstant(int position) {
    return get(position, Instant.class);
  }

  /** A TIMESTAMP, or the midnight in UTC of a DATE. */
  public @Nullable Instant getInstant(String name) {
    return get(name, Instant.class);
  }

  /** A DATE. */
  public @Nullable LocalDate getLocalDate(int position) {
    return get(position, LocalDate.class);
  }

  /** A DATE. */
  public @Nullable LocalDate getLocalDate(String name) {
    return get(name, LocalDate.class);
  }

  /** A LIST. */
  public @Nullable List<?> getList(int position) {
    return get(position, List.class);
  }

  /** A LIST. */
  public @Nullable List<?> getList(String name) {
    return get(name, List.class);
  }

  /** A STRUCT, with its members in order. */
  public @Nullable Map<?, ?> getMap(int position) {
    return get(position, Map.class);
  }

  /** A STRUCT, with its members in order. */
  public @Nullable Map<?, ?> getMap(String name) {
    return get(name, Map.class);
  }

  /** All the values, by position. */
  public List<@Nullable Object> values() {
    return IntStream.range(0, batch.columns().size()).mapToObj(this::get).toList();
  }

  /**
   * The values by the names of their columns, in order. Two columns of one name are a failure.
   *
   * <pre>{@code
   * Map<String, Object> order = flatql.query("FROM orders WHERE id = ?", 7).one().toMap();
   * }</pre>
   */
  public Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    columns.names().forEach(name -> values.put(name, get(name)));
    return Collections.unmodifiableMap(values);
  }

  /**
   * Jackson writes a row as an object, with times as ISO text and JSON cells as their structure.
   */
  @JsonValue
  @Nullable Object toJsonValue() {
    return columns.json(batch, row);
  }

  /** Rows are equal if their values are. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that && values().equals(that.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  @Override
  public String toString() {
    return IntStream.range(0, batch.columns().size())
        .mapToObj(i -> columns.list().get(i).name() + "=" + get(i))
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
