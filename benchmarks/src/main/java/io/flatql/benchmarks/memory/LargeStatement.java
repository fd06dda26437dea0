package io.flatql.benchmarks.memory;

import io.flatql.FlatQL;
import io.flatql.Row;
import io.flatql.RowStream;
import java.util.BitSet;
import java.util.Objects;

/** The statements that must stream in a small heap. Each gives one row for each id. */
enum LargeStatement {
  JOIN("SELECT a.name, a.note, b.id, b.note FROM %1$s a JOIN %1$s b ON a.partner = b.id") {
    @Override
    boolean isRight(Row row, long id, long position, WideTable table) {
      long partner = table.partner(id);
      return hasNote(row, 1, id) && number(row, 2) == partner && hasNote(row, 3, partner);
    }
  },
  SORT("SELECT name, note FROM %s t ORDER BY -partner DESC") {
    @Override
    boolean isRight(Row row, long id, long position, WideTable table) {
      return hasNote(row, 1, id) && table.partner(id) == position;
    }
  },
  WINDOW(
      "SELECT name, note, row_number() OVER w, sum(id) OVER w FROM %s t"
          + " WINDOW w AS (PARTITION BY bucket ORDER BY id)") {
    @Override
    boolean isRight(Row row, long id, long position, WideTable table) {
      long rank = id / WideTable.BUCKETS + 1;
      return hasNote(row, 1, id)
          && number(row, 2) == rank
          && number(row, 3) == rank * (id % WideTable.BUCKETS + id) / 2;
    }
  },
  AGGREGATE("SELECT name, max(note), count(*), sum(partner) FROM %s t GROUP BY name") {
    @Override
    boolean isRight(Row row, long id, long position, WideTable table) {
      return hasNote(row, 1, id) && number(row, 2) == 1 && number(row, 3) == table.partner(id);
    }
  },
  /** One that the cluster can compute. */
  COUNTS("SELECT name, count(*), sum(partner) FROM %s t GROUP BY name") {
    @Override
    boolean isRight(Row row, long id, long position, WideTable table) {
      return number(row, 1) == 1 && number(row, 2) == table.partner(id);
    }
  };

  private final String template;

  LargeStatement(String template) {
    this.template = template;
  }

  abstract boolean isRight(Row row, long id, long position, WideTable table);

  /** Streams the statement, and throws unless every cell is right and every id comes once. */
  void runAndCheck(FlatQL flatql, WideTable table) {
    BitSet seen = new BitSet(table.rows());
    long position = 0;
    try (RowStream rows = flatql.stream(template.formatted(table.sql()))) {
      for (Row row : rows) {
        long id = WideTable.idOfName(Objects.requireNonNull(row.getString(0)));
        if (!isRight(row, id, position++, table)) {
          throw new IllegalStateException(this + " gave a wrong row: " + row);
        }
        seen.set(Math.toIntExact(id));
      }
    }
    if (position != table.rows() || seen.nextClearBit(0) != table.rows()) {
      throw new IllegalStateException(this + " lost or repeated rows: it gave " + position);
    }
  }

  private static long number(Row row, int column) {
    return Objects.requireNonNull(row.getLong(column));
  }

  private static boolean hasNote(Row row, int column, long id) {
    return WideTable.note(id).equals(row.getString(column));
  }
}
