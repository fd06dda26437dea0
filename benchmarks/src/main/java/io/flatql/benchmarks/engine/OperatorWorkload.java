package io.flatql.benchmarks.engine;

import java.util.Map;

/** Statements in which one operator does nearly all the work. Each gives one row. */
public enum OperatorWorkload {
  HASH_JOIN(
      "SELECT count(*), sum(t.amount + q.price) FROM trades t JOIN quotes q ON t.quote = q.id"),
  HASH_JOIN_SPARSE_KEYS(
      "SELECT count(*), sum(t.amount + q.price) FROM trades t JOIN quotes q ON t.quote_hash = q.id_hash"),
  HASH_JOIN_TEXT_KEYS(
      "SELECT count(*), sum(t.amount + q.price) FROM trades t JOIN quotes q ON t.quote_code = q.code"),
  AGGREGATE_FEW_GROUPS(
      "SELECT count(*), max(total), max(n) FROM (SELECT sum(amount) AS total, count(*) AS n FROM trades GROUP BY stock)"),
  AGGREGATE_MANY_GROUPS(
      "SELECT count(*), max(total), max(n) FROM (SELECT sum(amount) AS total, count(*) AS n FROM trades GROUP BY quote_hash)"),
  AGGREGATE_TEXT_KEYS(
      "SELECT count(*), max(total), max(n) FROM (SELECT sum(amount) AS total, count(*) AS n FROM trades GROUP BY quote_code)"),
  ASOF_JOIN(
      "SELECT count(*), sum(t.amount + q.price) FROM trades t ASOF JOIN quotes q ON t.stock = q.stock AND t.moment >= q.moment"),
  SORT("SELECT id, amount, quote FROM trades ORDER BY moment OFFSET 999999"),
  SORT_TEXT_KEYS("SELECT id, amount FROM trades ORDER BY quote_code DESC, moment OFFSET 999999"),
  WINDOW(
      """
      SELECT sum(place), sum(previous), sum(moving) FROM (
        SELECT row_number() OVER w AS place, lag(amount) OVER w AS previous,
          sum(amount) OVER (PARTITION BY stock ORDER BY moment ROWS 10 PRECEDING) AS moving
        FROM trades WINDOW w AS (PARTITION BY stock ORDER BY moment))""");

  /**
   * The rows of each table, a million in no useful order. No two rows of a table share a moment, so
   * every workload has one right answer.
   */
  static final Map<String, String> TABLES =
      Map.of(
          "trades",
          """
          SELECT id, quote, quote * quote * 7919 AS quote_hash, 'quote-' || quote AS quote_code,
            quote % 1000 AS stock, id % 997 AS amount, moment
          FROM (SELECT i AS id, (i * i + 17 * i) % 1000003 AS quote, (i * i % 1000037 * i % 1000037) * 1000 AS moment
            FROM range(1000000) AS numbers(i))""",
          "quotes",
          """
          SELECT id, id * id * 7919 AS id_hash, 'quote-' || id AS code,
            id % 1000 AS stock, id % 991 AS price, moment
          FROM (SELECT i * i % 1000037 * i % 1000037 AS id, (i * 611953 % 1000003) * 1000 AS moment
            FROM range(1000000) AS numbers(i))""");

  private final String sql;

  OperatorWorkload(String sql) {
    this.sql = sql;
  }

  String sql() {
    return sql;
  }
}
