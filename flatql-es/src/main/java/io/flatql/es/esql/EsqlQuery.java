package io.flatql.es.esql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.Request;
import io.flatql.planner.collect.Items;
import io.flatql.planner.esql.UntranslatableException;
import java.util.List;

/**
 * A query of ES|QL over one table.
 *
 * @param metadata the fields, such as {@code _index}, that must be asked for to be read
 */
public record EsqlQuery(String table, List<String> metadata, List<EsqlCommand> commands) {
  public EsqlQuery then(EsqlCommand last) {
    return new EsqlQuery(table, metadata, Items.concat(commands, List.of(last)));
  }

  /**
   * The request that runs the query on the documents that match a filter.
   *
   * @throws UntranslatableException if the query is too large to send to a node
   */
  public Request over(JsonNode filter) {
    EsqlWriter written = new EsqlWriter(table, metadata, commands);
    ObjectNode body = JsonNodeFactory.instance.objectNode().put("query", written.text());
    if (!written.parameters().isEmpty()) {
      body.set("params", written.parameters());
    }
    // Servers before 8.19 refuse the parameter, and so are kept from computing anything.
    return Request.to(Api.ESQL)
        .withParameter("allow_partial_results", false)
        .withBody(body.set("filter", filter));
  }
}
