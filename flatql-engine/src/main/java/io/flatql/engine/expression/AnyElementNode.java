package io.flatql.engine.expression;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;

/** Tests the elements of each list, a bounded number at a time, beside the list's own row. */
final class AnyElementNode implements Node {
  private static final int ELEMENTS_AT_A_TIME = 2048;

  private final Node list;
  private final List<Node> outerColumns;
  private final Node test;

  AnyElementNode(AnyElement any, ExprCompiler compiler) {
    List<Symbol> outer = new ArrayList<>(Exprs.symbols(any.test()));
    outer.remove(any.element());
    list = compiler.compile(any.list());
    outerColumns = compiler.compile(outer);
    test = new ExprCompiler(Items.concat(outer, List.of(any.element()))).compile(any.test());
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    ListVector lists = (ListVector) list.evaluate(rows);
    Batch outer = rows.project(outerColumns);
    TruthValues verdicts = new TruthValues(rows.count(), 1);
    int[] owners = new int[ELEMENTS_AT_A_TIME];
    int[] elements = new int[ELEMENTS_AT_A_TIME];
    int count = 0;
    for (int row = 0; row < rows.count(); row++) {
      if (lists.isNull(row)) {
        verdicts.addUnknown(row);
      }
      for (int i = 0; i < lists.size(row); i++) {
        owners[count] = row;
        elements[count++] = lists.start(row) + i;
        if (count == ELEMENTS_AT_A_TIME) {
          judge(outer, owners, lists.elements().gather(elements, count), verdicts);
          count = 0;
        }
      }
    }
    judge(outer, owners, lists.elements().gather(elements, count), verdicts);
    return verdicts.build();
  }

  private void judge(Batch outer, int[] owners, Vector elements, TruthValues verdicts) {
    Batch pairs = outer.gather(owners, elements.length()).append(List.of(elements));
    LongVector truths = (LongVector) test.evaluate(RowSelection.all(pairs));
    for (int i = 0; i < pairs.rowCount(); i++) {
      verdicts.add(owners[i], truths, i);
    }
  }
}
