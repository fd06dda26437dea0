package io.flatql.testkit.data;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.testkit.TestElasticsearch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table whose rows are made on demand, the same each time, and never held together.
 *
 * @param name of the index or table that it becomes
 * @param rows each with a value for every column, in order
 */
public record GeneratedTable(String name, List<Column> columns, Supplier<Stream<List<?>>> rows) {

  /** What a column holds, as Elasticsearch and as SQL call it. */
  public enum ColumnType {
    /** A {@code String}. */
    KEYWORD("keyword", "VARCHAR"),
    /** An {@code Integer}. */
    INTEGER("integer", "INTEGER"),
    /** A {@code Long}. */
    LONG("long", "BIGINT"),
    /** A {@code Double}. */
    DOUBLE("double", "DOUBLE"),
    /** An {@code Instant} or a {@code LocalDate}. */
    DATE("date", "TIMESTAMP");

    private final String fieldType;
    private final String sqlType;

    ColumnType(String fieldType, String sqlType) {
      this.fieldType = fieldType;
      this.sqlType = sqlType;
    }
  }

  /** A column, and the field that it becomes. */
  public record Column(String name, ColumnType type) {}

  /** The same rows under another name. */
  public GeneratedTable named(String newName) {
    return new GeneratedTable(newName, columns, rows);
  }

  /**
   * The definition of an index with these fields, shards and no replicas, for the caller to edit.
   */
  public ObjectNode definition(int shards) {
    ObjectNode definition = JsonNodeFactory.instance.objectNode();
    definition.putObject("settings").put("number_of_shards", shards).put("number_of_replicas", 0);
    ObjectNode fields = definition.putObject("mappings").putObject("properties");
    columns.forEach(column -> fields.putObject(column.name()).put("type", column.type().fieldType));
    return definition;
  }

  /** Replaces the index of this name by one that has the definition and these rows. */
  public void loadInto(TestElasticsearch target, ObjectNode definition) {
    target.createIndex(name, definition.toString());
    target.load(name, documents());
  }

  /** Replaces the table of this name in a DuckDB database. */
  public void loadInto(Connection duckDb) throws SQLException {
    String types =
        columns.stream()
            .map(column -> quote(column.name()) + ": " + quote(column.type().sqlType))
            .collect(Collectors.joining(", "));
    try {
      Path file = Files.createTempFile("flatql-table", ".json");
      try (Statement statement = duckDb.createStatement()) {
        Files.write(file, documents());
        statement.execute(
            "CREATE OR REPLACE TABLE \"%s\" AS FROM read_ndjson(%s, columns = {%s})"
                .formatted(name.replace("\"", "\"\""), quote(file.toString()), types));
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rows as JSON objects. */
  public Iterable<String> documents() {
    return () -> rows.get().map(this::toJson).iterator();
  }

  private String toJson(List<?> row) {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      document.putPOJO(columns.get(i).name(), value instanceof Number ? value : value.toString());
    }
    return document.toString();
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
