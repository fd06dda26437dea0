package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.engine.operator.spill.Partitioner;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.LogicalJoin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joins by indexing one input and streaming the other past it. Its columns are the left ones, then
 * the right ones or the mark. When it builds the right side and nothing spills, a join without
 * {@link DisjunctiveJoin} keeps the left side's order.
 *
 * <p>Refused memory, it partitions both inputs by key and joins them part by part, splitting again
 * for as long as that halves the rows.
 */
public final class HashJoinOperator implements Operator {
  private static final long UNKNOWN = Long.MAX_VALUE;

  private final HashJoinPlan plan;
  private final Deque<Part> parts = new ArrayDeque<>();
  // What the part in hand holds, to be closed if it is cut short.
  private final List<Runnable> inHand = new ArrayList<>();
  private @Nullable BlockJoin join;
  private @Nullable Pairs pairs;

  /** Inputs that are joined apart from all others, and how often they have been partitioned. */
  private record Part(Operator build, Operator probe, long buildRows, int level, boolean canSplit) {
    void close() {
      build.close();
      probe.close();
    }
  }

  /** A join that gives only the wanted ones of its columns. */
  public HashJoinOperator(
      LogicalJoin node,
      Operator left,
      Operator right,
      boolean buildLeft,
      Predicate<Symbol> wanted,
      ExecutionContext context) {
    plan = HashJoinPlan.of(node, left.layout(), right.layout(), buildLeft, wanted, context);
    parts.add(
        new Part(
            buildLeft ? left : right,
            buildLeft ? right : left,
            UNKNOWN,
            0,
            !plan.keys().isEmpty()));
  }

  @Override
  public List<Symbol> layout() {
    return plan.output().symbols();
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      plan.context().cancellation().check();
      Batch batch = pairs == null ? null : pairs.next(plan.output(), plan.context().options());
      if (batch != null) {
        return batch;
      }
      // The pairs hold their block, which must go before the next one is read.
      pairs = null;
      pairs = join == null ? null : join.next();
      if (pairs == null) {
        finishPart();
        if (parts.isEmpty()) {
          return null;
        }
        start(parts.pop());
      }
    }
  }

  @Override
  public void close() {
    finishPart();
    parts.forEach(Part::close);
    parts.clear();
  }

  private void start(Part part) {
    BlockLoader loader = new BlockLoader(plan, part.build());
    inHand.add(part::close);
    inHand.add(loader::close);
    int fitting = loader.fill();
    // A second pass over the probe side costs less than writing and reading both sides again.
    if (loader.hasMore() && part.canSplit() && part.buildRows() > 2L * fitting) {
      split(part, loader, fitting);
    } else if (fitting > 0 || plan.probe().lone().includes(false)) {
      join = new BlockJoin(plan, loader, part.probe());
      inHand.add(join::close);
    }
  }

  private void finishPart() {
    pairs = null;
    join = null;
    inHand.forEach(Runnable::run);
    inHand.clear();
  }

  private void split(Part part, BlockLoader loader, int fitting) {
    int count =
        part.buildRows() == UNKNOWN
            ? Partitioner.defaultCount(plan.context())
            : Partitioner.countFor(part.buildRows(), fitting);
    List<BatchStore> builds = partition(plan.build(), count, part.level(), loader::drainTo);
    List<BatchStore> probes = partition(plan.probe(), count, part.level(), part.probe()::forEach);
    long buildRows = builds.stream().mapToLong(BatchStore::rowCount).sum();
    for (int i = 0; i < count; i++) {
      long rows = builds.get(i).rowCount();
      Part piece =
          new Part(
              builds.get(i).drain(plan.build().layout()),
              probes.get(i).drain(plan.probe().layout()),
              rows,
              part.level() + 1,
              rows <= buildRows / 2);
      if (probes.get(i).rowCount() > 0 || plan.build().lone().includes(false)) {
        parts.push(piece);
      } else {
        piece.close();
      }
    }
    // The stores now belong to the parts.
    inHand.clear();
    loader.close();
    part.close();
  }

  private List<BatchStore> partition(
      JoinSide side, int count, int level, Consumer<Consumer<Batch>> source) {
    Partitioner partitioner =
        new Partitioner(side.types(), count, level, plan.context(), HashJoinPlan.OWNER);
    inHand.add(partitioner::close);
    source.accept(batch -> partitioner.add(batch, side.partitionKeys(batch)));
    return partitioner.finish();
  }
}
