package io.flatql.engine.trace;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** The rows and time of one step of a plan. One thread writes it, and any may read it. */
public final class StepTrace {
  private static final int LONGEST_DESCRIPTION = 240;

  private final String description;
  private final List<StepTrace> inputs;
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong nanos = new AtomicLong();
  private volatile long estimatedRows = -1;

  /** A step. One without a description is left out of the explain, and its inputs move up. */
  public StepTrace(String description, List<StepTrace> inputs) {
    this.description = shortened(description);
    this.inputs = inputs;
  }

  /** The start of a text that is too long for a line of the explain. */
  public static String shortened(String text) {
    return text.length() > LONGEST_DESCRIPTION
        ? text.substring(0, LONGEST_DESCRIPTION) + "..."
        : text;
  }

  public StepTrace input(int position) {
    return inputs.get(position);
  }

  /** Adds rows that the step gave, and the time that it and its inputs took. */
  public void add(long moreRows, long moreNanos) {
    rows.addAndGet(moreRows);
    nanos.addAndGet(moreNanos);
  }

  public void setEstimatedRows(long estimate) {
    estimatedRows = estimate;
  }

  public String description() {
    return description;
  }

  /** This step if it is shown, and otherwise the shown steps that feed it. */
  public List<StepTrace> shown() {
    return description.isEmpty() ? shownInputs() : List.of(this);
  }

  public List<StepTrace> shownInputs() {
    return inputs.stream().flatMap(input -> input.shown().stream()).toList();
  }

  public long rows() {
    return rows.get();
  }

  /** Present for the reads of a statement that was only explained. */
  public OptionalLong estimatedRows() {
    return estimatedRows < 0 ? OptionalLong.empty() : OptionalLong.of(estimatedRows);
  }

  /** The time of the step and all that feed it. */
  public Duration totalTime() {
    return Duration.ofNanos(nanos.get());
  }

  /** The time without that of its inputs. */
  public Duration ownTime() {
    long ofInputs = inputs.stream().mapToLong(input -> input.nanos.get()).sum();
    return Duration.ofNanos(Math.max(0, nanos.get() - ofInputs));
  }
}
