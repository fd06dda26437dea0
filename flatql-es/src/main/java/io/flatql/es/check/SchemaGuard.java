package io.flatql.es.check;

import io.flatql.es.catalog.SchemaLoader;
import io.flatql.es.catalog.TableSchema;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.Requests;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Makes sure that what one attempt at a statement reads is what it was bound to. The cluster
 * resolves a table's name when a search or a point in time reaches it, so each of those is followed
 * by a check of the schema, and no row is handed out until the checks have passed.
 *
 * <p>A check travels beside a read, and so adds no round trip. The first waits until every table
 * has been read, so that one request covers them all. Thread-safe.
 */
public final class SchemaGuard {
  /** A table of the attempt. */
  public interface Guarded {
    /** The schema as it was last loaded. */
    TableSchema latestSchema();

    /** The columns that the statement depends on. */
    ColumnUse columnUse();

    /**
     * Reacts to a check, and throws if it has failed and the table is no longer as it was bound.
     */
    void checked(boolean hasPassed);
  }

  private record Pending(SchemaCheck check, List<Guarded> tables) {}

  private final CheckSender sender;
  private final AcceptedDescriptions accepted;
  private final Set<Guarded> unread = new HashSet<>();
  private final Set<Guarded> unchecked = new LinkedHashSet<>();
  private final Set<Guarded> readWithoutSnapshot = new HashSet<>();
  private final Queue<Guarded> doubted = new ConcurrentLinkedQueue<>();
  private final List<Pending> pending = new ArrayList<>();
  private int resendsSeen;

  public SchemaGuard(ClusterClient cluster, Requests requests, ClusterProfile profile) {
    this.sender =
        new CheckSender(requests, cluster.shared(SharedChecks.class, SharedChecks::new), profile);
    this.accepted = cluster.shared(AcceptedDescriptions.class, AcceptedDescriptions::new);
    this.resendsSeen = sender.requests().resendCount();
  }

  /**
   * Adds a table that has been bound.
   *
   * @param isCurrent whether its schema is known to have held at some time during the statement
   */
  public synchronized void add(Guarded table, boolean isCurrent) {
    unread.add(table);
    if (!isCurrent) {
      unchecked.add(table);
    }
  }

  /** Notes that a search has been sent to the table as it is now. */
  public synchronized void searched(Guarded table) {
    readWithoutSnapshot.add(table);
    resolved(table);
  }

  /** Notes that the cluster has been asked what the table's name stands for. */
  public synchronized void resolved(Guarded table) {
    unread.remove(table);
    unchecked.add(table);
    if (unread.isEmpty()) {
      sendChecks();
    }
  }

  /** Notes a sign that the table has changed since its last check was sent. It does not block. */
  public void doubt(Guarded table) {
    doubted.add(table);
  }

  /** Waits for the checks of all reads so far. It costs nothing if there has been no new read. */
  public void confirm() {
    List<Pending> due;
    synchronized (this) {
      // A search that had to be sent again may have been overtaken by its check.
      int resends = sender.requests().resendCount();
      if (resends != resendsSeen) {
        resendsSeen = resends;
        unchecked.addAll(readWithoutSnapshot);
      }
      for (Guarded table = doubted.poll(); table != null; table = doubted.poll()) {
        unchecked.add(table);
      }
      sendChecks();
      due = List.copyOf(pending);
      pending.clear();
    }
    for (Pending one : due) {
      boolean hasPassed = one.check().passes();
      one.tables().forEach(table -> table.checked(hasPassed));
    }
  }

  private void sendChecks() {
    List<Guarded> together = new ArrayList<>();
    int length = 0;
    for (Guarded table : unchecked) {
      TableSchema schema = table.latestSchema();
      length += SchemaLoader.encodedLength(schema.target());
      if (!schema.isSmall()) {
        pending.add(
            new Pending(new ColumnCheck(schema, table.columnUse(), sender), List.of(table)));
      } else if (schema.expression().isComposable() && length <= SchemaLoader.LONGEST_TARGET) {
        together.add(table);
      } else {
        describe(List.of(table));
      }
    }
    unchecked.clear();
    if (!together.isEmpty()) {
      // Statements that name the same tables in another order can then share the request.
      together.sort(Comparator.comparing(table -> table.latestSchema().target()));
      describe(together);
    }
  }

  private void describe(List<Guarded> tables) {
    List<TableSchema> schemas = Items.map(tables, Guarded::latestSchema);
    pending.add(new Pending(new DescriptionCheck(schemas, sender, accepted), tables));
  }
}
