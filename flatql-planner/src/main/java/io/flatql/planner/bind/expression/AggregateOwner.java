package io.flatql.planner.bind.expression;

import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Watches whose columns an aggregate's arguments read, to tell which query it belongs to. */
final class AggregateOwner {
  private final List<ExpressionBinder> levels = new ArrayList<>();
  private final List<Integer> readsBefore;
  private final QueryBlock block;
  private final int outerReadsBefore;

  AggregateOwner(ExpressionBinder place) {
    for (ExpressionBinder level = place; level != null; level = level.outer()) {
      levels.add(level);
    }
    this.readsBefore = Items.map(levels, level -> level.block().reads());
    this.block = place.block();
    this.outerReadsBefore = block.outerReads();
  }

  /**
   * The innermost query whose columns were read since, if it is an enclosing one. Reads by
   * subqueries alone do not move an aggregate outwards.
   */
  Optional<ExpressionBinder> outerOwner() {
    if (block.outerReads() == outerReadsBefore) {
      return Optional.empty();
    }
    return IntStream.range(0, levels.size())
        .filter(i -> levels.get(i).block().reads() > readsBefore.get(i))
        .boxed()
        .findFirst()
        .filter(distance -> distance > 0)
        .map(levels::get);
  }
}
