package io.flatql.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.util.List;

/**
 * What a test does with Elasticsearch, real or mocked: fill indices, and take a client to query
 * them. Every method throws {@link IllegalStateException} if Elasticsearch refuses the request.
 */
public interface TestElasticsearch {

  /** The client to give to the code under test. Do not close it. */
  ElasticsearchClient client();

  /**
   * Sends a request and returns its reply.
   *
   * @param path the encoded path, with any parameters
   * @param body JSON, lines of JSON for {@code _bulk} and {@code _msearch}, or an empty string
   */
  JsonNode request(String method, String path, String body);

  /** Sends a request that has no body, and returns its reply. */
  default JsonNode request(String method, String path) {
    return request(method, path, "");
  }

  /**
   * Creates an index, deleting any index of that name first.
   *
   * @param definition the JSON of {@code mappings}, {@code settings} and {@code aliases}
   */
  default void createIndex(String index, String definition) {
    deleteIndex(index);
    request("PUT", pathOf(index), definition);
  }

  /** Deletes an index if it exists. */
  default void deleteIndex(String index) {
    request("DELETE", pathOf(index) + "?ignore_unavailable=true");
  }

  /** Adds documents given as JSON, as {@link #load(String, Iterable)} does. */
  default void load(String index, String... documents) {
    load(index, List.of(documents));
  }

  /**
   * Adds documents in bounded batches, and makes them searchable. Each is a JSON string, or a map,
   * record, bean or Jackson tree. Its members {@code _id} and {@code _routing}, if it has them,
   * become its metadata. A missing index is created with a dynamic mapping.
   */
  default void load(String index, Iterable<?> documents) {
    BulkLoad.run(this, pathOf(index), documents);
  }

  /** The number of search contexts that are open, which is 0 unless something is being read. */
  default long openSearchContexts() {
    return request("GET", "/_nodes/stats/indices/search").findValues("open_contexts").stream()
        .mapToLong(JsonNode::asLong)
        .sum();
  }

  private static String pathOf(String index) {
    return "/" + URLEncoder.encode(index, UTF_8).replace("+", "%20");
  }
}
