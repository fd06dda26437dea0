package io.flatql.engine.stage;

import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.planner.expression.KeySet;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Scan;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that the planner needs to know. Equal questions are answered once per statement. */
public sealed interface Question<T> {
  /** About how many rows a read would fetch. */
  record RowCount(FilteredScan scan) implements Question<Long> {}

  /** About how many distinct values a column has in those rows. */
  record DistinctCount(FilteredScan scan, Symbol column) implements Question<Long> {}

  /** About how many distinct values a column has in a sample of a whole table. */
  record SampledDistinctCount(Scan scan, Symbol column) implements Question<Long> {}

  /** Whether the budget has room to send the keys. If so, it stays reserved for the statement. */
  record RoomForKeys(KeySet keys, long bytes) implements Question<Boolean> {}

  /** Runs a stage whose source may give up. */
  record Attempt(Materialise stage) implements Question<Attempt.Outcome> {
    /** The stage's rows, or else the source's reason for giving up. */
    public record Outcome(Optional<StageRows> rows, String reason) {}
  }

  /** Runs a plan as a stage, and keeps its rows. Each is a question of its own, unless shared. */
  final class Materialise implements Question<StageRows> {
    private final PlanNode meaning;
    private final PhysicalPlan plan;
    private final String purpose;
    private final long mostRows;
    private final Object identity;

    /**
     * A stage.
     *
     * @param meaning the logical plan that gives the same rows
     * @param purpose what the explain says of the stage; empty for the plain side of a join
     * @param mostRows the stage pauses once it holds more, and its one reader gets the rest too
     */
    public Materialise(PlanNode meaning, PhysicalPlan plan, String purpose, long mostRows) {
      this(meaning, plan, purpose, mostRows, new Object());
    }

    private Materialise(
        PlanNode meaning, PhysicalPlan plan, String purpose, long mostRows, Object identity) {
      this.identity = identity;
      this.meaning = meaning;
      this.plan = plan;
      this.purpose = purpose;
      this.mostRows = mostRows;
    }

    /** The same stage, which runs once for all that ask with an equal key. None may discard it. */
    public Materialise sharedAs(Object key) {
      return new Materialise(meaning, plan, purpose, mostRows, key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Materialise stage && identity.equals(stage.identity);
    }

    @Override
    public int hashCode() {
      return identity.hashCode();
    }

    public PlanNode meaning() {
      return meaning;
    }

    public PhysicalPlan plan() {
      return plan;
    }

    public String purpose() {
      return purpose;
    }

    public long mostRows() {
      return mostRows;
    }
  }
}
