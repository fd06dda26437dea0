package io.flatql.export;

import io.flatql.Column;
import io.flatql.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;

/**
 * Writes rows as text while they arrive, to somewhere other than a file.
 *
 * <pre>{@code
 * try (RowStream rows = relation.stream()) {
 *   TextFormat.CSV.write(rows.columns(), rows.iterator(), response.getWriter());
 * }
 * }</pre>
 */
public enum TextFormat {
  /** CSV with a header. Text that a spreadsheet would run as a formula gets an apostrophe first. */
  CSV,
  /** CSV with every value as it is, for programs. */
  RAW_CSV,
  /** One JSON object per row. */
  JSON_LINES;

  /** Writes all the rows. The caller flushes and closes the writer. */
  public void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
    if (this == JSON_LINES) {
      JsonLinesWriter.write(columns, rows, out);
    } else {
      new CsvWriter(this == CSV).write(columns, rows, out);
    }
  }
}
