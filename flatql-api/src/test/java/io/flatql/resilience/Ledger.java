package io.flatql.resilience;

import io.flatql.FlatQL;
import io.flatql.QueryResult;
import io.flatql.Row;
import io.flatql.RowStream;
import io.flatql.generated.Answers;
import io.flatql.generated.DuckDb;
import io.flatql.testkit.TestElasticsearch;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Entries and their accounts, in indices whose pages are so small that every way of reading them
 * takes many requests, and a statement for each of those ways.
 */
final class Ledger {
  static final String ENTRIES = "ledger_entries";
  static final String FIRST_ENTRIES = ENTRIES + "-000001";
  static final String ACCOUNTS = "ledger_accounts";
  static final int ENTRY_COUNT = 1200;
  static final int ACCOUNT_COUNT = 150;
  static final String ALL_ENTRIES = "SELECT id, amount, note FROM ledger_entries";

  static final List<String> STATEMENTS =
      List.of(
          ALL_ENTRIES,
          "SELECT id, amount FROM ledger_entries",
          "SELECT id, amount FROM ledger_entries WHERE account = 7",
          "SELECT count(*), sum(amount) FROM ledger_entries",
          "SELECT account, count(*), sum(amount) FROM ledger_entries GROUP BY account",
          "SELECT label, count(*), sum(amount) FROM ledger_entries GROUP BY label",
          "SELECT count(DISTINCT account), max(amount), sum(amount) FROM ledger_entries",
          "SELECT id, amount FROM ledger_entries ORDER BY amount DESC, id LIMIT 250",
          "SELECT id, label, amount FROM ledger_entries ORDER BY label DESC, id LIMIT 40",
          "SELECT id, amount FROM ledger_entries WHERE amount % 7 = 0 ORDER BY id LIMIT 60",
          "SELECT id, sum(amount) OVER (PARTITION BY account ORDER BY id) FROM ledger_entries",
          "SELECT e.id, e.amount, a.region FROM ledger_entries e JOIN ledger_accounts a ON a.id = e.account",
          "SELECT e.id, e.amount FROM ledger_entries e JOIN ledger_accounts a ON a.id = e.account WHERE a.region < 2",
          "SELECT a.region, sum(e.amount) FROM ledger_entries e JOIN ledger_accounts a ON a.id = e.account GROUP BY ALL",
          "SELECT e.id, e.amount FROM ledger_entries e JOIN ledger_accounts a ON a.id = e.account AND a.region = 3 ORDER BY e.amount, e.id LIMIT 9",
          "SELECT a.id, e.id, e.amount FROM ledger_accounts a LEFT JOIN ledger_entries e ON a.id = e.account ORDER BY a.id, e.id LIMIT 30",
          "SELECT a.id, a.amount, b.amount FROM ledger_entries a JOIN ledger_entries b ON a.id = b.id WHERE a.account < 5",
          "SELECT id, amount FROM ledger_entries WHERE amount > (SELECT avg(amount) FROM ledger_entries)",
          "SELECT id FROM ledger_accounts WHERE id NOT IN (SELECT account FROM ledger_entries WHERE amount > 900)",
          "SELECT sum(amount) FROM ledger_entries UNION ALL SELECT sum(amount) + count(*) FROM ledger_entries",
          """
          WITH RECURSIVE chain(id, total) AS (SELECT 1, 0::BIGINT UNION ALL
            SELECT c.id + 1, c.total + e.amount FROM chain c JOIN ledger_entries e ON e.id = c.id WHERE c.id < 6)
          SELECT * FROM chain""");

  /** Labels of more than six letters are left out of the index, and must be read from documents. */
  static final String ENTRY_MAPPINGS =
      """
      "mappings": {"dynamic": false, "properties": {
        "id": {"type": "integer"}, "account": {"type": "integer"}, "amount": {"type": "long"},
        "label": {"type": "keyword", "ignore_above": 6}, "note": {"type": "text"}}}""";

  record Entry(String _id, int id, int account, long amount, String label, String note) {
    static Entry of(int id, long amount) {
      return new Entry(
          "e" + id, id, id % ACCOUNT_COUNT, amount, "x".repeat(1 + id % 7), "note " + id);
    }

    static Entry first(int id) {
      return of(id, id * 7919L % 1009);
    }

    String asSql() {
      return "(%d, %d, %d, '%s', '%s')".formatted(id, account, amount, label, note);
    }
  }

  record Account(int id, int region) {}

  private Ledger() {}

  static String settings(int shards, int replicas) {
    return """
        "settings": {"number_of_shards": %d, "number_of_replicas": %d, "max_result_window": 100,
                     "max_terms_count": 16, "refresh_interval": -1}"""
        .formatted(shards, replicas);
  }

  static List<Entry> entries() {
    return IntStream.range(0, ENTRY_COUNT).mapToObj(Entry::first).toList();
  }

  /** Replaces both tables. The entries are behind an alias that can be rolled over. */
  static void create(TestElasticsearch cluster, int shards, int replicas) {
    cluster
        .request("GET", "/" + ENTRIES + "-*/_alias")
        .fieldNames()
        .forEachRemaining(cluster::deleteIndex);
    cluster.createIndex(
        FIRST_ENTRIES,
        "{%s, %s, \"aliases\": {\"%s\": {\"is_write_index\": true}}}"
            .formatted(settings(shards, replicas), ENTRY_MAPPINGS, ENTRIES));
    cluster.load(FIRST_ENTRIES, entries());
    cluster.createIndex(ACCOUNTS, "{" + settings(1, replicas) + "}");
    cluster.load(
        ACCOUNTS,
        IntStream.range(0, ACCOUNT_COUNT).mapToObj(id -> new Account(id, id % 8)).toList());
  }

  /** The same tables in DuckDB. */
  static void fill(DuckDb duckDb, String entriesTable) {
    duckDb.execute(
        "CREATE TABLE ledger_accounts AS SELECT range AS id, range % 8 AS region FROM range("
            + ACCOUNT_COUNT
            + ")");
    duckDb.execute(
        "CREATE TABLE %s AS FROM (VALUES %s) v(id, account, amount, label, note)"
            .formatted(
                entriesTable,
                entries().stream().map(Entry::asSql).collect(Collectors.joining(", "))));
  }

  /** DuckDB's answer to each statement. */
  static Map<String, List<String>> answers() throws SQLException {
    try (DuckDb duckDb = new DuckDb()) {
      fill(duckDb, ENTRIES);
      return STATEMENTS.stream()
          .collect(
              Collectors.toMap(Function.identity(), sql -> Answers.of(duckDb.rows(sql), false)));
    }
  }

  static List<String> answer(QueryResult result) {
    return Answers.of(result, false);
  }

  static List<String> answer(RowStream stream) {
    try (stream) {
      return Answers.of(stream.rows().map(Row::values).toList(), false);
    }
  }

  static List<String> answer(FlatQL flatql, String sql, boolean streamed) {
    return streamed ? answer(flatql.stream(sql)) : answer(flatql.query(sql));
  }
}
