package io.flatql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.flatql.engine.data.vector.Batch;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.RandomAccess;

/**
 * All the rows of a statement. It is immutable, and holds no thread, cluster context or off-heap
 * memory. Jackson writes it as an array of objects, so a controller can return it.
 *
 * <pre>{@code
 * record Employee(String name, int age) {}
 *
 * List<Employee> staff = flatql.query("SELECT name, age FROM employees").rows(Employee.class);
 * long count = flatql.query("SELECT count(*) FROM employees").one().getLong(0);
 * }</pre>
 */
public final class QueryResult {
  private final ResultColumns columns;
  private final List<Batch> batches;
  private final List<Row> rows;
  private final Explain explain;

  QueryResult(ResultColumns columns, List<Batch> batches, Explain explain) {
    this.columns = columns;
    this.batches = batches;
    this.rows = new Rows(columns, batches);
    this.explain = explain;
  }

  /** The columns, in order. */
  public List<Column> columns() {
    return columns.list();
  }

  /** The rows, in the statement's order if it has one. */
  @JsonValue
  public List<Row> rows() {
    return rows;
  }

  /**
   * The rows as records, beans or single values; see {@link Row#as}. Columns that do not fit the
   * class are a failure even if there are no rows.
   */
  public <T> List<T> rows(Class<T> type) {
    columns.rowReader(type);
    List<T> objects = new ArrayList<>(rows.size());
    for (Batch batch : batches) {
      for (int i = 0; i < batch.rowCount(); i++) {
        objects.add(new Row(columns, batch, i).as(type));
      }
    }
    return Collections.unmodifiableList(objects);
  }

  /** The only row. No row, or more than one, is a failure. */
  public Row one() {
    if (rows.size() != 1) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_VALUE, "Expected one row, but there are " + rows.size());
    }
    return rows.get(0);
  }

  /** The first row, or empty if there is none. */
  public Optional<Row> first() {
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(0));
  }

  /** How the statement ran, with the Query DSL that it sent. */
  public Explain explain() {
    return explain;
  }

  /** The first 100 rows as a table, and the number of rows. */
  @Override
  public String toString() {
    return TextTable.render(columns(), rows);
  }

  ResultColumns resultColumns() {
    return columns;
  }

  List<Batch> batches() {
    return batches;
  }

  /** A view of batches as rows, so that a large result costs no object per row. */
  private static final class Rows extends AbstractList<Row> implements RandomAccess {
    private final ResultColumns columns;
    private final List<Batch> batches;
    private final int[] starts;

    Rows(ResultColumns columns, List<Batch> batches) {
      this.columns = columns;
      this.batches = batches;
      starts = new int[batches.size() + 1];
      for (int i = 0; i < batches.size(); i++) {
        starts[i + 1] = Math.addExact(starts[i], batches.get(i).rowCount());
      }
    }

    @Override
    public Row get(int index) {
      int found = Arrays.binarySearch(starts, Objects.checkIndex(index, size()));
      int batch = found >= 0 ? found : -found - 2;
      return new Row(columns, batches.get(batch), index - starts[batch]);
    }

    @Override
    public int size() {
      return starts[batches.size()];
    }
  }
}
