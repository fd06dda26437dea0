package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Format;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.client.SearchReplies;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.Origin;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.error.ErrorCode;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the cluster which indices of a table a time filter rules out. */
final class IndexPruning {
  private IndexPruning() {}

  /** Starts to ask which indices a time filter leaves. The supplier waits for them. */
  static Supplier<List<ConcreteIndex>> indicesWithin(TableSchema schema, @Nullable JsonNode timeFilter, Requests requests) {
    if (timeFilter == null || schema.indices().size() == 1) {
      return schema::indices;
    }
    CompletableFuture<Reply> pending =
        requests.send(
            SchemaLoader.about(Api.FIELD_CAPABILITIES, schema.target())
                .withParameter("fields", "_index")
                .withPurpose(RequestPurpose.SCHEMA).withBody(JsonNodeFactory.instance.objectNode().set("index_filter", timeFilter)));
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
