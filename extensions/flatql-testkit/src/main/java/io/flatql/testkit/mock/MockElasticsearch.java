package io.flatql.testkit.mock;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.ElasticsearchTransportBase;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.TestElasticsearch;
import io.flatql.testkit.fault.Faults;
import java.util.List;

/**
 * A real {@link ElasticsearchClient} that is answered from memory, with no node and no thread.
 *
 * <pre>{@code
 * MockElasticsearch mock = new MockElasticsearch();
 * mock.load("users", List.of(Map.of("name", "Ada")));
 * FlatQL.connect(mock.client()).query("SELECT name FROM users");
 * }</pre>
 *
 * <p>It serves mappings, aliases, counts, paging through a point in time, and the queries {@code
 * term}, {@code terms}, {@code range}, {@code prefix}, {@code exists}, {@code ids} and {@code
 * bool}. It refuses the rest as a server that lacks it would, and FlatQL does that work itself.
 * Full text needs a {@link io.flatql.testkit.TestCluster}. Instances are thread-safe.
 */
public final class MockElasticsearch implements TestElasticsearch {
  private final Endpoints endpoints = new Endpoints();
  private final Faults faults = new Faults();
  private final MemoryHttpClient http = new MemoryHttpClient(endpoints, faults);
  private final ElasticsearchClient client =
      new ElasticsearchClient(
          new ElasticsearchTransportBase(http, null, new JacksonJsonpMapper()) {});

  /** Creates a mock that has no indices. */
  public MockElasticsearch() {}

  @Override
  public ElasticsearchClient client() {
    return client;
  }

  /** As any request made to set up a test, this one is neither recorded nor made to fail. */
  @Override
  public JsonNode request(String method, String path, String body) {
    try {
      return Json.parse(endpoints.answer(RecordedRequest.of(method, path, body)).toString());
    } catch (ErrorReplyException refusal) {
      throw new IllegalStateException(refusal.getMessage(), refusal);
    }
  }

  /** What the client has sent so far, in order. */
  public List<RecordedRequest> requests() {
    return http.recorded();
  }

  /** Forgets what the client has sent so far. */
  public void clearRequests() {
    http.clearRecorded();
  }

  /** What goes wrong with the client's requests. */
  public Faults faults() {
    return faults;
  }
}
