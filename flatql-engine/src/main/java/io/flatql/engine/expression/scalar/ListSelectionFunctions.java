package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.seeingNulls;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.scalar.ListFunctions.toList;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_LIST;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.List;

/** Functions that pick elements of lists by position, or pair them. */
final class ListSelectionFunctions extends FunctionGroup {
  ListSelectionFunctions() {
    super("List selection functions");
    declare("list_select", "The elements at these positions, from 1.")
        .alias("array_select")
        .add(
            Signature.of(ANY_LIST).and(new ListType(BIGINT)).returnsTypeOf(0),
            strict(toList(ListSelectionFunctions::select)));
    declare("list_where", "The elements at the positions where the second list is true.")
        .alias("array_where")
        .add(
            Signature.of(ANY_LIST).and(new ListType(BOOLEAN)).returnsTypeOf(0),
            strict(toList(ListSelectionFunctions::where)));
    declare("list_zip", "A row for each position, with each list's element there or NULL.")
        .alias("array_zip")
        .add(
            Signature.of(ANY_LIST)
                .repeated()
                .returns(
                    "STRUCT[]",
                    lists ->
                        new ListType(
                            StructType.positional(
                                Items.map(lists, list -> ((ListType) list.type()).element())))),
            seeingNulls(ListSelectionFunctions::zip));
    withConstants(
        "array_pop_back", "All but the last element.", "[:]", Literal.of(1), Literal.of(-2));
    withConstants(
        "array_pop_front", "All but the first element.", "[:]", Literal.of(2), Literal.of(-1));
    withConstants(
            "list_reverse_sort", "Sorts in descending order.", "list_sort", Literal.of("DESC"))
        .alias("array_reverse_sort");
  }

  private Declaration<Implementation> withConstants(
      String name, String help, String function, Expr... constants) {
    return declare(name, help)
        .add(
            Signature.of(ANY_LIST).returnsTypeOf(0),
            expansion(
                (functions, call) ->
                    functions.scalar(
                        function, Items.concat(call.arguments(), List.of(constants)))));
  }

  private static void select(ArgumentRow row, VectorBuilder elements) {
    for (int i = 0; i < row.size(1); i++) {
      append(row, selector(row, i) - 1, elements);
    }
  }

  private static void where(ArgumentRow row, VectorBuilder elements) {
    for (int i = 0; i < row.size(1); i++) {
      if (selector(row, i) != 0) {
        append(row, i, elements);
      }
    }
  }

  private static long selector(ArgumentRow row, int index) {
    if (row.elements(1).isNull(row.start(1) + index)) {
      throw invalid("The list that selects elements cannot hold a NULL");
    }
    return ((LongVector) row.elements(1)).values()[row.start(1) + index];
  }

  private static void append(ArgumentRow row, long index, VectorBuilder elements) {
    if (index < 0 || index >= row.size(0)) {
      elements.appendNull();
    } else {
      int at = row.start(0) + (int) index;
      row.willProduce((double) row.elements(0).byteSize(at, 1));
      elements.append(row.elements(0), at);
    }
  }

  private static Vector zip(Batch arguments, SqlType type) {
    List<ListVector> lists = Items.map(arguments.columns(), ListVector.class::cast);
    int rows = arguments.rowCount();
    int[] offsets = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      int longest = 0;
      for (ListVector list : lists) {
        longest = Math.max(longest, list.size(row));
      }
      offsets[row + 1] = offsets[row] + longest;
    }
    FunctionLimits.current().willProduce((double) offsets[rows] * lists.size() * Long.BYTES);
    List<Vector> fields = Items.map(lists, list -> padded(list, offsets));
    StructType entry = (StructType) ((ListType) type).element();
    return new ListVector(
        rows, offsets, new StructVector(entry, offsets[rows], fields, null), null);
  }

  private static Vector padded(ListVector list, int[] offsets) {
    int[] picked = new int[offsets[list.length()]];
    for (int row = 0; row < list.length(); row++) {
      for (int i = 0; i < offsets[row + 1] - offsets[row]; i++) {
        picked[offsets[row] + i] = i < list.size(row) ? list.start(row) + i : -1;
      }
    }
    return list.elements().gather(picked, picked.length);
  }
}
