package io.flatql.jdbc;

import io.flatql.ColumnType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A LIST. */
final class JdbcArray implements Array {
  private final JdbcType elementType;
  private final List<?> elements;

  JdbcArray(JdbcType elementType, List<?> elements) {
    this.elementType = elementType;
    this.elements = elements;
  }

  List<?> elements() {
    return elements;
  }

  @Override
  public String getBaseTypeName() {
    return elementType.name();
  }

  @Override
  public int getBaseType() {
    return elementType.number();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, elements.size());
  }

  /** An array of the elements' class, such as {@code String[]}, since callers cast to that. */
  @Override
  public Object getArray(long index, int count) throws SQLException {
    List<?> slice = slice(index, count);
    // A CachedRowSet replaces each map in the array by a wrapper of its own.
    Class<?> component =
        elementType.javaType() == Map.class ? Object.class : elementType.javaType();
    @Nullable Object[] array =
        (Object[]) java.lang.reflect.Array.newInstance(component, slice.size());
    for (int i = 0; i < array.length; i++) {
      Object element = elementType.present(slice.get(i));
      array[i] = element == null ? null : JdbcValues.convert(element, elementType.javaType());
    }
    return array;
  }

  @Override
  public Object getArray(Map<String, Class<?>> typeMap) throws SQLException {
    return getArray();
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> typeMap) throws SQLException {
    return getArray(index, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.size());
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    List<?> slice = slice(index, count);
    return JdbcResultSet.of(
        List.of(
            new JdbcColumn("INDEX", JdbcType.of(ColumnType.Kind.BIGINT)),
            new JdbcColumn("VALUE", elementType)),
        IntStream.range(0, slice.size())
            .mapToObj(i -> Arrays.asList(index + i, slice.get(i)))
            .toList());
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> typeMap) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> typeMap)
      throws SQLException {
    return getResultSet(index, count);
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return elements.toString();
  }

  private List<?> slice(long index, int count) throws SQLException {
    if (index < 1 || index > elements.size() + 1L || count < 0) {
      throw SqlErrors.misuse(
          "An array of %d has no %d elements from %d".formatted(elements.size(), count, index));
    }
    return elements.subList((int) index - 1, (int) Math.min(elements.size(), index - 1 + count));
  }
}
