package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How a request asks for the combinations of its fields' keys. */
sealed interface BucketLayout {
  /** The most combinations that the reply is meant to have. */
  int size();

  /** One aggregation whose memory on the node is bounded by its size, but which is slow. */
  record Composite(int size) implements BucketLayout {}

  /**
   * An aggregation for each field, inside that of the field before. It is a few times faster, but
   * each outer bucket costs the node a pass over all the groups.
   */
  record Nested(List<Level> levels, int size) implements BucketLayout {}

  /** A composite aggregation of only the first combinations, with its fields in this order. */
  record FirstKeys(List<Level> levels, int size) implements BucketLayout {}

  /**
   * The first keys of the one field, by the plan's ranking.
   *
   * @param tiesDescend the order of tied keys, if the statement has one
   * @param boundsOthers whether it serves to bound groups that have more keys than this
   */
  record Ranked(Optional<Boolean> tiesDescend, boolean boundsOthers, int size, int shardSize)
      implements BucketLayout {}

  /** Whether the reply is meant to hold every group. */
  default boolean isComplete() {
    return this instanceof Composite || this instanceof Nested;
  }

  /**
   * One field of a grouping.
   *
   * @param dimension its position in the plan
   * @param options those of its aggregation, beyond the dimension's own
   */
  record Level(int dimension, ObjectNode options) {
    /** A level that asks for up to {@code size} keys, and whose reply shows if there are more. */
    static Level ofAll(int position, Dimension.OfField dimension, int size) {
      ObjectNode options = Dsl.object();
      if (dimension instanceof Dimension.Terms) {
        options.put("size", size).put("shard_size", size).put("collect_mode", "depth_first");
        options.putObject("order").put("_key", "asc");
      } else {
        options.put("min_doc_count", 1);
        if (dimension.field().type().isDate()) {
          options.put("format", "epoch_millis");
        }
      }
      return new Level(position, options);
    }
  }

  /**
   * The fastest grouping that is safe.
   *
   * @param values about how many keys each field has; none if that is not known
   */
  static BucketLayout choose(
      List<Dimension.OfField> fields, List<Long> values, long groups, int size) {
    if (fields.size() <= 1) {
      return new Nested(
          Items.map(fields, (Dimension.OfField field) -> Level.ofAll(0, field, size)), size);
    }
    if (values.size() != fields.size()) {
      return new Composite(size);
    }
    List<Integer> order =
        IntStream.range(0, fields.size())
            .boxed()
            .sorted(Comparator.comparing(values::get))
            .toList();
    double outer = 1;
    for (int position : order.subList(0, order.size() - 1)) {
      outer = Math.min((double) groups, outer * (double) values.get(position));
    }
    // Beyond this, the passes take longer than a composite aggregation of a million documents.
    double mostSteps = 2e7;
    if (outer * (double) groups > mostSteps) {
      return new Composite(size);
    }
    List<Level> levels = new ArrayList<>();
    for (int position : order) {
      long roomToGrow = 2 * values.get(position) + 16;
      levels.add(Level.ofAll(position, fields.get(position), (int) Math.min(size, roomToGrow)));
    }
    return new Nested(levels, size);
  }
}
