package io.flatql.cli;

import io.flatql.Column;
import io.flatql.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;

/** Prints rows as text while they arrive. */
interface RowPrinter {
  void print(List<Column> columns, Iterator<Row> rows, Writer out) throws IOException;
}
