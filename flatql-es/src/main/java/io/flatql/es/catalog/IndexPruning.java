package io.flatql.es.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the cluster which indices of a table a time filter rules out. */
public final class IndexPruning {
  private IndexPruning() {}

  /** Starts to ask which indices a time filter leaves. The supplier waits for them. */
  public static Supplier<List<ConcreteIndex>> indicesWithin(
      TableSchema schema, @Nullable JsonNode timeFilter, Requests requests) {
    if (timeFilter == null || schema.indices().size() == 1) {
      return schema::indices;
    }
    CompletableFuture<Reply> pending =
        requests.send(
            SchemaLoader.about(Api.FIELD_CAPABILITIES, schema.target())
                .withParameter("fields", "_index")
                .withPurpose(RequestPurpose.SCHEMA)
                .withBody(JsonNodeFactory.instance.objectNode().set("index_filter", timeFilter)));
    return () -> {
      JsonNode reply;
      try {
        reply = requests.await(pending).tree();
      } catch (ClusterException e) {
        return schema.indices();
      }
      // An index that failed to answer has not been ruled out.
      Set<String> left = new HashSet<>();
      reply.findValues("indices").forEach(names -> names.forEach(name -> left.add(name.asText())));
      return schema.indices().stream().filter(index -> left.contains(index.name())).toList();
    };
  }
}
