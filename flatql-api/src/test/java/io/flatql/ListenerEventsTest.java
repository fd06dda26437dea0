package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.mock.MockElasticsearch;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ListenerEventsTest implements StatementListener {
  private final MockElasticsearch mock = new MockElasticsearch();
  private final FlatQL flatql =
      FlatQL.builder(mock.client()).memoryLimit(1 << 20).listener(this).build();
  private final List<String> events = new ArrayList<>();
  private final List<SentRequest> requests = new ArrayList<>();
  private final List<StatementStats> totals = new ArrayList<>();
  private long spilled;

  @Override
  public void onStart(StatementStats start) {
    events.add("start");
  }

  @Override
  public void onRequest(StatementStats soFar, SentRequest request) {
    events.add("request");
    requests.add(request);
  }

  @Override
  public void onSpill(StatementStats soFar, String operator, long bytes) {
    events.add(operator);
    spilled += bytes;
  }

  @Override
  public void onEnd(StatementStats total, @Nullable FlatQLException failure) {
    events.add("end");
    totals.add(total);
  }

  @Test
  void hearsOfEveryRequestBetweenTheStartAndTheEnd() {
    mock.load("shops", "{\"id\": 1}");
    mock.faults().failNext(1, Fault.REJECTED);

    Explain explain = flatql.query("FROM shops").explain();

    assertThat(events).startsWith("start").endsWith("end").containsOnlyOnce("start", "end");
    assertThat(requests)
        .hasSameSizeAs(mock.requests())
        .containsExactlyInAnyOrderElementsOf(explain.requests());
    assertThat(totals.get(0).requests()).isEqualTo(requests.size());
  }

  @Test
  void hearsOfSpills() {
    try (RowStream rows = flatql.stream("FROM range(200000) ORDER BY -range")) {
      assertThat(rows.rows().count()).isEqualTo(200_000);
    }

    assertThat(events).contains("sort");
    assertThat(totals.get(0).bytesSpilled()).isEqualTo(spilled).isGreaterThan(1_000_000);
  }

  @Test
  void aNameDoesNotChangeWithValues() {
    flatql.query(
        "SELECT 'it''s' AS \"a 1\", x2 FROM range(3) t(x2)\n WHERE x2 IN (1, -2.5e3) -- 7");
    flatql.query("SELECT '' AS \"a 1\", x2 FROM range(?) t(x2) WHERE x2 IN (?)", 9, List.of(4, 5));
    flatql.sql("FROM range(9)").limit(20).fetch();
    flatql.sql("FROM range(9)").limit(20, 40).fetch();
    flatql.sql("FROM range(9)").named("numbers.page").limit(20, 60).fetch();

    assertThat(totals)
        .extracting(StatementStats::name)
        .containsExactly(
            "SELECT ? AS \"a 1\", x2 FROM range(?) t(x2) WHERE x2 IN (?)",
            "SELECT ? AS \"a 1\", x2 FROM range(?) t(x2) WHERE x2 IN (?)",
            "FROM range(?).limit(?)",
            "FROM range(?).limit(?)",
            "numbers.page");
  }

  @Test
  void fetchAsyncKeepsTheCallersTraceContext() {
    ContextKey<String> key = ContextKey.named("trace");
    List<String> seen = new ArrayList<>();
    StatementListener observer =
        new StatementListener() {
          @Override
          public void onStart(StatementStats start) {
            seen.add(Context.current().get(key));
          }
        };

    try (Scope unused = Context.current().with(key, "checkout").makeCurrent()) {
      flatql.sql("SELECT 1").listener(observer).fetchAsync().join();
    }

    assertThat(seen).containsExactly("checkout");
  }
}
