package io.flatql.es.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.catalog.IndexVersion;
import io.flatql.es.catalog.SchemaLoader;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.client.Api;
import io.flatql.es.client.Reply;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Checks small tables by having the cluster describe them again, all in one request. */
final class DescriptionCheck implements SchemaCheck {
  private final List<TableSchema> tables;

  private final CheckSender sender;
  private final AcceptedDescriptions accepted;
  private final CompletableFuture<Reply> pending;

  /** Sends the request. */
  DescriptionCheck(List<TableSchema> tables, CheckSender sender, AcceptedDescriptions accepted) {
    this.tables = tables;
    this.sender = sender;
    this.accepted = accepted;
    String target = tables.stream().map(TableSchema::target).collect(Collectors.joining(","));
    this.pending = sender.send(SchemaLoader.about(Api.GET_INDEX, target), false);
  }

  @Override
  public boolean passes() {
    Optional<Reply> reply = sender.await(pending);
    if (reply.isEmpty()) {
      return false;
    }
    byte[] bytes = reply.get().bytes();
    if (accepted.contains(tables, bytes)) {
      return true;
    }
    boolean isSame = describesTables(reply.get().tree());
    if (isSame) {
      accepted.add(tables, bytes);
    }
    return isSame;
  }

  /** If no index came, went, or changed its aliases, each name stands for the same ones. */
  private boolean describesTables(JsonNode indices) {
    Set<String> names = new HashSet<>();
    for (TableSchema table : tables) {
      names.addAll(table.versions().keySet());
      for (var known : table.versions().entrySet()) {
        if (!known
            .getValue()
            .equals(IndexVersion.of(indices.path(known.getKey()), table.expression()))) {
          return false;
        }
      }
    }
    return indices.size() == names.size();
  }
}
