package io.flatql.es;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.json.JsonpMapper;
import co.elastic.clients.json.JsonpUtils;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.statement.StatementRequest;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.Requests;
import io.flatql.es.column.ColumnDeclarations;
import io.flatql.es.read.IndexReader;
import io.flatql.es.table.FrozenTables;
import io.flatql.es.table.IndexSession;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;

/** The tables of the cluster behind a client. Sources on one client share their schemas. */
public final class ElasticsearchSource {
  public static final int DEFAULT_PARALLEL_READS = ClusterClient.DEFAULT_PARALLEL_READS;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final ClusterClient cluster;
  private final IndexSession.Setup setup;
  private final int parallelReads;

  private ElasticsearchSource(ClusterClient cluster, IndexSession.Setup setup, int parallelReads) {
    this.cluster = cluster;
    this.setup = setup;
    this.parallelReads = parallelReads;
  }

  /** Sends no request. */
  public static ElasticsearchSource of(
      ElasticsearchClient client, ColumnDeclarations declared, int parallelReads) {
    return new ElasticsearchSource(
        ClusterClient.of(client),
        new IndexSession.Setup(
            declared, new IndexReader(), query -> toTree(query, client._jsonpMapper())),
        parallelReads);
  }

  /** Starts a statement. The caller closes the result. */
  public IndexSession open(StatementRequest request, Cancellation cancellation) {
    return new IndexSession(cluster, setup, requests(request, cancellation));
  }

  /** Starts a statement that reads frozen tables. The caller closes the result. */
  public SourceSession open(
      FrozenTables tables, StatementRequest request, Cancellation cancellation) {
    return new IndexSession(cluster, setup, requests(request, cancellation), tables);
  }

  /** Starts the keep-alive of frozen tables again. */
  public void renew(FrozenTables tables, Cancellation cancellation) {
    tables.renew(cluster, cancellation);
  }

  /** Closes frozen tables, waiting briefly for the cluster. It does not throw. */
  public void close(FrozenTables tables) {
    tables.close(cluster);
  }

  private Requests requests(StatementRequest request, Cancellation cancellation) {
    return cluster.open(cancellation, request.requests(), request.memory(), parallelReads);
  }

  private static JsonNode toTree(Object query, JsonpMapper mapper) {
    try {
      return query instanceof JsonNode tree
          ? tree
          : JSON.readTree(JsonpUtils.toJsonString(query, mapper));
    } catch (JsonProcessingException e) {
      throw new QueryException(ErrorCode.INVALID_PARAMETER, "The given query is not JSON", e);
    }
  }
}
