package io.flatql.engine.stage;

import io.flatql.planner.plan.SuppliedRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The answers that a statement has so far. The runner adds them, and the planner reads them. */
public final class Facts {
  private final @Nullable Facts outer;
  private final Map<Question<?>, Object> answers = new HashMap<>();
  private final Map<SuppliedRows.Slot, StageRows> stages = new HashMap<>();
  private long rowsFetched;

  public Facts() {
    this.outer = null;
  }

  /** The facts of one round of a recursion, which also sees those of the statement. */
  public Facts(Facts outer) {
    this.outer = outer;
  }

  /** The answer: at once if it is known, and otherwise when the runner has found it. */
  public <T> Staged<T> ask(Question<T> question) {
    return find(question)
        .map(Staged::done)
        .orElseGet(() -> new Staged.Waiting<>(List.of(question), () -> ask(question)));
  }

  // add() only accepts an answer of the question's type.
  @SuppressWarnings("unchecked")
  public <T> Optional<T> find(Question<T> question) {
    T answer = (T) answers.get(question);
    return answer == null && outer != null ? outer.find(question) : Optional.ofNullable(answer);
  }

  public <T> void add(Question<T> question, T answer) {
    answers.put(question, answer);
  }

  /** The rows that a node stands for; empty for those of a recursion that has not started. */
  public Optional<StageRows> rows(SuppliedRows node) {
    StageRows rows = stages.get(node.slot());
    return rows == null && outer != null
        ? outer.rows(node)
        : Optional.ofNullable(rows).map(found -> found.as(node.outputs()));
  }

  public void addRows(StageRows rows) {
    stages.put(rows.node().slot(), rows);
  }

  /** How many rows the statement had fetched when its last stage ended. */
  public long rowsFetched() {
    return rowsFetched;
  }

  public void setRowsFetched(long rows) {
    rowsFetched = rows;
  }
}
