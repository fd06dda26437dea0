package io.flatql.generated;

import static io.flatql.generated.DashboardParts.EVENTS;
import static io.flatql.generated.EventTables.USERS;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Statements over {@link EventTables} as dashboards, reports and BI tools write them. Each has one
 * right answer, and fails on no row.
 */
public final class DashboardGenerator {
  private final Dice dice;
  private final DashboardParts parts;

  public DashboardGenerator(long seed) {
    dice = new Dice(seed);
    parts = new DashboardParts(dice);
  }

  public GeneratedStatement next() {
    return switch (dice.below(23)) {
      case 0, 1 -> unordered("SELECT " + named(dice.some(4, parts::measure), "m") + from().text());
      case 2, 3, 4, 5 -> unordered(groups().text());
      case 6, 7, 8, 9 -> topGroups();
      case 10 -> unordered(having(groups()));
      case 11 -> subtotals();
      case 12 -> windowOverGroups();
      case 13 -> groupsOfGroups();
      case 14 -> usedTwice();
      case 15 -> union();
      case 16, 17 -> firstRowsPerKey();
      case 18 -> pageOfRows();
      case 19 -> facetOfObjects();
      case 20 -> objectsOfUsers();
      case 21 -> pageOfGroups();
      default -> distinctKeys();
    };
  }

  /**
   * FROM and WHERE.
   *
   * @param keys those that a joined table adds
   */
  private record From(String text, List<String> keys) {}

  /** A grouped query with columns k0, k1... and m0, m1..., of which m0 is exact. */
  private record Groups(List<String> keys, List<String> measures, String from, String groupBy) {
    String select() {
      return "SELECT " + named(keys, "k") + ", " + named(measures, "m");
    }

    String text() {
      return select() + from + " GROUP BY " + groupBy;
    }

    String keyNames() {
      return names(keys.size(), "k");
    }
  }

  private From from() {
    String events = " FROM " + EVENTS + " e";
    List<String> ofUsers = List.of("team", "coalesce(team, 'none')", "home", "weight > 2");
    String on =
        " u ON "
            + dice.pick(
                "name = usr",
                "name = usr",
                "name = usr",
                "name = usr AND home <> country",
                "name = usr AND ts >= since",
                "lower(name) = lower(usr)");
    return switch (dice.below(16)) {
      case 0, 1 -> new From(events + " JOIN " + USERS + on + where(), ofUsers);
      case 2 -> new From(events + " LEFT JOIN " + USERS + on + where(), ofUsers);
      case 3 ->
          new From(
              " FROM "
                  + USERS
                  + " u LEFT JOIN "
                  + EVENTS
                  + " e ON name = usr AND "
                  + parts.simpleCondition(),
              ofUsers);
      case 4 ->
          new From(
              events
                  + ", UNNEST("
                  + dice.pick("tags", "tags", "list_distinct(tags)")
                  + ") AS t(tag)"
                  + where(),
              List.of("tag"));
      case 5 ->
          new From(
              events
                  + " JOIN (VALUES (200, 'fine'), (201, 'fine'), (500, 'broken')) v(code, label) ON code = status"
                  + where(),
              List.of("label"));
      case 6 ->
          new From(
              " FROM (SELECT * FROM " + EVENTS + where() + ") AS \"source\"" + where(), List.of());
      default -> new From(events + where(), List.of());
    };
  }

  private String where() {
    return dice.oneIn(3) ? "" : " WHERE " + String.join(" AND ", dice.some(2, parts::condition));
  }

  private Groups groups() {
    From from = from();
    List<String> drawn = new ArrayList<>(dice.some(dice.oneIn(5) ? 3 : 2, parts::key));
    if (!from.keys().isEmpty()) {
      drawn.set(0, dice.pick(from.keys()));
    }
    List<String> keys = drawn.stream().distinct().toList();
    List<String> measures = new ArrayList<>(dice.some(3, parts::measure));
    measures.set(0, parts.exactMeasure());
    String groupBy = dice.pick("ALL", names(keys.size(), "k"), String.join(", ", keys));
    return new Groups(keys, measures, from.text(), groupBy);
  }

  private String having(Groups groups) {
    return groups.text()
        + " HAVING "
        + dice.pick("m0", groups.measures().get(0), "count(*)")
        + " "
        + dice.pick(">", ">", ">=", "<", "=")
        + " "
        + dice.pick("1", "3", "10", "40");
  }

