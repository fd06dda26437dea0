package io.flatql.es.table;

import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.decode.FoundArray;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.snapshot.Snapshot;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.error.QueryException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Gives a read its table's indices and snapshot, and takes back what the read learns. Thread-safe.
 */
public interface ResolvedTable {
  /** What requests must name, so that the filters of aliases apply. */
  String target();

  /** The indices that the target stands for; at least one. */
  List<ConcreteIndex> indices();

  /** What the cluster can do. */
  ClusterProfile profile();

  /** The statement's requests. */
  Requests requests();

  /** The one value of a type, such as a cache, that all statements on this client share. */
  <T> T shared(Class<T> type, Supplier<T> factory);

  /** The one value of a type that all tables share during this attempt at the statement. */
  <T> T ofAttempt(Class<T> type, Supplier<T> factory);

  /** Ends this attempt, and returns what to throw so that the statement starts again. */
  QueryException replan(String reason);

  /** About how many bytes of JSON the field takes in a document; 0 if no sample has shown it. */
  long sampledBytes(MappedField field);

  /** The same for a whole document. */
  long sampledSourceBytes();

  /**
   * Reports the arrays that a page of the group has in fields that the statement reads as scalars.
   *
   * @return what to throw: a {@link ReplanException}, unless a column is declared scalar
   */
  QueryException arraysFound(IndexGroup group, List<FoundArray> arrays);

  /** Whether an array in the field is an error, which should name a document. */
  boolean isDeclaredScalar(MappedField field);

  /** What to throw for a failed search: the failure, or a request to plan without its cause. */
  QueryException searchFailed(ClusterException failure);

  /** Whether a search with a {@code routing} finds every document that was written with it. */
  boolean isRoutable();

  /** The moment at which the table is read. */
  Snapshot snapshot();

  /**
   * Sends a request of a read. Only a request that is sent this way is sure to meet the indices and
   * the mappings that the statement was bound to.
   */
  CompletableFuture<Reply> send(Request request);
}
