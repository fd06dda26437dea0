package io.flatql.generated;

import static io.flatql.generated.GeneratedStatement.spelt;

/** The keys, measures and conditions of dashboards over {@link EventTables}, in many spellings. */
final class DashboardParts {
  static final String EVENTS = '"' + EventTables.ONCE + '"';

  private final Dice dice;

  DashboardParts(Dice dice) {
    this.dice = dice;
  }

  String key() {
    return switch (dice.below(10)) {
      case 0, 1, 2 -> category();
      case 3, 4 -> dice.pick("usr", "url", "usr", "bytes", "ms");
      case 5, 6, 7 -> timeKey();
      default -> derivedKey();
    };
  }

  /** A column with few values. */
  String category() {
    return dice.pick("service", "level", "country", "status", "ok", "qty");
  }

  /** A measure that every engine computes to the last bit, so that it can be ranked and tested. */
  String exactMeasure() {
    String number = number();
    return switch (dice.below(16)) {
      case 0, 1, 2, 3 ->
          dice.pick("count(*)", "count(*)", "count(1)", "count(" + anyColumn() + ")");
      case 4, 5, 6 -> dice.pick("sum", "sum", "min", "max") + "(" + number + ")";
      case 7 ->
          "count(DISTINCT "
              + dice.pick("usr", "url", "status", "lower(level)", "ts::DATE", "bytes")
              + ")";
      case 8, 9 ->
          dice.pick("count(*)", "sum(" + number + ")", "max(" + number + ")", "count(DISTINCT usr)")
              + " FILTER (WHERE "
              + simpleCondition()
              + ")";
      case 10, 11 ->
          dice.pick(
                  "sum(CASE WHEN %s THEN 1 ELSE 0 END)",
                  "count(CASE WHEN %s THEN 1 END)",
                  "count_if(%s)",
                  "sum(CASE WHEN %s THEN bytes END)",
                  "sum(CASE WHEN %s THEN price ELSE -price END)",
                  "max(CASE WHEN %s THEN ms ELSE 0 END)",
                  "sum((%s)::INTEGER)")
              .formatted(simpleCondition());
      case 12, 13 -> dice.pick("sum", "sum", "max", "min") + "(" + arithmetic() + ")";
      case 14 ->
          dice.pick("coalesce(sum(%s), 0)", "max(%1$s) - min(%1$s)", "sum(%s) * 2", "-sum(%s)")
              .formatted(number);
      default ->
          dice.pick(
              "sum(DISTINCT qty)",
              "max(length(url))",
              "sum(CAST(price AS DECIMAL(12, 2)))",
              "sum(len(tags))");
    };
  }

  String measure() {
    String number = number();
    return switch (dice.below(14)) {
      case 0, 1 -> "avg(" + (dice.oneIn(3) ? arithmetic() : number) + ")";
      case 2 ->
          dice.pick("min", "max")
              + "("
              + dice.pick("ts", "ts", "usr", "url", "country", "ok", "lower(level)")
              + ")";
      case 3 ->
          dice.pick(
                  "median(%s)",
                  "quantile_cont(%s, 0.95)",
                  "quantile_disc(%s, 0.9)",
                  "quantile_cont(%s, 0.25)",
                  "percentile_cont(0.99) WITHIN GROUP (ORDER BY %s)")
              .formatted(number);
      case 4 ->
          dice.pick(
              "stddev(ms)",
              "var_pop(price)",
              "stddev_pop(qty)",
              "bool_or(status >= 500)",
              "bool_and(ok)");
      case 5 ->
          dice.pick(
                  "100.0 * count(*) FILTER (WHERE %s) / count(*)",
                  "avg(CASE WHEN %s THEN 1.0 ELSE 0 END)", "avg(ms) FILTER (WHERE %s)")
              .formatted(simpleCondition());
      case 6 -> dice.pick("arg_max", "arg_min") + "(" + anyColumn() + ", id)";
      default -> exactMeasure();
    };
  }

