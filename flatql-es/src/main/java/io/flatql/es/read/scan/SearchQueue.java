package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.snapshot.Snapshot;
import io.flatql.es.table.ResolvedTable;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Holds back the first searches of a table that a statement reads several times, until it waits for
 * a reply. Those that share a query then go as one {@link CombinedSearch}.
 *
 * <p>One search is one moment, so it needs no point in time if it answers all the reads. Should the
 * statement read the table again after all, it starts again, and takes one from the beginning.
 */
final class SearchQueue {
  private static final String READS_AGAIN = "reads the table after a combined search";
  private static final String SHAPE = "combined search";

  /** The scan that a search is for. */
  interface Sender {
    ResolvedTable table();

    ScanTrace trace();

    PlanningHints hints();

    /**
     * Whether the statement can start again at any time, since it hands out no row before its end.
     */
    boolean mayStartAgain();

    Request live(ObjectNode body);

    /** Names the point in time in the body, which is opened first if need be. */
    Request pinned(ObjectNode body);

    CompletableFuture<Reply> send(String shape, Request request);
  }

  /** A search that is held back, and the reply that its sender waits for. */
  private record Entry(
      Sender sender, String shape, Request request, CompletableFuture<Reply> reply) {}

  /** A combined search that is on its way. */
  private record Sent(CombinedSearch search, List<Entry> entries, CompletableFuture<Reply> reply) {}

  private final List<Entry> held = new ArrayList<>();
  private final IdentityHashMap<CompletableFuture<Reply>, Sent> sent = new IdentityHashMap<>();

  synchronized CompletableFuture<Reply> add(Sender sender, String shape, Request request) {
    held.add(new Entry(sender, shape, request, new CompletableFuture<>()));
    return held.get(held.size() - 1).reply();
  }

  /** Sends all that is held back. If the wanted reply is part of another, waits for that. */
  synchronized void prepare(CompletableFuture<Reply> wanted) {
    Map<Snapshot, List<Entry>> bySnapshot = new LinkedHashMap<>();
    for (Entry entry : held) {
      if (!entry.reply().isCancelled()) {
        bySnapshot
            .computeIfAbsent(entry.sender().table().snapshot(), snapshot -> new ArrayList<>())
            .add(entry);
      }
    }
    held.clear();
    bySnapshot.forEach(this::send);
    Sent combined = sent.get(wanted);
    if (combined != null) {
      receive(combined);
    }
  }

  private void send(Snapshot snapshot, List<Entry> entries) {
    List<Entry> alone = new ArrayList<>(entries);
    CombinedSearch search =
        CombinedSearch.of(Items.map(entries, entry -> entry.request().body())).orElse(null);
    if (search != null) {
      List<Entry> members = new ArrayList<>();
      for (JsonNode body : search.members()) {
        members.add(alone.remove(Items.map(alone, entry -> entry.request().body()).indexOf(body)));
      }
      Sender sender = members.get(0).sender();
      boolean isLive =
          alone.isEmpty()
              && snapshot.isUnread()
              && sender.mayStartAgain()
              && sender.hints().number(READS_AGAIN, shapes(members)).isEmpty();
      Sent combined =
          new Sent(search, members, sender.send(SHAPE, request(search, members, isLive)));
      members.forEach(member -> sent.put(member.reply(), combined));
      if (isLive) {
        snapshot.readWithoutPointInTime(
            () -> {
              sender.hints().put(READS_AGAIN, shapes(members), 1, PlanningHints.BRIEFLY);
              return sender
                  .table()
                  .replan(sender.table().target() + " is read again, and so needs a point in time");
            });
      }
    }
    alone.forEach(SearchQueue::sendAlone);
  }

  private static Request request(CombinedSearch search, List<Entry> members, boolean isLive) {
    ObjectNode body = search.body();
    if (isLive && body.get("sort") instanceof ArrayNode sort) {
      body.putArray("sort")
          .addAll(sort.valueStream().filter(key -> !key.asText().equals("_shard_doc")).toList());
    }
    Sender sender = members.get(0).sender();
    double replyLimit =
        members.stream().mapToDouble(member -> (double) member.request().replyLimit()).sum();
    return (isLive ? sender.live(body) : sender.pinned(body))
        .withFormat(members.get(0).request().format())
        .shrinkable((long) replyLimit);
  }

  private void receive(Sent combined) {
    List<Entry> entries = combined.entries();
    entries.forEach(entry -> sent.remove(entry.reply()));
    ResolvedTable table = entries.get(0).sender().table();
    try {
      List<Reply> replies = combined.search().split(table.requests().await(combined.reply()));
      for (int i = 0; i < entries.size(); i++) {
        entries
            .get(i)
            .sender()
            .trace()
            .addNote("%d reads shared one search".formatted(entries.size()));
        entries.get(i).reply().complete(replies.get(i));
      }
    } catch (ClusterException failure) {
      // Each read knows what to do about a refusal of its own request.
      entries.forEach(SearchQueue::sendAlone);
    }
  }

  private static void sendAlone(Entry entry) {
    JsonNode body = entry.sender().pinned((ObjectNode) entry.request().body()).body();
    CompletableFuture<Reply> reply =
        entry.sender().send(entry.shape(), entry.request().withBody(body));
    var unusedDelivery =
        reply.whenComplete(
            (value, failure) -> {
              if (failure == null) {
                entry.reply().complete(value);
              } else {
                entry.reply().completeExceptionally(failure);
              }
            });
    var unusedWithdrawal =
        entry
            .reply()
            .whenComplete(
                (value, failure) -> {
                  if (entry.reply().isCancelled()) {
                    reply.cancel(false);
                  }
                });
  }

  private static List<String> shapes(List<Entry> entries) {
    return Items.map(entries, entry -> entry.sender().trace().alias() + " " + entry.shape());
  }
}
