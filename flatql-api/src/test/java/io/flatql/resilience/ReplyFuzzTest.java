package io.flatql.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.FaultProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Damaged replies of a real node give rows, or a failure that is not FlatQL's own fault. Replies
 * race, so a seed does not repeat a run exactly; a failure names the place in the code. The long
 * form is {@code -Dflatql.test.damagedStatements=5000}.
 */
class ReplyFuzzTest {
  private static final int STATEMENTS = Integer.getInteger("flatql.test.damagedStatements", 42);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectMapper SMILE = new SmileMapper();
  private static final String VALUES =
      "[null, true, -1, 0, 1e99, 99999999999999999999, \"\", \"x\", [], [[1]], [null], {}, {\"x\": {}}]";

  private static final List<String> SHAPES =
      List.of(
          "SELECT *, _id, _index FROM damaged",
          "SELECT n, s, ts, ip, d FROM damaged WHERE n < 2",
          "SELECT n, d FROM damaged ORDER BY s DESC, n LIMIT 6",
          "SELECT s, count(*), sum(n), min(ts), max(d) FROM damaged GROUP BY s",
          "SELECT date_trunc('month', ts), n, count(d) FROM damaged GROUP BY ALL",
          "SELECT count(*), sum(d) FROM damaged",
          "SHOW TABLES");

  private final Random random = new Random(Long.getLong("flatql.test.seed", 1));

  @Test
  void noDamageCausesAnInternalError() {
    TestCluster cluster = TestCluster.shared();
    cluster.createIndex(
        "damaged",
        """
        {"settings": {"max_result_window": 4}, "mappings": {"properties": {
          "n": {"type": "long"}, "s": {"type": "keyword"}, "d": {"type": "double"}, "ts": {"type": "date"},
          "ip": {"type": "ip"}, "parts": {"type": "nested", "properties": {"x": {"type": "integer"}}}}}}""");
    String document =
        """
        {"n": %1$d, "s": "s%1$d", "d": %1$d.5, "ts": "2024-0%1$d-01", "ip": "10.0.0.%1$d", "tags": ["a", "b"],
         "parts": [{"x": 1}, {"x": 2}], "o": {"flag": true}}""";
    cluster.load("damaged", IntStream.rangeClosed(1, 6).mapToObj(document::formatted).toList());
    Map<String, String> faults = new TreeMap<>();
    int refused = 0;
    try (FaultProxy proxy = FaultProxy.to(cluster.url())) {
      proxy.alterReplies(this::sometimesDamage);
      ElasticsearchClient client = cluster.newClient(proxy.url());
      for (int i = 0; i < STATEMENTS; i++) {
        // Another client object has another schema cache, so mappings are damaged too.
        client = i % 5 == 0 ? new ElasticsearchClient(client._transport()) : client;
        String sql = SHAPES.get(i % SHAPES.size());
        try {
          assertThat(
                  FlatQL.connect(client).sql(sql).timeout(Duration.ofSeconds(5)).fetch().toString())
              .isNotEmpty();
        } catch (FlatQLException failure) {
          refused++;
          Expectations.ownFault(failure)
              .ifPresent(
                  place -> faults.putIfAbsent(place, failure.getMessage() + "\n" + sql + "\n"));
        }
      }
    } finally {
      cluster.deleteIndex("damaged");
    }
    assertThat(faults).isEmpty();
    assertThat(refused).isBetween(STATEMENTS / 20, STATEMENTS - 1);
  }

  private byte[] sometimesDamage(byte[] reply) {
    if (reply.length == 0 || random.nextBoolean()) {
      return reply;
    }
    return switch (random.nextInt(8)) {
      case 0 -> Arrays.copyOf(reply, random.nextInt(reply.length));
      case 1, 2 -> {
        byte[] changed = reply.clone();
        changed[random.nextInt(reply.length)] = (byte) random.nextInt();
        yield changed;
      }
      default -> withAnotherValue(reply);
    };
  }

  private byte[] withAnotherValue(byte[] reply) {
    ObjectMapper mapper = reply[0] == '{' ? JSON : SMILE;
    try {
      JsonNode tree = mapper.readTree(reply);
      List<Consumer<JsonNode>> places = new ArrayList<>();
      collectPlaces(tree, places);
      JsonNode values = JSON.readTree(VALUES);
      if (!places.isEmpty()) {
        places.get(random.nextInt(places.size())).accept(values.get(random.nextInt(values.size())));
      }
      return mapper.writeValueAsBytes(tree);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void collectPlaces(JsonNode node, List<Consumer<JsonNode>> places) {
    if (node instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        places.add(member::setValue);
        places.add(ignored -> object.remove(member.getKey()));
      }
    } else if (node instanceof ArrayNode array && !array.isEmpty()) {
      places.add(value -> array.set(0, value));
    }
    node.forEach(child -> collectPlaces(child, places));
  }
}
