package io.flatql.generated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.testkit.TestElasticsearch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Three tables with the same columns under random mappings, both as indices and as the DuckDB
 * tables that they mean. The last is a pattern over indices that are mapped differently.
 */
public final class World {
  /** The tables, as a statement names them. */
  public static final List<String> TABLES = List.of("gen_a", "gen_b", "gen_c-*");

  /** The columns that hold arrays. */
  public static final List<String> LISTS = List.of("tags", "nums");

  static final Map<String, ValueKind> COLUMNS = columns();

  /** A table shares only the first and the last of its values of {@code band} with others. */
  private static final int BAND = 7;

  private static final int MOST_ROWS = 72;

  /** Half of this is more than a page of the default size. */
  private static final int MOST_ROWS_IF_LARGE = 20_500;

  private final Dice dice;
  private final TestElasticsearch cluster;
  private final DuckDb duckDb;
  private final List<String> definitions = new ArrayList<>();
  private int nextId;

  /** Replaces the tables in both. */
  public World(long seed, TestElasticsearch cluster, DuckDb duckDb) {
    this(seed, cluster, duckDb, MOST_ROWS);
  }

  /** The same, but the first table takes several batches and pages of the default sizes. */
  public static World large(long seed, TestElasticsearch cluster, DuckDb duckDb) {
    return new World(seed, cluster, duckDb, MOST_ROWS_IF_LARGE);
  }

  private World(long seed, TestElasticsearch cluster, DuckDb duckDb, int mostRows) {
    this.dice = new Dice(seed);
    this.cluster = cluster;
    this.duckDb = duckDb;
    // DuckDB has no addresses built in. An enum in their order compares and sorts as they do.
    duckDb.execute(
        ValueKind.ADDRESS.values.stream()
            .collect(Collectors.joining("', '", "CREATE TYPE IF NOT EXISTS IP AS ENUM ('", "')")));
    for (String table : TABLES) {
      String columns =
          COLUMNS.entrySet().stream()
              .map(
                  column ->
                      '"'
                          + column.getKey()
                          + "\" "
                          + column.getValue().sqlType
                          + (LISTS.contains(column.getKey()) ? "[]" : ""))
              .collect(Collectors.joining(", "));
      duckDb.execute(
          "CREATE OR REPLACE TABLE \"" + table + "\" (id INTEGER, band INTEGER, " + columns + ")");
      nextId = 0;
      if (table.endsWith("*")) {
        createIndex(table, table.replace("*", "1"), 15, "");
        createIndex(table, table.replace("*", "2"), 15, dice.pick("s", "i", "ts", "d"));
      } else {
        createIndex(table, table, table.equals(TABLES.get(0)) ? mostRows : 40, "");
      }
    }
  }

  @Override
  public String toString() {
    return String.join("\n", definitions);
  }

  private static Map<String, ValueKind> columns() {
    Map<String, ValueKind> columns = new LinkedHashMap<>();
    List.of("s", "u", "o.city", "tags").forEach(name -> columns.put(name, ValueKind.TEXT));
    List.of("i", "j", "nums").forEach(name -> columns.put(name, ValueKind.INTEGER));
    columns.put("l", ValueKind.BIGINT);
    columns.put("d", ValueKind.DOUBLE);
    columns.put("f", ValueKind.FLOAT);
    columns.put("b", ValueKind.BOOLEAN);
    columns.put("ts", ValueKind.TIMESTAMP);
    columns.put("addr", ValueKind.ADDRESS);
    return columns;
  }

