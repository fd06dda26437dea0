package io.flatql.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.Relation;
import io.flatql.Row;
import io.flatql.RowStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;

/** Exports to one file of UTF-8 text, which is compressed if its name ends in {@code .gz}. */
final class TextFile {
  static final String GZIP_EXTENSION = ".gz";
  private static final int BUFFER_SIZE = 1 << 16;

  private TextFile() {}

  static boolean isGzip(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(GZIP_EXTENSION);
  }

  static ExportResult write(Relation relation, TextFormat format, Path file, boolean overwrite)
      throws IOException {
    try (RowStream rows = relation.stream();
        PendingOutput output = PendingOutput.file(file, overwrite)) {
      CountedRows counted = new CountedRows(rows.iterator());
      try (OutputStream bytes = Files.newOutputStream(output.draft());
          OutputStream encoded = isGzip(file) ? new GZIPOutputStream(bytes, BUFFER_SIZE) : bytes;
          Writer out = new BufferedWriter(new OutputStreamWriter(encoded, UTF_8), BUFFER_SIZE)) {
        format.write(rows.columns(), counted, out);
      }
      long size = Files.size(output.draft());
      output.publish();
      return new ExportResult(counted.count, 1, size, rows.explain());
    }
  }

  private static final class CountedRows implements Iterator<Row> {
    private final Iterator<Row> rows;
    private long count;

    CountedRows(Iterator<Row> rows) {
      this.rows = rows;
    }

    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public Row next() {
      count++;
      return rows.next();
    }
  }
}
