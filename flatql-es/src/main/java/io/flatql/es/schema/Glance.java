package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Looks at a few documents that lack a field in the index, for any that have it in {@code _source}.
 * That shows what no mapping does: a runtime field that became an indexed one, a field that was
 * over the index's limit, or norms that were switched off. A look that fails is done without.
 */
final class Glance {
  private static final int DOCUMENTS = 128;
  private static final long MOST_BYTES = 2 << 20;

  private record Look(
      List<ConcreteIndex> indices, List<Leaf> leaves, CompletableFuture<Reply> reply) {}

  private final Requests requests;
  private final List<Look> looks = new ArrayList<>();

  /** Starts to look, in like indices together. */
  Glance(TableSchema schema, Requests requests, Map<ConcreteIndex, List<Leaf>> leaves) {
    this.requests = requests;
    Map<List<Leaf>, List<ConcreteIndex>> alike = new LinkedHashMap<>();
    leaves.forEach((index, all) -> alike.computeIfAbsent(all, key -> new ArrayList<>()).add(index));
    alike.forEach(
        (all, indices) -> {
          for (List<Leaf> some : Leaf.inBatches(all)) {
            ObjectNode body =
                Leaf.search(new IndexGroup(indices), some, Leaf::unindexed, DOCUMENTS);
            Leaf.askForValues(some, body);
            Request request =
                Request.to(Api.SEARCH, schema.target())
                    .withParameter("pre_filter_shard_size", 1)
                    .withBody(body)
                    .shrinkable(MOST_BYTES);
            looks.add(new Look(indices, some, requests.send(request)));
          }
        });
  }

  /** The leaves that some document has in {@code _source} alone, for all indices like its own. */
  Map<ConcreteIndex, List<Leaf>> suspects() {
    Map<ConcreteIndex, List<Leaf>> suspects = new LinkedHashMap<>();
    for (Look look : looks) {
      Set<Leaf> found = new LinkedHashSet<>();
      hits(look).forEach(hit -> found.addAll(Leaf.unindexedIn(hit, look.leaves())));
      if (!found.isEmpty()) {
        look.indices().forEach(index -> suspects.merge(index, List.copyOf(found), Items::concat));
      }
    }
    return suspects;
  }

  private JsonNode hits(Look look) {
    try {
      return requests.await(look.reply()).tree().at("/hits/hits");
    } catch (ClusterException failure) {
      return MissingNode.getInstance();
    }
  }
}
