package io.flatql.resilience;

import static io.flatql.FlatQLException.Code.ACCESS_DENIED;
import static io.flatql.FlatQLException.Code.CLUSTER_ERROR;
import static io.flatql.resilience.Expectations.assertAllFreed;
import static io.flatql.resilience.Expectations.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.ReplicatedRead;
import io.flatql.RowStream;
import io.flatql.testkit.TestCluster;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Two nodes with security and TLS. The last test kills one of them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SecureClusterTest {
  private final TestCluster cluster =
      TestCluster.builder()
          .twoNodes()
          .heapMegabytes(512)
          .user("reader", "ledger_*", "read", "view_index_metadata")
          .user("alias_reader", Ledger.ENTRIES, "read", "view_index_metadata")
          .user("without_metadata", "ledger_*", "read")
          .user("without_read", "ledger_*", "view_index_metadata")
          .start();
  private final Map<String, List<String>> answers = Ledger.answers();

  SecureClusterTest() throws SQLException {}

  @BeforeAll
  void createIndices() {
    Ledger.create(cluster, 2, 1);
    cluster.load("salaries", "{\"amount\": 1}");
    cluster.createIndex("ledger_unreplicated", "{" + Ledger.settings(4, 0) + "}");
    cluster.load("ledger_unreplicated", Ledger.entries());
    cluster.request("GET", "/ledger_*/_refresh");
    cluster.request("GET", "/_cluster/health/ledger_*?wait_for_status=green&timeout=120s");
  }

  @AfterAll
  void stopCluster() {
    cluster.close();
  }

  @Test
  void readAndViewIndexMetadataAreEnough() {
    FlatQL flatql = as("reader");
    answers.forEach(
        (sql, answer) -> assertThat(Ledger.answer(flatql.query(sql))).as(sql).isEqualTo(answer));
    assertThat(flatql.query("SHOW TABLES").toString())
        .contains(Ledger.ACCOUNTS)
        .doesNotContain("salaries");
    assertAllFreed(cluster);
  }

  @Test
  void aLateFieldIsFoundByAUserWhoMayNotMonitorTheCluster() {
    // A replica that is still starting would miss the refresh.
    cluster.createIndex(
        "ledger_late", "{" + Ledger.settings(1, 0) + ", \"mappings\": {\"dynamic\": false}}");
    cluster.load("ledger_late", "{\"fee\": 9}");
    cluster.request(
        "PUT", "/ledger_late/_mapping", "{\"properties\": {\"fee\": {\"type\": \"long\"}}}");

    assertThat(as("reader").query("FROM ledger_late WHERE fee = 9").rows()).hasSize(1);
  }

  @Test
  void aGrantOnAnAliasAloneCoversSingleRequestsAndSaysWhatPagingNeeds() {
    FlatQL flatql = as("alias_reader");
    assertThat(flatql.query("SELECT count(*) FROM ledger_entries").one().getInt(0))
        .isEqualTo(Ledger.ENTRY_COUNT);
    assertFails(
        () -> flatql.query(Ledger.ALL_ENTRIES),
        ACCESS_DENIED,
        "point in time",
        Ledger.FIRST_ENTRIES);
    assertAllFreed(cluster);
  }

  @Test
  void aReadByEsqlIsOfOneMomentWhileReplicasRefreshApart() {
    ReplicatedRead.check(cluster, cluster.newClientAs("reader"));
  }

  @Test
  void aMissingPrivilegeIsNamed() {
    assertFails(
        () -> as("without_metadata").query(Ledger.ALL_ENTRIES),
        ACCESS_DENIED,
        Ledger.ENTRIES,
        "view_index_metadata");
    assertFails(
        () -> as("without_read").query(Ledger.ALL_ENTRIES), ACCESS_DENIED, Ledger.ENTRIES, "read");
  }

  @Test
  void whatOneClientHasReadIsNotShownToAnother() {
    assertThat(FlatQL.connect(cluster.client()).query("FROM salaries").rows()).hasSize(1);
    assertFails(() -> as("reader").query("FROM salaries"), ACCESS_DENIED, "salaries");
    assertFails(() -> as("reader").query("DESCRIBE salaries"), ACCESS_DENIED, "salaries");
  }

  @Test
  void wrongCredentialsAreNotRepeated() {
    FlatQL flatql = FlatQL.connect(cluster.newClient("reader", "open-sesame"));
    assertFails(() -> flatql.query(Ledger.ALL_ENTRIES), ACCESS_DENIED, "401", "credentials");
    assertThatThrownBy(() -> flatql.query(Ledger.ALL_ENTRIES))
        .satisfies(
            failure -> assertThat(Throwables.getStackTrace(failure)).doesNotContain("sesame"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aKilledNodeGivesTheWholeAnswerOrAnError() {
    FlatQL flatql = as("reader");
    Map<String, RowStream> started = new LinkedHashMap<>();
    Ledger.STATEMENTS.forEach(sql -> started.put(sql, flatql.stream(sql)));
    RowStream doomed = flatql.stream("SELECT id FROM ledger_unreplicated");
    cluster.killSecondNode();
    List<String> failures = new ArrayList<>();
    started.forEach(
        (sql, stream) -> {
          try {
            assertThat(Ledger.answer(stream)).as(sql).isEqualTo(answers.get(sql));
          } catch (FlatQLException failure) {
            assertThat(failure.code()).isEqualTo(CLUSTER_ERROR);
            failures.add(failure.getMessage());
          }
        });
    assertThat(failures).allMatch(message -> message.contains("ledger_"));
    assertFails(() -> Ledger.answer(doomed), CLUSTER_ERROR, "ledger_unreplicated");
    answers.forEach(
        (sql, answer) -> assertThat(Ledger.answer(flatql.query(sql))).as(sql).isEqualTo(answer));
  }

  private FlatQL as(String user) {
    return FlatQL.connect(cluster.newClientAs(user));
  }
}