  private void createIndex(String table, String index, int mostRows, String lacking) {
    Map<String, FieldHistory> fields = new LinkedHashMap<>();
    boolean isPlain = dice.oneIn(3);
    COLUMNS.forEach(
        (name, kind) ->
            fields.put(name, FieldHistory.of(name, kind, LISTS.contains(name), isPlain, dice)));
    fields.remove(lacking);
    ObjectNode before = mappings(fields.values(), FieldHistory::addFirstMapping);
    ObjectNode after = mappings(fields.values(), FieldHistory::addChange);
    ObjectNode definition = JsonNodeFactory.instance.objectNode().set("mappings", before);
    ObjectNode settings = definition.putObject("settings").put("number_of_replicas", 0);
    settings.put("number_of_shards", 1 + dice.below(2));
    if (dice.oneIn(4) && mostRows <= MOST_ROWS) {
      settings.put("max_result_window", 12).put("max_terms_count", 4);
    }
    definitions.add(index + " " + definition + ", then " + after);
    cluster.createIndex(index, definition.toString());
    int rows = mostRows / 2 + dice.below(Math.min(mostRows / 2, MOST_ROWS));
    load(table, index, fields, rows / 2, true);
    cluster.request("PUT", "/" + index + "/_mapping", after.toString());
    load(table, index, fields, rows - rows / 2, false);
  }

  private static ObjectNode mappings(
      Collection<FieldHistory> fields, BiConsumer<FieldHistory, ObjectNode> add) {
    ObjectNode mappings = JsonNodeFactory.instance.objectNode();
    mappings.withObject("/properties/id").put("type", "integer");
    mappings.withObject("/properties/band").put("type", "integer");
    fields.forEach(field -> add.accept(field, mappings));
    return mappings;
  }

  private void load(
      String table, String index, Map<String, FieldHistory> fields, int count, boolean isOlder) {
    List<JsonNode> documents = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      ObjectNode document = JsonNodeFactory.instance.objectNode().put("id", ++nextId);
      int band = TABLES.indexOf(table) * BAND + dice.below(BAND + 1);
      document.put("band", band);
      List<String> cells = new ArrayList<>(List.of(String.valueOf(nextId), String.valueOf(band)));
      for (Map.Entry<String, ValueKind> column : COLUMNS.entrySet()) {
        FieldHistory field = fields.get(column.getKey());
        ValueKind kind = column.getValue();
        String copiedFrom = field == null ? null : field.copiedFrom();
        // A copy with no value beside it is the evidence that a check can always see.
        boolean showsCopy = copiedFrom != null && i == 1;
        if (copiedFrom != null && (showsCopy || dice.oneIn(3))) {
          document.put(copiedFrom, dice.pick(kind.values));
        }
        cells.add(
            field == null || showsCopy
                ? "NULL"
                : fill(document, field.name(), kind, field.mapping(isOlder), i == 0));
      }
      documents.add(document);
      rows.add("(" + String.join(", ", cells) + ")");
    }
    cluster.load(index, documents);
    duckDb.execute("INSERT INTO \"" + table + "\" VALUES " + String.join(", ", rows));
  }

  /**
   * Puts a value in the document, and returns the cell that it means.
   *
   * @param showsLists whether a list must have several values, so that a sample can discover it
   */
  private String fill(
      ObjectNode document, String name, ValueKind kind, String mapping, boolean showsLists) {
    boolean isList = LISTS.contains(name);
    boolean isSeveral = isList && showsLists;
    if (!isSeveral && dice.oneIn(8)) {
      return "NULL";
    }
    boolean nest = name.contains(".") && dice.oneIn(2);
    ObjectNode parent = nest ? document.putObject(name.split("\\.")[0]) : document;
    String key = nest ? name.split("\\.")[1] : name;
    if (!isSeveral && dice.oneIn(10)) {
      parent.set(key, Documents.nothing(mapping, dice));
      return "NULL";
    }
    List<String> values =
        isSeveral
            ? kind.values.subList(0, 2)
            : dice.some(isList ? 3 : 1, () -> dice.pick(kind.values));
    ArrayNode spelt = JsonNodeFactory.instance.arrayNode();
    values.forEach(value -> spelt.add(Documents.spell(value, kind, mapping, dice)));
    parent.set(key, values.size() > 1 || dice.oneIn(8) ? spelt : spelt.get(0));
    String cells =
        values.stream()
            .map(value -> "CAST('" + value + "' AS " + kind.sqlType + ")")
            .collect(Collectors.joining(", "));
    return isList ? "[" + cells + "]" : cells;
  }
}
