package io.flatql.engine.harness;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table of Java values, to feed an operator with or to compare its output to. */
public record Rows(List<Symbol> layout, List<List<Object>> values) {
  /** Random rows, each column with at most {@code distinct} values and some NULLs. */
  public static Rows random(List<Symbol> layout, int count, int distinct, Random random) {
    List<List<Object>> pools =
        Items.map(
            layout,
            symbol ->
                Stream.generate(() -> RandomValues.of(symbol.type(), random))
                    .limit(distinct)
                    .toList());
    List<List<Object>> values = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      values.add(
          Items.map(
              pools, pool -> random.nextInt(8) == 0 ? null : pool.get(random.nextInt(distinct))));
    }
    return new Rows(layout, values);
  }

  public static List<List<Object>> valuesOf(Batch batch) {
    return IntStream.range(0, batch.rowCount())
        .mapToObj(row -> Items.map(batch.columns(), column -> column.get(row)))
        .toList();
  }

  /** The same rows with one more BIGINT column, which numbers them. */
  public Rows numbered(Symbol number) {
    return new Rows(
        Items.concat(layout, List.of(number)),
        IntStream.range(0, size())
            .mapToObj(row -> Items.<Object>concat(values.get(row), List.of((long) row)))
            .toList());
  }

  public int size() {
    return values.size();
  }

  public List<SqlType> types() {
    return Items.map(layout, Symbol::type);
  }

  public Batch batch() {
    List<Vector> columns =
        IntStream.range(0, layout.size())
            .mapToObj(i -> Vector.of(layout.get(i).type(), Items.map(values, row -> row.get(i))))
            .toList();
    return new Batch(columns, size());
  }

  /** The rows in batches of random sizes. */
  public List<Batch> batches(int mostRows, Random random) {
    Batch all = batch();
    List<Batch> batches = new ArrayList<>();
    for (int from = 0; from < size(); ) {
      int count = Math.min(size() - from, 1 + random.nextInt(mostRows));
      batches.add(all.slice(from, count));
      from += count;
    }
    return batches;
  }
}