  private GeneratedStatement topGroups() {
    Groups groups = groups();
    String text = dice.oneIn(5) ? having(groups) : groups.text();
    String byKeys = groups.keyNames() + (dice.oneIn(3) ? parts.direction() : "");
    String order = dice.oneIn(5) ? byKeys : "m0" + parts.direction() + ", " + byKeys;
    return ordered(
        (dice.oneIn(5) ? "SELECT * FROM (" + text + ") AS t" : text)
            + " ORDER BY "
            + order
            + limit());
  }

  private String limit() {
    return " LIMIT "
        + dice.pick("1", "3", "5", "10")
        + (dice.oneIn(4) ? " OFFSET " + dice.pick("2", "20") : "");
  }

  private GeneratedStatement subtotals() {
    Groups groups = groups();
    String keys = String.join(", ", groups.keys());
    String sets =
        dice.pick("ROLLUP (%s)", "ROLLUP (%s)", "CUBE (%s)", "GROUPING SETS (%s, ())")
            .formatted(keys);
    String level = dice.oneIn(2) ? ", grouping(" + groups.keys().get(0) + ")" : "";
    return unordered(groups.select() + level + groups.from() + " GROUP BY " + sets);
  }

  private GeneratedStatement windowOverGroups() {
    Groups groups = groups();
    String keys = groups.keyNames();
    String window =
        dice.pick(
            "sum(m0) OVER ()",
            "sum(m0) OVER (ORDER BY " + keys + ")",
            "lag(m0) OVER (ORDER BY " + keys + ")",
            "rank() OVER (ORDER BY m0 DESC)",
            "row_number() OVER (PARTITION BY k0 ORDER BY m0 DESC, " + keys + ")",
            "count(*) OVER ()");
    String text = "SELECT *, " + window + " AS w FROM (" + groups.text() + ") AS g";
    return dice.oneIn(3)
        ? ordered(text + " ORDER BY m0 DESC, " + keys + limit())
        : unordered(text + (dice.oneIn(2) ? " QUALIFY w <= 3" : ""));
  }

  private GeneratedStatement groupsOfGroups() {
    String inner = " FROM (" + groups().text() + ") AS g";
    return unordered(
        dice.oneIn(2)
            ? "SELECT count(*), avg(m0), max(m0)" + inner
            : "SELECT k0, count(*), sum(m0)" + inner + " GROUP BY k0");
  }

  private GeneratedStatement usedTwice() {
    if (dice.oneIn(2)) {
      return unordered(
          "WITH g AS ("
              + groups().text()
              + ") SELECT * FROM g WHERE m0 "
              + dice.pick("= (SELECT max(m0) FROM g)", "> (SELECT avg(m0) FROM g)"));
    }
    String facet = "SELECT CAST(%s AS VARCHAR), CAST(%s AS DOUBLE) FROM hits GROUP BY 1";
    return unordered(
        "WITH hits AS (SELECT * FROM "
            + EVENTS
            + where()
            + ") "
            + facet.formatted(parts.category(), parts.exactMeasure())
            + " UNION ALL "
            + facet.formatted(parts.category(), parts.exactMeasure()));
  }

  private GeneratedStatement union() {
    String key = parts.key();
    String rows = "SELECT * FROM " + EVENTS;
    String select = "SELECT " + key + ", " + parts.measure();
    return unordered(
        dice.oneIn(2)
            ? select
                + " FROM ("
                + rows
                + where()
                + " UNION ALL "
                + rows
                + where()
                + ") AS e GROUP BY 1"
            : select
                + ", 'a' FROM "
                + EVENTS
                + where()
                + " GROUP BY 1 UNION ALL "
                + select
                + ", 'b' FROM "
                + EVENTS
                + where()
                + " GROUP BY 1");
  }

