package io.flatql.es.table;

import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.check.SchemaGuard;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.column.ColumnTypes;
import io.flatql.es.column.ListDiscovery;
import io.flatql.es.decode.FoundArray;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.snapshot.Snapshot;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.error.QueryException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Sends the requests of one table's reads, in one attempt at a statement, and holds what they
 * share.
 */
final class TableContext implements ResolvedTable {
  private final BoundAttempt attempt;
  private final NamedTable named;
  private final TableSchema schema;
  private final ColumnTypes types;
  private final Set<Capability> capabilities;
  private final Snapshot snapshot;
  private final SchemaGuard.Guarded table;
  private final Runnable finishInspection;

  TableContext(
      BoundAttempt attempt,
      NamedTable named,
      ColumnTypes types,
      Snapshot snapshot,
      SchemaGuard.Guarded table,
      Runnable finishInspection) {
    this.attempt = attempt;
    this.named = named;
    this.schema = named.schema();
    this.types = types;
    this.capabilities = attempt.access().capabilities();
    this.snapshot = snapshot;
    this.table = table;
    this.finishInspection = finishInspection;
  }

  /** What the cluster could do when the table was bound. */
  Set<Capability> capabilities() {
    return capabilities;
  }

  @Override
  public String target() {
    return schema.target();
  }

  @Override
  public List<ConcreteIndex> indices() {
    return schema.indices();
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public ClusterProfile profile() {
    return attempt.access().profile();
  }

  @Override
  public Requests requests() {
    return attempt.access().requests();
  }

  @Override
  public boolean isRoutable() {
    return schema.liveSearches().isRoutable();
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    if (request.body().has("pit")) {
      return snapshot.send(request);
    }
    if (request.api() == Api.ESQL && !snapshot.isOpen()) {
      return sendQuery(request);
    }
    if (request.api() != Api.SEARCH || request.purpose() != RequestPurpose.READ) {
      return requests().send(request);
    }
    SchemaGuard guard = attempt.guard();
    CompletableFuture<Reply> reply =
        schema.liveSearches().send(request, requests(), () -> guard.doubt(table));
    guard.searched(table);
    return reply;
  }

  /**
   * A reply of ES|QL does not say which indices it read. So the check of a name that can come to
   * stand for others follows the reply, and only that of one index travels beside the request.
   */
  private CompletableFuture<Reply> sendQuery(Request query) {
    SchemaGuard guard = attempt.guard();
    CompletableFuture<Reply> sent = requests().send(query);
    if (indices().size() == 1 && indices().get(0).name().equals(target())) {
      guard.searched(table);
      return sent;
    }
    CompletableFuture<Reply> delivered = sent.whenComplete((reply, failure) -> guard.doubt(table));
    var unusedWithdrawal = delivered.whenComplete((reply, failure) -> sent.cancel(false));
    return delivered;
  }

  @Override
  public <T> T shared(Class<T> type, Supplier<T> factory) {
    return attempt.access().cluster().shared(type, factory);
  }

  @Override
  public <T> T ofAttempt(Class<T> type, Supplier<T> factory) {
    return attempt.shared(type, factory);
  }

  @Override
  public QueryException replan(String reason) {
    return attempt.replan(reason);
  }

  @Override
  public long sampledBytes(MappedField field) {
    return indices().stream().mapToLong(index -> schema.notes(index).bytes(field)).max().orElse(0);
  }

  @Override
  public long sampledSourceBytes() {
    return indices().stream().mapToLong(index -> schema.notes(index).sourceBytes()).max().orElse(0);
  }

  @Override
  public QueryException arraysFound(IndexGroup group, List<FoundArray> arrays) {
    // In a document older than its mapping, doc values may hold copies that are no part of it.
    finishInspection.run();
    QueryException outcome =
        new ListDiscovery(schema, types, named.requiredLists())
            .learn(group, arrays, named.isFrozen());
    return outcome instanceof ReplanException replan ? attempt.end(replan) : outcome;
  }

  @Override
  public boolean isDeclaredScalar(MappedField field) {
    return types.isDeclaredScalar(field);
  }

  @Override
  public QueryException searchFailed(ClusterException failure) {
    if (named.isFrozen() && FrozenTables.isExpiry(failure)) {
      return FrozenTables.expired(target(), failure);
    }
    if (FrozenTables.isExpiry(failure) && snapshot().mayOpenAgainAfterExpiry()) {
      return attempt.replan(
          "The point in time of %s expired while the client had no free connection; give the client a larger pool"
              .formatted(target()));
    }
    return Collections.disjoint(capabilities, attempt.access().giveUpCausesOf(failure))
        ? failure
        : attempt.replan(String.valueOf(failure.getMessage()));
  }
}
