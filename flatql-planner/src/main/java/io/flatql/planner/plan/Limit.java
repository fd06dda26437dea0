package io.flatql.planner.plan;

import io.flatql.planner.expression.Symbol;
import java.util.List;

/** Skips {@code offset} rows and keeps at most {@code count}. */
public record Limit(PlanNode input, long count, long offset) implements PlanNode {
  /** The count of an OFFSET without a LIMIT. */
  public static final long ALL = Long.MAX_VALUE;

  /** How many rows of the input can matter. */
  public long end() {
    return count > ALL - offset ? ALL : count + offset;
  }

  @Override
  public List<Symbol> outputs() {
    return input.outputs();
  }

  @Override
  public List<PlanNode> children() {
    return List.of(input);
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Limit(mapper.child(input), count, offset);
  }
}
