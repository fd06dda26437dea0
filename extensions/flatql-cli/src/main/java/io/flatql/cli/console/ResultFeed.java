package io.flatql.cli.console;

import io.flatql.Canceller;
import io.flatql.Column;
import io.flatql.ColumnType;
import io.flatql.Explain;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.StatementListener;
import io.flatql.StatementStats;
import io.flatql.export.CellText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends one run to the page as events: its progress, its columns, its rows in chunks, and at the
 * end its figures and its explain.
 */
final class ResultFeed implements StatementListener {
  /** The page keeps the rows in memory, and a browser cannot scroll a much taller grid. */
  private static final int MOST_ROWS = 250_000;

  private static final long MOST_CHARACTERS = 100_000_000;
  private static final int CHUNK_ROWS = 2_000;

  private final ConsoleCall call;
  private final Canceller pageLeft = new Canceller();
  private volatile @Nullable StatementStats latest;
  private long characters;

  private record Heading(String name, String type, ColumnType.Kind kind) {}

  ResultFeed(ConsoleCall call) {
    this.call = call;
  }

  void send(Relation statement) throws IOException {
    RowStream rows = statement.cancelledBy(pageLeft).listener(this).stream();
    boolean isWhole;
    try (rows) {
      call.send(Map.of("columns", rows.columns().stream().map(ResultFeed::heading).toList()));
      isWhole = sendRows(rows.iterator());
    }
    Explain explain = rows.explain();
    call.send(
        Map.of(
            "isWhole", isWhole,
            "figures", Objects.requireNonNull(latest),
            "explain",
                Map.of(
                    "steps", explain.steps(),
                    "fetches", explain.fetches(),
                    "requests", explain.requests(),
                    "requestCount", explain.requestCount())));
  }

  @Override
  public void onProgress(StatementStats soFar) {
    try {
      call.send(Map.of("rowsFetched", soFar.rowsFetched()));
    } catch (IOException disconnected) {
      pageLeft.cancel();
    }
  }

  @Override
  public void onEnd(StatementStats total, @Nullable FlatQLException failure) {
    latest = total;
  }

  /** Says whether the page got all the rows. */
  private boolean sendRows(Iterator<Row> rows) throws IOException {
    List<List<@Nullable String>> chunk = new ArrayList<>();
    for (int count = 0;
        count < MOST_ROWS && characters < MOST_CHARACTERS && rows.hasNext();
        count++) {
      chunk.add(cells(rows.next()));
      if (chunk.size() == CHUNK_ROWS) {
        call.send(Map.of("rows", chunk));
        chunk.clear();
      }
    }
    call.send(Map.of("rows", chunk));
    return !rows.hasNext();
  }

  /** Cells travel as text, since JavaScript would round a long number. */
  private List<@Nullable String> cells(Row row) {
    List<@Nullable String> cells = new ArrayList<>();
    for (Object value : row.values()) {
      String cell = value == null ? null : CellText.of(value);
      characters += cell == null ? 1 : cell.length();
      cells.add(cell);
    }
    return cells;
  }

  private static Heading heading(Column column) {
    return new Heading(column.name(), column.type().toString(), column.type().kind());
  }
}
