package io.flatql.generated;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.testkit.TestElasticsearch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Skewed events with NULLs and arrays, once and ten times over, and their users, both as indices
 * and as DuckDB tables. Each table of events is a pattern over two indices.
 */
public final class EventTables {
  public static final String ONCE = "dash_once-*";
  public static final String TENFOLD = "dash_tenfold-*";
  static final String USERS = "dash_users";

  private static final int EVENTS = 400;
  private static final int USER_COUNT = 60;
  private static final int IGNORE_ABOVE = 30;

  /** The three weeks from here hold the end of a month, and the start of summer time in Europe. */
  private static final Instant START = Instant.parse("2026-03-20T00:00:00Z");

  private static final String EVENT_COLUMNS =
      """
      {"id": "INTEGER", "ts": "TIMESTAMP", "service": "VARCHAR", "level": "VARCHAR",
       "country": "VARCHAR", "usr": "VARCHAR", "url": "VARCHAR", "message": "VARCHAR",
       "status": "INTEGER", "bytes": "BIGINT", "qty": "INTEGER", "ms": "DOUBLE", "price": "DOUBLE",
       "ok": "BOOLEAN", "tags": ["VARCHAR"], "items": [{"sku": "VARCHAR", "n": "INTEGER", "cost": "DOUBLE"}]}""";
  private static final String USER_COLUMNS =
      """
      {"name": "VARCHAR", "team": "VARCHAR", "home": "VARCHAR", "weight": "INTEGER", "since": "TIMESTAMP"}""";

  private final Dice dice;
  private final boolean isAwkward;
  private final List<String> definitions = new ArrayList<>();

  /**
   * Replaces the tables in both.
   *
   * @param isAwkward whether the two indices are mapped differently, and some values of {@code url}
   *     are over {@code ignore_above}
   */
  public EventTables(long seed, boolean isAwkward, TestElasticsearch cluster, DuckDb duckDb) {
    this.dice = new Dice(seed);
    this.isAwkward = isAwkward;
    List<ObjectNode> events = IntStream.range(0, EVENTS).mapToObj(this::event).toList();
    int split = EVENTS / 4 + dice.below(EVENTS / 2);
    for (int part = 0; part < 2; part++) {
      List<ObjectNode> documents =
          part == 0 ? events.subList(0, split) : events.subList(split, EVENTS);
      String definition = eventIndex(isAwkward && part == 1, documents).toString();
      definitions.add(definition);
      load(cluster, ONCE.replace("*", "" + part), definition, documents);
      load(cluster, TENFOLD.replace("*", "" + part), definition, tenTimes(documents));
    }
    List<ObjectNode> users = IntStream.range(2, USER_COUNT + 4).mapToObj(this::user).toList();
    ObjectNode userIndex = index(1);
    map(userIndex, "keyword", "name", "team", "home");
    map(userIndex, "integer", "weight");
    map(userIndex, "date", "since");
    load(cluster, USERS, userIndex.toString(), users);
    create(duckDb, USERS, USER_COLUMNS, users);
    create(duckDb, ONCE, EVENT_COLUMNS, events);
    duckDb.execute(
        "CREATE OR REPLACE TABLE \"%s\" AS SELECT e.* FROM \"%s\" e, range(10)"
            .formatted(TENFOLD, ONCE));
  }

  /** The same statement over the events ten times over. */
  public static GeneratedStatement tenfold(GeneratedStatement statement) {
    return new GeneratedStatement(
        statement.flatql().replace(ONCE, TENFOLD),
        statement.duckDb().replace(ONCE, TENFOLD),
        statement.ordered());
  }

  @Override
  public String toString() {
    return String.join("\n", definitions);
  }

  private ObjectNode event(int id) {
    long step = Duration.ofDays(21).toSeconds() / EVENTS;
    // Whole quarters of an hour fall on the edges of buckets, and tie with each other.
    long second = id * step + dice.below(4 * (int) step);
    Instant time =
        dice.oneIn(3)
            ? START.plusSeconds(second - second % 3_600 + 900L * dice.below(4))
            : START.plusSeconds(second).plusMillis(dice.below(1_000));
    ObjectNode event = JsonNodeFactory.instance.objectNode();
    event
        .put("ts", time.toString())
        .put("service", skewed("shop", "search", "checkout", "Admin", ""))
        .put("level", skewed("info", "INFO", "Warn", "error", "ERROR", "İnfo", "straße"))
        .put("country", skewed("DE", "US", "IN", "fr", "日本", "😀", "ｚ"))
        .put("usr", "user" + skewed(USER_COUNT))
        .put("url", url())
        .put(
            "message",
            skewed("job done in ", "call failed after ", "Timeout, ") + skewed(20) + " ms")
        .put("status", Integer.parseInt(skewed("200", "304", "404", "500", "201", "503")))
        .put("bytes", dice.oneIn(30) ? 5_000_000_000L + dice.below(9) : skewed(20_000) - 50)
        .put("qty", skewed(8) - 1)
        // Quarters add up exactly in any order, so sums tie in every engine or in none.
        .put("ms", skewed(8_000) / 4.0)
        .put("price", (skewed(400) - 10) / 4.0)
        .put("ok", !dice.oneIn(4));
    ArrayNode tags = event.putArray("tags");
    List<String> drawn = dice.some(3, () -> skewed("prod", "eu", "edge", "pii", "canary"));
    (isAwkward ? drawn.stream() : drawn.stream().distinct()).forEach(tags::add);
    ArrayNode items = event.putArray("items");
    for (int i = dice.below(4); i > 0; i--) {
      items
          .addObject()
          .put("sku", skewed("nut", "bolt", "Gear", "user7"))
          .put("n", skewed(5))
          .put("cost", skewed(200) / 4.0)
          .properties()
          .removeIf(member -> dice.oneIn(10));
    }
    event.properties().removeIf(field -> dice.oneIn(field.getKey().equals("ts") ? 40 : 12));
    return event.put("id", id);
  }

