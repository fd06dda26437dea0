package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.HeldRows;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Columns taken from the two sides of a join. */
final class PairLayout {
  private final List<Symbol> symbols;
  private final int[] probeColumns;
  private final int[] buildColumns;

  PairLayout(Collection<Symbol> symbols, List<Symbol> probeLayout, List<Symbol> buildLayout) {
    this.symbols = List.copyOf(symbols);
    probeColumns = symbols.stream().mapToInt(probeLayout::indexOf).toArray();
    buildColumns = symbols.stream().mapToInt(buildLayout::indexOf).toArray();
  }

  List<Symbol> symbols() {
    return symbols;
  }

  Batch gather(HeldRows probe, int[] probeRows, HeldRows build, int[] buildRows) {
    int count = probeRows.length;
    boolean probeIsWhole = isWhole(probe, probeRows);
    List<Vector> columns = new ArrayList<>(symbols.size());
    for (int i = 0; i < symbols.size(); i++) {
      if (probeColumns[i] < 0) {
        columns.add(build.gather(buildColumns[i], buildRows));
      } else {
        Vector column = probe.column(probeColumns[i]);
        columns.add(probeIsWhole ? column : column.gather(probeRows, count));
      }
    }
    return new Batch(columns, count);
  }

  /** Whether each row is taken once and in order, as in a join along a foreign key. */
  private static boolean isWhole(HeldRows batch, int[] rows) {
    int same = 0;
    while (same < rows.length && rows[same] == same) {
      same++;
    }
    return same == rows.length && same == batch.rowCount();
  }
}
