package io.flatql;

import io.flatql.engine.data.vector.Batch;
import io.flatql.internal.values.CellReader;
import io.flatql.internal.values.CellReaders;
import io.flatql.internal.values.ClientMapper;
import io.flatql.internal.values.RowReader;
import io.flatql.internal.values.RowReaders;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The columns of one result, how names find them, and how their cells are read. Thread-safe. */
final class ResultColumns {
  private static final int AMBIGUOUS = -1;

  private final List<StructType.Field> fields;
  private final ClientMapper mapper;
  private final List<Column> columns;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  // Threads may race to prepare a reader: they are immutable, so the loser only wastes its work.
  private final @Nullable PreparedCell[] cellReaders;
  private @Nullable PreparedRow rowReader;
  private @Nullable RowReader jsonReader;

  /** A column's readers, the latest first. */
  private record PreparedCell(Class<?> target, CellReader reader, @Nullable PreparedCell earlier) {}

  private record PreparedRow(Class<?> target, RowReader reader, @Nullable PreparedRow earlier) {}

  ResultColumns(List<StructType.Field> fields, ClientMapper mapper) {
    this.mapper = mapper;
    this.fields = fields;
    columns = describe(fields);
    cellReaders = new PreparedCell[fields.size()];
    for (int i = 0; i < fields.size(); i++) {
      exact.merge(fields.get(i).name(), i, (first, second) -> AMBIGUOUS);
      anyCase.merge(fields.get(i).name(), i, (first, second) -> AMBIGUOUS);
    }
  }

  static List<Column> describe(List<StructType.Field> fields) {
    return Items.map(fields, field -> new Column(field.name(), new ColumnType(field.type())));
  }

  /** Some of the columns, as those of a result of their own. */
  ResultColumns select(int[] positions) {
    return new ResultColumns(Arrays.stream(positions).mapToObj(fields::get).toList(), mapper);
  }

  List<Column> list() {
    return columns;
  }

  List<String> names() {
    return Items.map(fields, StructType.Field::name);
  }

  List<SqlType> types() {
    return Items.map(fields, StructType.Field::type);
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

  int checked(int position) {
    if (position < 0 || position >= cellReaders.length) {
      throw new FlatQLException(
          FlatQLException.Code.UNKNOWN_COLUMN,
          "There is no column at position %d: positions run from 0 to %d"
              .formatted(position, columns.size() - 1));
    }
    return position;
  }

  @Nullable Object cell(Batch batch, int row, int position, Class<?> target) {
    try {
      return cellReader(checked(position), target).read(batch.column(position), row);
    } catch (QueryException mismatch) {
      throw new FlatQLException(mismatch);
    }
  }

  @Nullable Object row(Batch batch, int row, Class<?> target) {
    try {
      return rowReader(target).read(batch.columns(), row);
    } catch (QueryException mismatch) {
      throw new FlatQLException(mismatch);
    }
  }

  @Nullable Object json(Batch batch, int row) {
    RowReader reader = jsonReader;
    if (reader == null) {
      reader = Failures.translate(() -> new RowReaders(fields, "", mapper).asJson());
      jsonReader = reader;
    }
    return reader.read(batch.columns(), row);
  }

  RowReader rowReader(Class<?> target) {
    for (PreparedRow known = rowReader; known != null; known = known.earlier()) {
      if (known.target() == target) {
        return known.reader();
      }
    }
    RowReader reader = Failures.translate(() -> RowReaders.ofResult(fields, target, mapper));
    rowReader = new PreparedRow(target, reader, rowReader);
    return reader;
  }

  private CellReader cellReader(int position, Class<?> target) {
    for (PreparedCell known = cellReaders[position]; known != null; known = known.earlier()) {
      if (known.target() == target) {
        return known.reader();
      }
    }
    StructType.Field field = fields.get(position);
    CellReader reader =
        new CellReaders(field.name(), target.getSimpleName(), mapper).of(field.type(), target);
    cellReaders[position] = new PreparedCell(target, reader, cellReaders[position]);
    return reader;
  }
}
