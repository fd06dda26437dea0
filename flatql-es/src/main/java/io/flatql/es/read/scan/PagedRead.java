package io.flatql.es.read.scan;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The paging loop of every read. A subclass sends requests, and schedules a step for each that
 * waits for the reply. The loop runs the steps in order, and hands out what one has produced before
 * it runs the next.
 */
public abstract class PagedRead implements Operator {
  protected final GroupScan scan;
  protected final Searches searches;
  private final List<Symbol> layout;
  private final List<CompletableFuture<Reply>> inFlight = new ArrayList<>();
  private final Deque<Runnable> steps = new ArrayDeque<>();
  private final Deque<Supplier<Operator>> produced = new ArrayDeque<>();
  private @Nullable Operator current;

  protected PagedRead(GroupScan scan, List<Symbol> layout) {
    this.scan = scan;
    this.searches = scan.searches();
    this.layout = layout;
  }

  /** Called when nothing is scheduled. The read ends unless this schedules or produces more. */
  protected void resume() {}

  /** Frees what the subclass holds. It may be called more than once. */
  protected abstract void release();

  /**
   * Sends a request, and schedules the handling of its reply.
   *
   * @param onRefusal asks in another way, or throws the refusal
   */
  protected final void fetch(
      String shape,
      Request request,
      Consumer<Reply> onReply,
      Consumer<ClusterException> onRefusal) {
    CompletableFuture<Reply> pending = searches.send(shape, request);
    inFlight.add(pending);
    schedule(
        () -> {
          Reply reply;
          try {
            reply = searches.await(pending);
            inFlight.removeIf(pending::equals);
          } catch (ClusterException failure) {
            inFlight.removeIf(pending::equals);
            onRefusal.accept(failure);
            return;
          }
          onReply.accept(reply);
        });
  }

  protected final void schedule(Runnable step) {
    steps.add(step);
  }

  /** How many steps have yet to run. */
  protected final int scheduled() {
    return steps.size();
  }

  protected final void produce(Batch rows) {
    produce(() -> operatorOf(rows));
  }

  /** Hands out the rows of another operator, which is opened when its turn comes. */
  protected final void produce(Supplier<Operator> rows) {
    produced.add(rows);
  }

  protected final Operator operatorOf(Batch rows) {
    return new BatchesOperator(layout, rows.rowCount() == 0 ? List.of() : List.of(rows));
  }

  @Override
  public final List<Symbol> layout() {
    return layout;
  }

  @Override
  public final @Nullable Batch next() {
    while (true) {
      scan.context().cancellation().check();
      if (current != null) {
        Batch rows = current.next();
        if (rows != null) {
          return rows;
        }
        closeCurrent();
      } else if (!produced.isEmpty()) {
        current = produced.remove().get();
      } else if (!steps.isEmpty()) {
        steps.remove().run();
      } else {
        resume();
        if (steps.isEmpty() && produced.isEmpty()) {
          release();
          return null;
        }
      }
    }
  }

  @Override
  public final void close() {
    inFlight.forEach(pending -> pending.cancel(false));
    List.of(inFlight, steps, produced).forEach(Collection::clear);
    closeCurrent();
    release();
  }

  private void closeCurrent() {
    if (current != null) {
      current.close();
      current = null;
    }
  }
}
