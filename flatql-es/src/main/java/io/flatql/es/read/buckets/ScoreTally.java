package io.flatql.es.read.buckets;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.Work;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Adds up partial groups as they pass, to give a lower bound of each group's score. */
final class ScoreTally {
  /** Leaving out a group, or part of one, only lowers the bounds. */
  private static final int MOST_GROUPS = 50_000;

  private static final int MOST_COUNTED_GROUPS = 1_000;
  private static final int HASH_BITS = 16;

  private final BucketOrder ranking;
  private final boolean countsDistinct;
  private final int[] keys;
  private final int measure;

  /** False for distinct values under a FILTER, which the rows do not show. */
  private final boolean isPlain;

  private final Map<List<@Nullable Object>, Double> scores = new HashMap<>();

  /** For a count of distinct values, their hashes. Equal hashes only lower the count. */
  private final Map<List<@Nullable Object>, BitSet> hashes = new HashMap<>();

  private boolean isExact;
  private long rowCount;

  ScoreTally(GroupDemand.ByMeasure demand, BucketOrder ranking, Work.Groups work) {
    List<Object> columns = Items.concat(work.keys().values(), work.calls().values());
    AggregateCall call = demand.measure();
    this.ranking = ranking;
    this.countsDistinct = call.distinct();
    this.keys = demand.keys().stream().mapToInt(columns::indexOf).toArray();
    this.measure = columns.indexOf(countsDistinct ? call.arguments().get(0) : call);
    this.isPlain = !countsDistinct || call.filter().equals(Literal.TRUE);
    this.isExact = canTally() && !countsDistinct;
  }

  /** Whether the work's rows show the demand's keys and its measure. */
  boolean canTally() {
    return measure >= 0 && isPlain && Arrays.stream(keys).allMatch(key -> key >= 0);
  }

  DoubleStream lowerBounds() {
    return DoubleStream.concat(
        scores.values().stream().mapToDouble(Double::doubleValue),
        hashes.values().stream().mapToDouble(BitSet::cardinality));
  }

  /** An upper bound of the count of any group, if the rows were groups of one document each. */
  double highestCount() {
    return isExact ? lowerBounds().max().orElse(0) : (double) rowCount;
  }

  /** The same rows, which are added up as they are read. */
  Operator observe(Operator rows) {
    return new Operator() {
      @Override
      public List<Symbol> layout() {
        return rows.layout();
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = rows.next();
        rowCount += batch == null ? 0 : batch.rowCount();
        for (int row = 0; batch != null && canTally() && row < batch.rowCount(); row++) {
          add(batch, row);
        }
        return batch;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  private void add(Batch rows, int row) {
    Object value = rows.column(measure).get(row);
    if (value == null) {
      return;
    }
    List<@Nullable Object> key = new ArrayList<>();
    for (int column : keys) {
      key.add(rows.column(column).get(row));
    }
    if (!countsDistinct) {
      makeRoom();
      scores.merge(key, ranking.score(value), ranking.isExtreme() ? Math::max : Double::sum);
    } else if (hashes.size() < MOST_COUNTED_GROUPS || hashes.containsKey(key)) {
      int hash = (value.hashCode() * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
      hashes.computeIfAbsent(key, unused -> new BitSet()).set(hash);
    }
  }

  private void makeRoom() {
    if (scores.size() >= MOST_GROUPS) {
      double median = lowerBounds().sorted().skip(MOST_GROUPS / 2).findFirst().orElseThrow();
      scores.values().removeIf(score -> score <= median);
      isExact = false;
    }
  }
}
