package io.flatql.benchmarks.measure;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.QueryResult;
import io.flatql.Row;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A summary of rows that does not depend on their order. Making it reads every cell. */
public final class Digest {
  private static final double TOLERANCE = 1e-6;

  private long cells;
  private long texts;
  private double numbers;
  private boolean isUnread;

  public static Digest of(QueryResult result) {
    return of(result.rows(), result.columns().size());
  }

  public static Digest of(Iterable<Row> rows, int width) {
    Digest digest = new Digest();
    for (Row row : rows) {
      for (int i = 0; i < width; i++) {
        digest.add(row.get(i));
      }
    }
    return digest;
  }

  public static Digest of(Connection connection, String sql) throws SQLException {
    Digest digest = new Digest();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int i = 1; i <= width; i++) {
          digest.add(rows.getObject(i));
        }
      }
    }
    return digest;
  }

  /** The summary of rows that were only counted. It agrees with any that has as many cells. */
  public static Digest ofUnreadCells(long cells) {
    Digest digest = new Digest();
    digest.cells = cells;
    digest.isUnread = true;
    return digest;
  }

  public void add(@Nullable Object cell) {
    cells++;
    if (cell instanceof JsonNode node) {
      numbers += node.isNumber() ? node.doubleValue() : 0;
      texts += node.isTextual() ? node.textValue().hashCode() : 0;
    } else if (cell instanceof Number number) {
      numbers += number.doubleValue();
    } else if (cell instanceof String text) {
      texts += text.hashCode();
    }
  }

  public void addAll(Digest other) {
    cells += other.cells;
    texts += other.texts;
    numbers += other.numbers;
  }

  /** Throws unless the answers agree: a time means nothing without the right one. */
  public void requireSame(Digest other, String job) {
    boolean sameValues =
        texts == other.texts && Math.abs(numbers - other.numbers) <= TOLERANCE * Math.abs(numbers);
    if (cells != other.cells || !(sameValues || isUnread || other.isUnread)) {
      throw new IllegalStateException(job + " gives " + this + ", and not " + other);
    }
  }

  @Override
  public String toString() {
    return "%d cells, text hash %d, numbers adding up to %f".formatted(cells, texts, numbers);
  }
}
