package io.flatql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.util.Collections;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the check for documents older than their mapping sees, and what it costs. */
class LateDocumentCheckTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String CODE = "'properties': {'code': {'type': 'keyword'}}";
  private static final String COUNT = "SELECT count(*) FROM \"%s*\" WHERE code = 'E1'";

  /** Reading so much text is dear, so the check reads only a few hundred such documents. */
  private static final String LARGE = "{'text': '" + "x".repeat(100_000) + "'}";

  private final String name = "check" + UUID.randomUUID().toString().substring(0, 8);
  private final FlatQL flatql = FlatQL.connect(CLUSTER.client());

  /** Each case is a mapping, an old document, a change, a new document and what each then holds. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'runtime': {'k': {'type': 'keyword'}} | {'k': 'a'} | 'runtime': {'k': null}, 'properties': {'k': {'type': 'keyword'}} | {'k': 'a'} | k = 'a' | 2
          'properties': {'j': {'type': 'keyword', 'copy_to': 'k'}, 'k': {'type': 'keyword'}} | {'j': 'a'} | 'properties': {'j': {'type': 'keyword'}} | {'k': 'a'} | k = 'a' | 1
          'properties': {'j': {'type': 'keyword', 'copy_to': 'k'}, 'k': {'type': 'keyword'}} | {'j': 'a', 'k': 'b'} | 'properties': {'j': {'type': 'keyword'}} | {'k': 'a'} | k = 'a' | 1
          'properties': {'k': {'type': 'flattened', 'ignore_above': 3}} | {'k': {'e': 'long'}} | 'properties': {'k': {'type': 'flattened', 'ignore_above': 9}} | {'k': {'e': 'long'}} | k.e = 'long' | 2
          'properties': {'k': {'type': 'keyword', 'ignore_above': 3}} | {'k': 'long'} | 'properties': {'k': {'type': 'keyword'}} | {'k': 'long'} | k = 'long' | 2
          'properties': {'t': {'type': 'text'}, 'k': {'type': 'long', 'ignore_malformed': true}} | {'k': 'n/a', 't': 'x'} | 'properties': {'k': {'type': 'long', 'ignore_malformed': false}} | {'k': 4, 't': 'x'} | coalesce(k, 4) + length(t) = 5 | 2
          'properties': {'t': {'type': 'text'}, 'k': {'type': 'long'}} | {'k': '7', 't': 'x'} | 'properties': {'k': {'type': 'long', 'ignore_malformed': true, 'coerce': false}} | {'k': '7', 't': 'x'} | k + length(t) = 8 | 1
          '_source': {'mode': 'synthetic'}, 'dynamic': false | {'k': 'a'} | 'properties': {'k': {'type': 'keyword'}} | {'k': 'a'} | k = 'a' | 2
          """)
  void aChangeThatAffectsOneDocumentIsSeen(
      String mapping, String older, String change, String newer, String condition, long count) {
    String synthetic = "'_source': {'mode': 'synthetic'}, ";
    String settings = mapping.contains(synthetic) ? "'mapping.source.mode': 'synthetic'" : "";
    create(name, settings, mapping.replace(synthetic, ""));
    load(name, "{}", settings.isEmpty() ? 300 : 10);
    load(name, older, 1);
    remap(name, change);
    load(name, newer, 1);
    assertThat(count(flatql.query("SELECT count(*) FROM " + name + " WHERE " + condition)))
        .isEqualTo(count);
  }

  @Test
  void aFirstCountOfManyIndicesSendsFewRequestsAndARareFieldFetchesNothing() {
    for (int day = 10; day < 22; day++) {
      create(name + day, "", "'dynamic': true, " + CODE);
      load(name + day, "{'at': '2026-01-%d', 'own%<d': 1}".formatted(day), 20);
    }
    load(name + 21, "{'at': '2026-01-21', 'code': 'E1'}", 1);
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      FlatQL fresh = FlatQL.connect(CLUSTER.newClient(proxy.url()));
      QueryResult result = fresh.query(COUNT.formatted(name) + " AND \"at\" > '2026-01-12'");
      assertThat(count(result)).isEqualTo(1);
      assertThat(proxy.requests()).isLessThanOrEqualTo(8);
      assertThat(fetched(result)).isLessThanOrEqualTo(1);
    }
  }

  @Test
  void aFieldThatNoDocumentHasCostsOneRequestAtMostOnceChecked() {
    for (int i = 0; i < 3; i++) {
      create(name + i, "'refresh_interval': -1", "'dynamic': false");
      load(name + i, "{'v': 1}", 1);
    }
    remap(name + "*", CODE);
    flatql.query(COUNT.formatted(name));
    assertThat(checkRequests(flatql.query(COUNT.formatted(name)))).isEqualTo(1);
    load(name + 0, "{'code': 'E1'}", 1);
    flatql.query(COUNT.formatted(name));
    assertThat(checkRequests(flatql.query(COUNT.formatted(name)))).isZero();
  }

  @Test
  void onlyTheLateDocumentsAreFetched() {
    create(name, "", "'dynamic': false");
    for (int i = 0; i < 3; i++) {
      load(name, "{}", 300);
      load(name, "{'code': 'E1'}", 1);
    }
    remap(name, CODE);
    load(name, "{}", 300);
    QueryResult result = flatql.query(COUNT.formatted(name));
    assertThat(count(result)).isEqualTo(3);
    assertThat(fetched(result)).isLessThan(10);
  }

  @Test
  void aLateFieldIsFoundInTheSmallerOfTwoIndices() {
    create(name + 1, "", "'properties': {'v': {'type': 'long'}, 'code': {'type': 'text'}}");
    load(name + 1, "{'v': 1}", 9);
    create(name + 2, "'max_terms_count': 2", "'dynamic': false");
    load(name + 2, "{'code': 'E1'}", 3);
    remap(name + 2, CODE);
    assertThat(count(flatql.query(COUNT.formatted(name)))).isEqualTo(3);
  }

  @Test
  void aRemovedCopyDoesNotMakeItsTargetAList() {
    String fields = "'properties': {'j': {'type': 'keyword'%s}, 'k': {'type': 'keyword'}}";
    create(name, "", fields.formatted(", 'copy_to': 'k'"));
    load(name, "{'j': 'a', 'k': 'b'}", 1);
    remap(name, fields.formatted(""));
    assertThat(flatql.query("SELECT k FROM " + name).one().get(0)).isEqualTo("b");
  }

  @Test
  void evidenceWithinTheBoundCoversTheOlderDocumentsPastIt() {
    create(name, "", "'dynamic': false");
    load(name, "{'code': 'E1'}", 1);
    load(name, LARGE, 127);
    load(name, "{}", 500);
    load(name, "{'code': 'E1'}", 1);
    remap(name, CODE);
    load(name, "{'code': 'E1'}", 1);
    load(name, "{}", 4_000);
    QueryResult result = flatql.query(COUNT.formatted(name));
    assertThat(count(result)).isEqualTo(3);
    assertThat(fetched(result)).isLessThan(2_000);
  }

  @Test
  void aMappingCanDeclareLateDocumentsThatArePastTheBound() {
    create(name, "", "'dynamic': false");
    load(name, LARGE, 128);
    load(name, "{}", 500);
    load(name, "{'code': 'E1'}", 1);
    remap(name, CODE + ", '_meta': {'flatql': {'lateFields': true}}");
    assertThat(count(flatql.query(COUNT.formatted(name)))).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\"successful\":1>\"successful\":0", "\"timed_out\":false>\"timed_out\":true"})
  void aPartialReplyFailsTheStatementAndIsNotRemembered(String damage) {
    create(name, "", "'dynamic': false");
    load(name, "{'code': 'E1'}", 1);
    remap(name, CODE);
    load(name, "{'code': 'E1'}", 1);
    String[] change = damage.split(">", 2);
    try (FaultProxy proxy = FaultProxy.to(CLUSTER.url())) {
      FlatQL proxied = FlatQL.connect(CLUSTER.newClient(proxy.url()));
      proxy.alterReplies(
          reply -> {
            String text = new String(reply, UTF_8);
            return text.contains("\"lacking\"")
                ? text.replace(change[0], change[1]).getBytes(UTF_8)
                : reply;
          });
      assertThatThrownBy(() -> proxied.query(COUNT.formatted(name)))
          .isInstanceOf(FlatQLException.class)
          .hasMessageContaining("A search of " + name);
      proxy.alterReplies(reply -> reply);
      assertThat(count(proxied.query(COUNT.formatted(name)))).isEqualTo(2);
    }
  }

  private static long count(QueryResult result) {
    return result.one().getLong(0);
  }

  private static long fetched(QueryResult result) {
    return result.explain().fetches().stream().mapToLong(fetch -> fetch.rows()).sum();
  }

  private static long checkRequests(QueryResult result) {
    return result.explain().requests().stream()
        .filter(request -> request.purpose() == SentRequest.Purpose.SAMPLE)
        .count();
  }

  private static void create(String index, String settings, String mapping) {
    CLUSTER.createIndex(
        index, json("{'settings': {" + settings + "}, 'mappings': {" + mapping + "}}"));
  }

  private static void remap(String index, String change) {
    CLUSTER.request("PUT", "/" + index + "/_mapping", json("{" + change + "}"));
  }

  private static void load(String index, String document, int copies) {
    CLUSTER.load(index, Collections.nCopies(copies, json(document)));
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