  String condition() {
    return switch (dice.below(12)) {
      case 0 -> "(" + simpleCondition() + " OR " + simpleCondition() + ")";
      case 1 -> "NOT (" + simpleCondition() + ")";
      case 2, 3 -> subqueryCondition();
      default -> simpleCondition();
    };
  }

  /** What a list of rows is ordered by. */
  String order() {
    return (dice.oneIn(3) ? arithmetic() : dice.pick("ts", "ts", "ms", "bytes", "usr"))
        + direction();
  }

  String direction() {
    return dice.pick(" DESC", " DESC", " DESC", "", "", " DESC NULLS FIRST", " NULLS FIRST");
  }

  private String number() {
    return dice.pick("bytes", "ms", "price", "qty");
  }

  private String anyColumn() {
    return dice.pick("usr", "url", "status", "ms", "ts", "country");
  }

  private String arithmetic() {
    return dice.pick(
        "price * qty",
        "bytes / 1024",
        "ms * 2 + 1",
        "bytes + qty",
        "qty + 10",
        "-ms",
        "abs(price)",
        "coalesce(qty, 1)",
        "100 - price",
        "bytes // 100",
        "greatest(ms, price)",
        "round(ms)",
        "CAST(bytes AS DOUBLE)");
  }

  private String timeKey() {
    String time = dice.oneIn(3) ? localTime() : "ts";
    return switch (dice.below(8)) {
      case 0, 1, 2 ->
          "date_trunc('%s', %s)"
              .formatted(dice.pick("day", "day", "week", "month", "hour", "quarter"), time);
      case 3 ->
          "time_bucket(INTERVAL '%s', %s)"
              .formatted(dice.pick("6 hours", "90 minutes", "2 days", "1 week"), time);
      case 4 -> "CAST(" + time + " AS DATE)";
      case 5 -> "strftime(%s, '%s')".formatted(time, dice.pick("%Y-%m", "%Y-%m-%d", "%a", "%H:00"));
      case 6 ->
          dice.pick(
                  "hour(%s)",
                  "isodow(%s)",
                  "extract(dow FROM %s)",
                  "extract(month FROM %s)",
                  "dayname(%s)",
                  "week(%s)")
              .formatted(time);
      default ->
          dice.pick(
              "floor(extract(epoch FROM ts) / 43200) * 43200",
              "date_trunc('week', ts + INTERVAL 1 DAY) - INTERVAL 1 DAY",
              "date_trunc('day', ts - INTERVAL 330 MINUTES)",
              "date_diff('day', TIMESTAMP '2026-03-25', ts)",
              "epoch_ms(ts) // 86400000");
    };
  }

  private String localTime() {
    String zone =
        dice.pick(
            "Europe/Berlin",
            "Europe/Berlin",
            "America/New_York",
            "Asia/Kolkata",
            "Asia/Kathmandu",
            "Australia/Lord_Howe");
    return "(" + spelt("ts", "(ts AT TIME ZONE 'UTC')") + " AT TIME ZONE '" + zone + "')";
  }

  private String derivedKey() {
    return dice.oneIn(5)
        ? dice.pick("(%s)", "CASE WHEN %s THEN 'yes' ELSE 'no' END").formatted(simpleCondition())
        : dice.pick(
            "status // 100",
            "lower(level)",
            "upper(country)",
            "coalesce(country, 'unknown')",
            "floor(ms / 250) * 250",
            "bytes // 5000",
            "floor(price / 10)",
            "ceil(price / 12.5)",
            "round(ms / 500)",
            "qty % 2",
            "split_part(url, '/', 2)",
            "service || '/' || level",
            "nullif(service, '')",
            "length(usr)",
            "CAST(status AS VARCHAR)",
            "CASE WHEN ms < 100 THEN 'fast' WHEN ms < 1000 THEN 'fair' ELSE 'slow' END",
            "CASE status WHEN 200 THEN 'ok' WHEN 404 THEN 'missing' END",
            "floor(log10(greatest(bytes, 1)))",
            "regexp_extract(message, '^[a-zA-Z]+')");
  }

