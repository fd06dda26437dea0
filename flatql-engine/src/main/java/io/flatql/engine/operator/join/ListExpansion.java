package io.flatql.engine.operator.join;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.List;

/** Turns a list key into one entry per distinct element, so that a pair of rows meets only once. */
final class ListExpansion {
  private final Evaluator list;
  private final Evaluator elementKey;

  ListExpansion(AnyElement term, Expr elementKey, List<Symbol> layout) {
    list = Evaluator.compile(term.list(), layout);
    this.elementKey = Evaluator.compile(elementKey, List.of(term.element()));
  }

  KeyEntries expand(Batch rows, Batch otherKeys) {
    Batch elements = elements(((ListVector) list.evaluate(rows)).unshared());
    GroupTable distinct = GroupTable.of(Items.map(elements.columns(), Vector::type));
    distinct.add(elements, new int[elements.rowCount()]);
    Batch entries = distinct.keys(0, distinct.size());
    long[] owners = ((LongVector) entries.column(0)).values();
    int[] entryRows = new int[entries.rowCount()];
    Arrays.setAll(entryRows, entry -> (int) owners[entry]);
    Batch keys = otherKeys.gather(entryRows, entryRows.length).append(List.of(entries.column(1)));
    return new KeyEntries(keys, entryRows);
  }

  /** Each element's row and key. A row without elements gets a NULL key, which matches nothing. */
  private Batch elements(ListVector lists) {
    int most = lists.length() + lists.elements().length();
    int[] positions = new int[most];
    int[] keyRows = new int[most];
    long[] owners = new long[most];
    int elementCount = 0;
    int count = 0;
    for (int row = 0; row < lists.length(); row++) {
      int size = lists.size(row);
      if (size == 0) {
        owners[count] = row;
        keyRows[count++] = -1;
      }
      for (int i = 0; i < size; i++) {
        owners[count] = row;
        keyRows[count++] = elementCount;
        positions[elementCount++] = lists.start(row) + i;
      }
    }
    Vector values = lists.elements().gather(positions, elementCount);
    Vector keys = elementKey.evaluate(new Batch(List.of(values), elementCount));
    return new Batch(
        List.of(
            new LongVector(ScalarType.INTEGER, count, owners, null), keys.gather(keyRows, count)),
        count);
  }
}