  private GeneratedStatement firstRowsPerKey() {
    String key = dice.oneIn(4) ? parts.key() : parts.category();
    String order = parts.order() + ", id";
    String columns = key + " AS k, id, ts, usr, ms FROM " + EVENTS + where();
    String rank =
        dice.pick("row_number", "row_number", "rank", "dense_rank")
            + "() OVER (PARTITION BY "
            + key
            + " ORDER BY "
            + order
            + ")";
    String first = dice.pick(" = 1", " = 1", " <= 3");
    return unordered(
        switch (dice.below(6)) {
          case 0, 1 -> "SELECT " + columns + " QUALIFY " + rank + first;
          case 2 ->
              "SELECT * FROM (SELECT " + rank + " AS n, " + columns + ") AS t WHERE n" + first;
          case 3 -> "SELECT DISTINCT ON (k) " + columns + " ORDER BY k, " + order;
          case 4 ->
              "SELECT k, id, ms FROM (SELECT %1$s AS k, max(ts) AS latest FROM %2$s%3$s GROUP BY 1) AS m JOIN %2$s e ON %1$s = k AND ts = latest"
                  .formatted(parts.category(), EVENTS, where());
          default ->
              "SELECT name, l.* FROM %s u, LATERAL (SELECT id, ms FROM %s WHERE usr = name ORDER BY %s LIMIT 2) AS l WHERE weight = 1"
                  .formatted(USERS, EVENTS, order);
        });
  }

  private GeneratedStatement pageOfRows() {
    String total = dice.oneIn(3) ? ", count(*) OVER ()" : "";
    return ordered(
        "SELECT id, ts, url, price"
            + total
            + from().text()
            + " ORDER BY "
            + parts.order()
            + ", id"
            + limit());
  }

  private GeneratedStatement facetOfObjects() {
    List<String> keys =
        dice.some(
            2,
            () ->
                dice.pick(
                    "i.sku", "i.sku", "upper(i.sku)", "i.n", "floor(i.cost / 10)", "i.cost > 5"));
    List<String> measures =
        dice.some(
            3,
            () ->
                dice.pick(
                    "count(*)",
                    "count(i.sku)",
                    "sum(i.n)",
                    "avg(i.cost)",
                    "max(i.sku)",
                    "sum(i.n * i.cost)",
                    "count(DISTINCT i.n)",
                    "min(i.cost) FILTER (WHERE i.sku <> 'nut')"));
    return unordered(
        "SELECT %s%s FROM %s e, UNNEST(items) AS t(i) WHERE %s AND %s GROUP BY ALL"
            .formatted(
                dice.oneIn(4) ? "" : named(keys, "k") + ", ",
                named(measures, "m"),
                EVENTS,
                dice.oneIn(2) ? "true" : parts.condition(),
                dice.pick("true", "true", "i.n > 0", "i.sku IS NULL", "lower(i.sku) LIKE 'g%'")));
  }

  private GeneratedStatement objectsOfUsers() {
    return unordered(
        "SELECT id, name, i.cost FROM %s u, %s e, UNNEST(items) AS t(i) WHERE %s AND %s"
            .formatted(
                USERS,
                EVENTS,
                dice.pick(
                    "i.sku = name",
                    "i.n = weight",
                    "i.n + 2 = weight",
                    "coalesce(i.n, 4) = weight"),
                dice.pick("name = 'user7'", "name IN ('user7', 'user8', 'user9')", "name = usr")));
  }

  private GeneratedStatement pageOfGroups() {
    String key = dice.pick("ts", "ms", "bytes", "usr", "status");
    return ordered(
        "SELECT id, %s AS k, %s AS m%s GROUP BY 1, 2%s ORDER BY k%s, id%s"
            .formatted(
                key,
                parts.exactMeasure(),
                from().text(),
                dice.oneIn(4) ? " HAVING m > 1" : "",
                parts.direction(),
                limit()));
  }

  private GeneratedStatement distinctKeys() {
    List<String> keys = dice.some(2, parts::key);
    String text = "SELECT DISTINCT " + named(keys, "k") + from().text();
    return dice.oneIn(2)
        ? unordered(text)
        : ordered(text + " ORDER BY " + names(keys.size(), "k") + limit());
  }

  private static String named(List<String> values, String prefix) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + " AS " + prefix + i)
        .collect(Collectors.joining(", "));
  }

  private static String names(int count, String prefix) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(Collectors.joining(", "));
  }

  private static GeneratedStatement ordered(String text) {
    return GeneratedStatement.of(text, true);
  }

  private static GeneratedStatement unordered(String text) {
    return GeneratedStatement.of(text, false);
  }
}