  String simpleCondition() {
    String day = dice.pick("2026-03-24", "2026-03-29", "2026-03-30", "2026-04-01", "2026-04-06");
    String comparison = dice.pick("<", "<=", ">", ">=");
    return switch (dice.below(10)) {
      case 0, 1 ->
          dice.pick(
              "service = 'shop'",
              "service <> ''",
              "country IN ('DE', 'US')",
              "country NOT IN ('DE')",
              "status >= 500",
              "status BETWEEN 200 AND 299",
              "ok",
              "NOT ok",
              "usr IS NOT NULL",
              "country IS NULL",
              "ok IS NOT TRUE",
              "level IS DISTINCT FROM 'info'",
              "usr = 'user3'",
              "service = 'none'",
              "url LIKE '/item/%'",
              "url <> '/item/0'");
      case 2 -> number() + " " + comparison + " " + dice.pick("0", "2", "25", "100.25", "1000");
      case 3 ->
          "ts "
              + comparison
              + " "
              + dice.pick("'%s'", "TIMESTAMP '%s 12:00:00'", "DATE '%s' - INTERVAL 2 DAYS")
                  .formatted(day);
      case 4 ->
          dice.pick("CAST(%s AS DATE)", "date_trunc('day', %s)")
                  .formatted(dice.oneIn(2) ? localTime() : "ts")
              + " "
              + dice.pick("=", comparison)
              + " DATE '"
              + day
              + "'";
      case 5 ->
          dice.pick(
              "hour(ts) BETWEEN 9 AND 17",
              "isodow(ts) < 6",
              "year(ts) = 2026 AND month(ts) = 4",
              "strftime(ts, '%Y-%m') = '2026-03'",
              "TIMESTAMP '2026-04-10' - ts < INTERVAL 5 DAYS",
              "hour(" + localTime() + ") < 6");
      case 6 ->
          dice.pick(
              "lower(level) = 'error'",
              "upper(level) IN ('INFO', 'WARN')",
              "level ILIKE 'inf%'",
              "coalesce(country, 'DE') = 'DE'",
              "length(usr) = 5",
              "regexp_matches(url, '[0-9]{2}$')",
              "status // 100 = 2",
              "status % 2 = 1",
              "substr(usr, 5, 1) = '1'",
              "contains(url, 'cart')");
      case 7 -> arithmetic() + " " + comparison + " " + dice.pick("1", "10", "50.5");
      case 8 ->
          dice.pick(
              "ms > 10 * price",
              "(status, qty) > (304, 1)",
              "bytes < ms",
              "message LIKE '%failed%'",
              "message = 'job done in 0 ms'",
              "CASE WHEN ok THEN ms ELSE price END > 40");
      default ->
          dice.pick(
              "list_contains(tags, 'eu')",
              "list_has_any(tags, ['pii', 'edge'])",
              spelt("tags = 'prod'", "list_contains(tags, 'prod')"),
              "tags IS NULL");
    };
  }

  private String subqueryCondition() {
    String users = EventTables.USERS;
    return dice.pick(
        "ts > (SELECT max(ts) FROM " + EVENTS + ") - INTERVAL 3 DAYS",
        "ms > (SELECT avg(ms) FROM " + EVENTS + " WHERE " + simpleCondition() + ")",
        "usr IN (SELECT name FROM " + users + " WHERE team = 'red')",
        "usr NOT IN (SELECT name FROM " + users + " WHERE weight > 2 AND name IS NOT NULL)",
        "EXISTS (SELECT 1 FROM " + users + " x WHERE x.name = usr AND x.team <> 'blue')",
        "NOT EXISTS (SELECT 1 FROM " + users + " x WHERE x.name = usr)",
        "(usr IN (SELECT name FROM "
            + users
            + " WHERE weight = 1) OR country IN (SELECT home FROM "
            + users
            + " WHERE weight = 4))",
        "usr IN (SELECT usr FROM " + EVENTS + " GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 3)",
        "usr IN (SELECT usr FROM " + EVENTS + " WHERE " + simpleCondition() + ")");
  }
}
