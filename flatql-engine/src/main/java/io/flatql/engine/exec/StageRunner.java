package io.flatql.engine.exec;

import io.flatql.engine.adaptive.AdaptivePlanner;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Facts;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.SuppliedRows;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Answers the planner's questions until it has a plan. Subclasses say what becomes of a stage. */
abstract class StageRunner {
  /** The most questions that have requests under way at once. */
  private static final int AT_ONCE = 16;

  final TableScanner scanner;
  final Facts facts;
  final AdaptivePlanner planner;

  StageRunner(TableScanner scanner, Facts facts, AdaptivePlanner planner) {
    this.scanner = scanner;
    this.facts = facts;
    this.planner = planner;
  }

  /** Starts a stage, whose rows go to the node's slot. The supplier waits for them. */
  abstract Supplier<Optional<StageContents>> start(Question.Materialise stage, SuppliedRows node);

  /** The rows that a stage gave, or would give. */
  abstract long rowCount(Question.Materialise stage, Optional<StageContents> rows);

  <T> T await(Staged<T> staged) {
    Staged<T> state = staged;
    while (state instanceof Staged.Waiting<T> waiting) {
      Deque<Runnable> underWay = new ArrayDeque<>();
      for (Question<?> question : new LinkedHashSet<>(waiting.questions())) {
        scanner.context().cancellation().check();
        if (underWay.size() == AT_ONCE) {
          underWay.remove().run();
        }
        if (facts.find(question).isEmpty()) {
          underWay.add(start(question));
        }
      }
      underWay.forEach(Runnable::run);
      facts.setRowsFetched(scanner.trace().rowsFetched());
      state = waiting.rest().get();
    }
    return ((Staged.Done<T>) state).value();
  }

  /** Sends what the question needs. The result waits for the answer, and adds it to the facts. */
  private Runnable start(Question<?> question) {
    if (question instanceof Question.RowCount count) {
      LongSupplier pending = scanner.prepare(count.scan(), List.of()).estimateRows();
      return () -> {
        long rows = pending.getAsLong();
        facts.add(count, rows);
        TableScanner.table(count.scan().scan())
            .history()
            .ifPresent(past -> past.record(count.scan(), rows));
      };
    } else if (question instanceof Question.DistinctCount count) {
      LongSupplier pending =
          scanner.prepare(count.scan(), List.of(count.column())).estimateDistinct(count.column());
      return () -> facts.add(count, pending.getAsLong());
    } else if (question instanceof Question.SampledDistinctCount count) {
      FilteredScan whole = new FilteredScan(count.scan(), List.of());
      LongSupplier pending =
          scanner.prepare(whole, List.of(count.column())).sampleDistinct(count.column());
      return () -> facts.add(count, pending.getAsLong());
    } else if (question instanceof Question.RoomForKeys room) {
      return () -> facts.add(room, scanner.context().reserve("join keys").tryGrow(room.bytes()));
    } else if (question instanceof Question.Attempt attempt) {
      Runnable stage = start(attempt.stage());
      return () -> {
        String reason = "";
        try {
          stage.run();
        } catch (GaveUpException e) {
          reason = String.valueOf(e.getMessage());
        }
        facts.add(attempt, new Question.Attempt.Outcome(facts.find(attempt.stage()), reason));
      };
    }
    Question.Materialise stage = (Question.Materialise) question;
    SuppliedRows node =
        new SuppliedRows(
            new SuppliedRows.Slot(scanner.trace().nextStageName()), stage.plan().outputs());
    Supplier<Optional<StageContents>> pending = start(stage, node);
    return () -> {
      StageRows rows = finish(stage, node, pending.get());
      facts.addRows(rows);
      facts.add(stage, rows);
    };
  }

  private StageRows finish(
      Question.Materialise stage, SuppliedRows node, Optional<StageContents> contents) {
    Set<String> origins = new LinkedHashSet<>();
    boolean selective = false;
    for (PlanNode step : Plans.findEverywhere(stage.meaning(), PlanNode.class)) {
      Optional<StageRows> earlier =
          step instanceof SuppliedRows supplied ? facts.rows(supplied) : Optional.empty();
      earlier.ifPresent(rows -> origins.add(rows.origin()));
      if (step instanceof Scan scan) {
        origins.add(scan.table().name());
      }
      selective |=
          earlier.filter(StageRows::selective).isPresent()
              || step instanceof Filter
              || step instanceof Limit;
    }
    return new StageRows(
        contents.map(rows -> new SuppliedRows(node.slot(), rows.layout())).orElse(node),
        rowCount(stage, contents),
        origins.isEmpty() ? "the statement" : String.join(" and ", origins),
        selective || origins.isEmpty(),
        contents);
  }
}
