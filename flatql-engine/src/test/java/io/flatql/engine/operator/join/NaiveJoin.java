package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Selection;
import io.flatql.engine.harness.Rows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.plan.JoinKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The reference for joins: the condition is tested on every pair. */
final class NaiveJoin {
  private NaiveJoin() {}

  /** For each left row, the right rows that meet the condition. */
  static List<List<Integer>> matches(Rows left, Rows right, Expr condition) {
    Selection selection = Selection.compile(condition, Items.concat(left.layout(), right.layout()));
    Batch leftRows = left.batch();
    Batch rightRows = right.batch();
    List<List<Integer>> matches = new ArrayList<>();
    for (int row = 0; row < left.size(); row++) {
      int[] repeated = new int[right.size()];
      Arrays.fill(repeated, row);
      int[] passing = new int[right.size()];
      int count =
          selection.select(
              leftRows.gather(repeated, right.size()).append(rightRows.columns()), passing);
      matches.add(Arrays.stream(passing, 0, count).boxed().toList());
    }
    return matches;
  }

  static List<List<Object>> rows(
      JoinKind kind, Rows left, Rows right, List<List<Integer>> matches) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < left.size(); row++) {
      List<Object> values = left.values().get(row);
      boolean matched = !matches.get(row).isEmpty();
      if (kind == JoinKind.MARK) {
        rows.add(Items.concat(values, List.of(matched)));
      } else if (!kind.outputsRight()) {
        if (matched == (kind == JoinKind.SEMI)) {
          rows.add(values);
        }
      } else if (matched) {
        matches
            .get(row)
            .forEach(match -> rows.add(Items.concat(values, right.values().get(match))));
      } else if (kind.keepsUnmatchedLeft()) {
        rows.add(Items.concat(values, nulls(right)));
      }
    }
    if (kind == JoinKind.FULL) {
      Set<Integer> chosen = matches.stream().flatMap(List::stream).collect(Collectors.toSet());
      IntStream.range(0, right.size())
          .filter(row -> !chosen.contains(row))
          .forEach(row -> rows.add(Items.concat(nulls(left), right.values().get(row))));
    }
    return rows;
  }

  private static List<Object> nulls(Rows rows) {
    return Collections.nCopies(rows.layout().size(), null);
  }
}
