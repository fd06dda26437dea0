package io.flatql;

import io.flatql.engine.vector.Batch;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.type.StructType;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The columns of one result, and how names find them. */
final class ResultColumns {
  private static final int AMBIGUOUS = -1;

  private final List<Column> columns;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final boolean[] holdsIntervals;

  ResultColumns(List<StructType.Field> fields) {
    columns = describe(fields);
    holdsIntervals = new boolean[fields.size()];
    for (int i = 0; i < fields.size(); i++) {
      exact.merge(fields.get(i).name(), i, (first, second) -> AMBIGUOUS);
      anyCase.merge(fields.get(i).name(), i, (first, second) -> AMBIGUOUS);
      holdsIntervals[i] = holdsIntervals(columns.get(i).type());
    }
  }

  static List<Column> describe(List<StructType.Field> fields) {
    return Exprs.map(fields, field -> new Column(field.name(), new ColumnType(field.type())));
  }

  List<Column> list() {
    return columns;
  }

  int position(String name) {
    Integer position = exact.get(name);
    if (position == null) {
      position = anyCase.get(name);
    }
    if (position == null) {
      throw new FlatQLException(
          QueryException.unknown(
              ErrorCode.UNKNOWN_COLUMN, "result column", name, exact.keySet(), Span.NONE));
    }
    if (position == AMBIGUOUS) {
      throw new FlatQLException(
          FlatQLException.Code.AMBIGUOUS_NAME,
          "Several result columns are called \""
              + name
              + "\". Name them apart with AS, or read them by position");
    }
    return position;
  }

  @Nullable Object value(Batch batch, int row, int position) {
    if (position < 0 || position >= holdsIntervals.length) {
      throw new FlatQLException(
          FlatQLException.Code.UNKNOWN_COLUMN,
          "There is no column at position %d: positions run from 0 to %d"
              .formatted(position, columns.size() - 1));
    }
    Object value = batch.column(position).get(row);
    return holdsIntervals[position] ? withPublicIntervals(value) : value;
  }

  private static boolean holdsIntervals(ColumnType type) {
    return type.kind() == ColumnType.Kind.INTERVAL
        || type.element().filter(ResultColumns::holdsIntervals).isPresent()
        || type.members().stream().anyMatch(member -> holdsIntervals(member.type()));
  }

  private static @Nullable Object withPublicIntervals(@Nullable Object value) {
    if (value instanceof io.flatql.planner.type.Interval interval) {
      return new Interval(interval.months(), interval.days(), interval.micros());
    }
    if (value instanceof List<?> list) {
      return list.stream().map(ResultColumns::withPublicIntervals).toList();
    }
    if (value instanceof Map<?, ?> struct) {
      Map<Object, @Nullable Object> members = new LinkedHashMap<>();
      struct.forEach((name, member) -> members.put(name, withPublicIntervals(member)));
      return Collections.unmodifiableMap(members);
    }
    return value;
  }
}
