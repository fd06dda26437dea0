package io.flatql.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.flatql.Column;
import io.flatql.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;

/** One JSON object per row. */
final class JsonLinesWriter {
  private JsonLinesWriter() {}

  static void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
    List<String> names = ColumnNames.distinct(columns);
    try (JsonGenerator json = CellText.JSON.createGenerator(out).setRootValueSeparator(null)) {
      while (rows.hasNext()) {
        Row row = rows.next();
        json.writeStartObject();
        for (int i = 0; i < names.size(); i++) {
          json.writeFieldName(names.get(i));
          CellText.writeJson(row.get(i), json);
        }
        json.writeEndObject();
        json.writeRaw('\n');
      }
    }
  }
}
