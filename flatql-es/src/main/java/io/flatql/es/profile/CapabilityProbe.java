package io.flatql.es.profile;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import java.util.Set;

/**
 * A search that uses every optional part of the Query DSL and matches nothing. A server names the
 * first part that it does not know, so the search is sent again without it, until it is accepted.
 */
record CapabilityProbe(ClusterProfile profile, Requests requests) {
  /** Returns false if the search failed for another reason, and so left the question open. */
  boolean run(String table) {
    Set<Capability> untried = profile.capabilities();
    while (true) {
      try {
        requests.fetch(
            Request.to(Api.SEARCH, table)
                .withBody(search(untried))
                .withPurpose(RequestPurpose.SCHEMA));
        return true;
      } catch (ClusterException failure) {
        if (!untried.removeAll(profile.learnFrom(failure))) {
          return false;
        }
      }
    }
  }

  private static ObjectNode search(Set<Capability> capabilities) {
    ObjectNode search = JsonNodeFactory.instance.objectNode().put("size", 0);
    ObjectNode bool = search.withObject("/query/bool");
    bool.withObject("/filter/match_none");
    for (Capability capability : capabilities) {
      switch (capability) {
        case EXPENSIVE_QUERIES -> bool.withObject("/must/wildcard").put("_index", "*");
        case RICH_QUERIES -> bool.withObject("/should/match_phrase").put("_index", "none");
        case SORTS -> search.putArray("sort").add("_score");
        case AGGREGATIONS -> search.withObject("/aggs/none/filter/match_none");
        case DOC_VALUES -> search.putArray("docvalue_fields");
        case RUNTIME_FIELDS -> search.putObject("runtime_mappings");
        default -> {}
      }
    }
    return search;
  }
}
