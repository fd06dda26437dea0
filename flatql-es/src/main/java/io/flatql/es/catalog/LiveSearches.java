package io.flatql.es.catalog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Searches a table without a point in time, so that the reply shows whether other indices answered
 * than the schema has. The schema check cannot show that alone: it travels beside the search, and
 * an index can be added, or an alias move, in the instant between the two.
 *
 * <p>The sign is the number of shards. An alias could move to as many shards, so its search names
 * the indices of the schema too. That would lift the alias's filter, so the search carries it.
 * Thread-safe.
 */
public final class LiveSearches {
  private static final int UNKNOWN = -1;

  private final int shards;
  private final boolean isRoutable;

  /** The alias and its indices; null if the table is no alias that can be searched that way. */
  private final @Nullable String aliasAndIndices;

  private final JsonNode aliasFilter;

  /** A role may grant an alias and not the indices behind it. */
  private volatile boolean areIndicesDenied;

  LiveSearches(String target, List<ConcreteIndex> indices, Map<String, IndexVersion> versions) {
    boolean hasOwnRouting =
        versions.values().stream()
            .flatMap(version -> version.aliases().values().stream())
            .anyMatch(alias -> alias.has("search_routing"));
    this.isRoutable =
        !hasOwnRouting && indices.stream().allMatch(index -> index.profile().takesRouting());
    boolean showsShards =
        !hasOwnRouting && indices.stream().allMatch(index -> index.profile().showsShards());
    boolean isAlias =
        versions.values().stream().allMatch(version -> version.aliases().containsKey(target));
    List<JsonNode> filters =
        versions.values().stream()
            .map(
                version ->
                    version
                        .aliases()
                        .getOrDefault(target, MissingNode.getInstance())
                        .path("filter"))
            .distinct()
            .toList();
    List<String> lists =
        SchemaLoader.inShortLists(
            Items.concat(List.of(target), Items.map(indices, ConcreteIndex::name)));
    this.shards = showsShards ? indices.stream().mapToInt(ConcreteIndex::shards).sum() : UNKNOWN;
    this.aliasAndIndices =
        showsShards && isAlias && filters.size() == 1 && lists.size() == 1 ? lists.get(0) : null;
    this.aliasFilter = filters.get(0);
  }

  /** Whether a search with a {@code routing} finds every document that was written with it. */
  public boolean isRoutable() {
    return isRoutable;
  }

  /**
   * Sends a search of the table.
   *
   * @param onOtherShards runs before the reply is delivered, if its shards are not the schema's
   */
  public CompletableFuture<Reply> send(Request search, Requests requests, Runnable onOtherShards) {
    if (shards == UNKNOWN || search.parameters().containsKey("routing")) {
      return requests.send(search);
    }
    Request widened = withIndices(search);
    CompletableFuture<Reply> sent = requests.send(widened == null ? search : widened);
    CompletableFuture<Reply> delivered =
        sent.exceptionallyCompose(
                failure -> {
                  if (widened == null
                      || !(failure instanceof ClusterException refusal)
                      || refusal.code() != ErrorCode.ACCESS_DENIED) {
                    return CompletableFuture.failedFuture(failure);
                  }
                  areIndicesDenied = true;
                  return requests.send(search);
                })
            .thenApply(
                reply -> {
                  if (shardsOf(reply) != shards) {
                    onOtherShards.run();
                  }
                  return reply;
                });
    var unusedWithdrawal =
        delivered.whenComplete(
            (reply, failure) -> {
              if (failure != null) {
                sent.cancel(false);
              }
            });
    return delivered;
  }

  /** The search of an alias with its indices named too, or null if it must go as it is. */
  private @Nullable Request withIndices(Request search) {
    if (aliasAndIndices == null || areIndicesDenied) {
      return null;
    }
    if (aliasFilter.isMissingNode()) {
      return search.withTarget(aliasAndIndices);
    }
    // The cluster applies an alias's filter before it looks for neighbours, and any other after.
    if (search.body().findValue("knn") != null) {
      return null;
    }
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    search.body().properties().forEach(option -> body.set(option.getKey(), option.getValue()));
    ObjectNode bool = body.putObject("query").putObject("bool");
    bool.set("filter", aliasFilter);
    bool.set("must", search.body().has("query") ? search.body().get("query") : Dsl.ALL);
    return search.withTarget(aliasAndIndices).withBody(body);
  }

  /** Reads only the head of the reply, where the shards are counted. */
  private static int shardsOf(Reply reply) {
    try (JsonParser parser = reply.peek()) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        if (name.equals("_shards")) {
          return parser.<JsonNode>readValueAsTree().path("total").asInt(UNKNOWN);
        }
        parser.skipChildren();
      }
    } catch (IOException ignored) {
      // The reader of the reply reports it.
    }
    return UNKNOWN;
  }
}
