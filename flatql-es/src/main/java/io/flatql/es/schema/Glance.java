package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Looks at a few documents that lack a field in the index, for any that have it in {@code _source}.
 * That shows what no mapping does: a runtime field that became an indexed one, a field that was
 * over the index's limit, or norms that were switched off.
 */
final class Glance {
  private static final int DOCUMENTS = 128;

  /** These are looked at apart, since a field that is merely rare can crowd out a late one. */
  private static final int OLDEST_PER_SHARD = 4;

  private static final long MOST_BYTES = 2 << 20;

  private record Look(
      IndexGroup indices,
      List<Leaf> leaves,
      JsonNode among,
      int size,
      CompletableFuture<Reply> reply) {}

  private final String target;
  private final Requests requests;
  private final List<Look> looks = new ArrayList<>();

  /** Starts to look, in like indices together. */
  Glance(String target, Requests requests, Map<ConcreteIndex, List<Leaf>> leaves) {
    this.target = target;
    this.requests = requests;
    Map<List<Leaf>, List<ConcreteIndex>> alike = new LinkedHashMap<>();
    leaves.forEach((index, all) -> alike.computeIfAbsent(all, key -> new ArrayList<>()).add(index));
    alike.forEach(
        (all, indices) -> {
          IndexGroup group = new IndexGroup(indices);
          JsonNode oldest = Dsl.sequenceNumbers(0, OLDEST_PER_SHARD);
          for (List<Leaf> some : Leaf.inBatches(all)) {
            looks.add(look(group, some, Dsl.ALL, DOCUMENTS));
            looks.add(look(group, some, oldest, OLDEST_PER_SHARD * group.shards()));
          }
        });
  }

  /** The leaves that some document has in {@code _source} alone, for all indices like its own. */
  Map<ConcreteIndex, List<Leaf>> suspects() {
    Map<ConcreteIndex, List<Leaf>> suspects = new LinkedHashMap<>();
    for (Look look : looks) {
      List<Leaf> found = unindexed(look);
      if (!found.isEmpty()) {
        look.indices().indices().forEach(index -> suspects.merge(index, found, Items::concat));
      }
    }
    return suspects;
  }

  private Look look(IndexGroup indices, List<Leaf> leaves, JsonNode among, int size) {
    ObjectNode body = Leaf.search(indices, leaves, Leaf::unindexed, size);
    body.withObject("/query/bool").set("must", Dsl.unscored(among));
    Leaf.askForValues(leaves, body);
    Request request =
        Request.to(Api.SEARCH, target)
            .withPurpose(RequestPurpose.SAMPLE)
            .withParameter("pre_filter_shard_size", 1)
            .withBody(body)
            .shrinkable(MOST_BYTES);
    return new Look(indices, leaves, among, size, requests.send(request));
  }

  private List<Leaf> unindexed(Look look) {
    List<Leaf> leaves = look.leaves();
    List<Leaf> found = new ArrayList<>();
    try {
      requests
          .await(look.reply())
          .tree()
          .at("/hits/hits")
          .forEach(hit -> found.addAll(Leaf.unindexedIn(hit, leaves)));
    } catch (ClusterException failure) {
      if (!failure.isTooLarge()) {
        throw failure;
      }
      // The hits of a lone leaf lack it in the index, and are large only if they have it.
      if (leaves.size() == 1) {
        return leaves;
      }
      int half = leaves.size() / 2;
      for (List<Leaf> some :
          List.of(leaves.subList(0, half), leaves.subList(half, leaves.size()))) {
        found.addAll(unindexed(look(look.indices(), some, look.among(), look.size())));
      }
    }
    return found.stream().distinct().toList();
  }
}
