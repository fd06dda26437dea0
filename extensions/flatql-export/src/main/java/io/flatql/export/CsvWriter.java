package io.flatql.export;

import static java.util.stream.Collectors.joining;

import io.flatql.Column;
import io.flatql.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. NULL is an empty cell, and the empty string is {@code ""}. */
final class CsvWriter {
  private static final String FORMULA_STARTS = "=+-@＝＋－＠";

  /** Some spreadsheets split at semicolons and tabs, which would start a cell inside a value. */
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\r\n]|^\\s|\\s$|^$");

  /** A name such as {@code @timestamp} calls no function, and programs look for it as it is. */
  private static final Pattern FIELD_NAME = Pattern.compile("@[\\w.]+");

  private final boolean guardsFormulas;

  CsvWriter(boolean guardsFormulas) {
    this.guardsFormulas = guardsFormulas;
  }

  void write(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException {
    out.write(columns.stream().map(Column::name).map(this::header).collect(joining(",")));
    out.write('\n');
    while (rows.hasNext()) {
      Row row = rows.next();
      for (int i = 0; i < columns.size(); i++) {
        if (i > 0) {
          out.write(',');
        }
        out.write(cell(row.get(i)));
      }
      out.write('\n');
    }
  }

  private String header(String name) {
    return FIELD_NAME.matcher(name).matches() ? name : text(name);
  }

  private String cell(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    return CellText.isFiniteNumber(value) ? CellText.of(value) : text(CellText.of(value));
  }

  private String text(String text) {
    String safe = guardsFormulas && isFormula(text) ? "'" + text : text;
    return NEEDS_QUOTES.matcher(safe).find() ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
  }

  private static boolean isFormula(String text) {
    String visible = text.stripLeading();
    return !visible.isEmpty() && FORMULA_STARTS.indexOf(visible.charAt(0)) >= 0;
  }
}
