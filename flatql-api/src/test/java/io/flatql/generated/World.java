package io.flatql.generated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.testkit.TestElasticsearch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  private final Dice dice;
  private final TestElasticsearch cluster;
  private final DuckDb duckDb;
  private final List<String> definitions = new ArrayList<>();
  private int nextId;

  /** Replaces the tables in both. */
  public World(long seed, TestElasticsearch cluster, DuckDb duckDb) {
    this.dice = new Dice(seed);
    this.cluster = cluster;
    this.duckDb = duckDb;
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
        createIndex(table, table, table.equals(TABLES.get(0)) ? 72 : 40, "");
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
    return columns;
  }

  private void createIndex(String table, String index, int mostRows, String lacking) {
    Map<String, String> mappings = new LinkedHashMap<>();
    COLUMNS.forEach(
        (name, kind) ->
            mappings.put(name, dice.oneIn(3) ? kind.mappings.get(0) : dice.pick(kind.mappings)));
    mappings.remove(lacking);
    String properties =
        mappings.entrySet().stream()
            .map(field -> ",'" + field.getKey() + "':{" + field.getValue() + "}")
            .collect(Collectors.joining());
    String limits = dice.oneIn(4) ? ",'max_result_window':12,'max_terms_count':4" : "";
    String definition =
        "{'settings':{'number_of_replicas':0,'number_of_shards':%d%s},'mappings':{'properties':{'id':{'type':'integer'},'band':{'type':'integer'}%s}}}"
            .formatted(1 + dice.below(2), limits, properties)
            .replace('\'', '"');
    definitions.add(index + " " + definition);
    cluster.createIndex(index, definition);
    List<JsonNode> documents = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (int i = mostRows / 2 + dice.below(mostRows / 2); i > 0; i--) {
      ObjectNode document = JsonNodeFactory.instance.objectNode().put("id", ++nextId);
      int band = TABLES.indexOf(table) * BAND + dice.below(BAND + 1);
      document.put("band", band);
      List<String> cells = new ArrayList<>(List.of(String.valueOf(nextId), String.valueOf(band)));
      COLUMNS.forEach(
          (name, kind) ->
              cells.add(
                  mappings.containsKey(name)
                      ? fill(document, name, kind, mappings.get(name))
                      : "NULL"));
      documents.add(document);
      rows.add("(" + String.join(", ", cells) + ")");
    }
    cluster.load(index, documents);
    duckDb.execute("INSERT INTO \"" + table + "\" VALUES " + String.join(", ", rows));
  }

  /** Puts a value in the document, and returns the cell that it means. */
  private String fill(ObjectNode document, String name, ValueKind kind, String mapping) {
    if (dice.oneIn(8)) {
      return "NULL";
    }
    boolean nest = name.contains(".") && dice.oneIn(2);
    ObjectNode parent = nest ? document.putObject(name.split("\\.")[0]) : document;
    String key = nest ? name.split("\\.")[1] : name;
    if (dice.oneIn(10)) {
      parent.set(key, Documents.nothing(mapping, dice));
      return "NULL";
    }
    boolean isList = LISTS.contains(name);
    List<String> values = dice.some(isList ? 3 : 1, () -> dice.pick(kind.values));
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