  private String url() {
    String path = "/" + skewed("item", "cart", "Help") + "/" + skewed(40);
    return isAwkward && dice.oneIn(15) ? "/item/" + "x".repeat(IGNORE_ABOVE) + skewed(3) : path;
  }

  /** The first two users of the events are missing, and one name is there twice. */
  private ObjectNode user(int number) {
    ObjectNode user = JsonNodeFactory.instance.objectNode();
    user.put("name", "user" + (number == USER_COUNT ? 5 : number))
        .put("team", dice.pick("red", "green", "blue"))
        .put("home", dice.pick("DE", "US", "IN"))
        .put("weight", dice.below(5))
        .put("since", START.plus(Duration.ofDays(dice.below(21))).toString());
    user.properties().removeIf(field -> dice.oneIn(15));
    return user;
  }

  /** A field that the index lacks is taken out of its documents. */
  private ObjectNode eventIndex(boolean differs, List<ObjectNode> documents) {
    ObjectNode index = index(1 + dice.below(3));
    map(index, "integer", "id", "status", "qty");
    map(index, "long", "bytes");
    map(index, "double", "ms", "price");
    map(index, "boolean", "ok");
    map(index, "date", "ts");
    map(index, "text", "message");
    map(index, "keyword", "service", "level", "country", "usr", "tags", "url");
    ObjectNode fields = index.withObject("/mappings/properties");
    fields.withObjectProperty("url").put("ignore_above", IGNORE_ABOVE);
    ObjectNode members = fields.putObject("items").put("type", "nested").putObject("properties");
    members.putObject("sku").put("type", "keyword");
    members.putObject("n").put("type", differs ? "long" : "integer");
    members.putObject("cost").put("type", "double");
    if (differs) {
      map(index, dice.pick("short", "long"), "status", "qty");
      map(index, dice.pick("float", "double"), "ms");
      map(index, dice.pick("date", "date", "date_nanos"), "ts");
      String text = dice.pick("service", "usr", "level", "tags");
      map(index, "text", text);
      fields
          .withObject("/" + text + "/fields/keyword")
          .put("type", "keyword")
          .put("ignore_above", 256);
      String lacking = dice.pick("country", "ok", "price", "bytes");
      fields.remove(lacking);
      documents.forEach(document -> document.remove(lacking));
    }
    return index;
  }

  private static ObjectNode index(int shards) {
    ObjectNode index = JsonNodeFactory.instance.objectNode();
    index.putObject("settings").put("number_of_shards", shards).put("number_of_replicas", 0);
    return index;
  }

  private static void map(ObjectNode index, String type, String... names) {
    ObjectNode fields = index.withObject("/mappings/properties");
    Stream.of(names).forEach(name -> fields.putObject(name).put("type", type));
  }

  private int skewed(int bound) {
    return dice.below(1 + dice.below(bound));
  }

  private String skewed(String... values) {
    return values[skewed(values.length)];
  }

  private static List<ObjectNode> tenTimes(List<ObjectNode> documents) {
    return Collections.nCopies(10, documents).stream().flatMap(List::stream).toList();
  }

  /** Fixed ids put each document in the same shard in every run. */
  private static void load(
      TestElasticsearch cluster, String index, String definition, List<ObjectNode> documents) {
    cluster.createIndex(index, definition);
    cluster.load(
        index,
        IntStream.range(0, documents.size())
            .mapToObj(i -> documents.get(i).deepCopy().put("_id", "d" + i))
            .toList());
  }

  private static void create(DuckDb duckDb, String table, String columns, List<ObjectNode> rows) {
    JsonNode array = JsonNodeFactory.instance.arrayNode().addAll(rows);
    duckDb.execute(
        "CREATE OR REPLACE TABLE \"%s\" AS SELECT unnest(from_json('%s', '[%s]'), max_depth := 2)"
            .formatted(table, array, columns));
  }
}
