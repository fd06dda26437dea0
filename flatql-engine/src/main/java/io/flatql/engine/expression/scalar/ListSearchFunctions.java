package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toBoolean;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.seeingNulls;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_LIST;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENT;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENTS;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.INTEGER;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions that look for elements in lists. */
final class ListSearchFunctions extends FunctionGroup {
  ListSearchFunctions() {
    super("List search functions");
    declare("list_contains", "Whether the list holds the value.")
        .alias("list_has", "array_contains", "array_has", "has")
        .add(
            Signature.of(ELEMENTS, ELEMENT).returns(BOOLEAN),
            strict(toBoolean(row -> position(row) > 0)).rewritten(ListSearchFunctions::asInList));
    declare("list_position", "The position of the value in the list, from 1, or NULL.")
        .alias("list_indexof", "array_position", "array_indexof")
        .add(
            Signature.of(ELEMENTS, ELEMENT).returns(INTEGER),
            seeingNulls(toValue(row -> nullIfZero(position(row)))));
    Signature twoLists = Signature.of(ELEMENTS, ELEMENTS).returns(BOOLEAN);
    declare("list_has_any", "Whether the lists share an element that is not NULL.")
        .alias("array_has_any", "arrays_overlap", "hasany", "&&")
        .add(twoLists, strict(numbered(ids -> toBoolean(row -> ids.anyOfSecond(row, true)))));
    declare("list_has_all", "Whether the first list holds each element of the second, NULLs aside.")
        .alias("array_has_all", "hasall", "@>")
        .add(twoLists, strict(numbered(ids -> toBoolean(row -> !ids.anyOfSecond(row, false)))));
    declare(
            "list_intersect",
            "The distinct elements of the first list that the second holds, NULLs aside.")
        .alias("array_intersect")
        .add(
            Signature.of(ELEMENTS, ELEMENTS).returnsTypeOf(0),
            seeingNulls(ListSearchFunctions::intersect));
    declare("list_unique", "The number of distinct elements that are not NULL.")
        .alias("array_unique")
        .add(
            Signature.of(ANY_LIST).returns(ScalarType.BIGINT),
            Implementation.expansion(
                (functions, call) ->
                    functions.scalar(
                        BuiltIn.LENGTH,
                        List.of(functions.scalar("list_distinct", call.arguments())))));
    declare("list_distinct", "The distinct elements that are not NULL, in order of appearance.")
        .alias("array_distinct", "arraydistinct")
        .add(
            Signature.of(ANY_LIST).returnsTypeOf(0),
            strict(numbered(ids -> ListFunctions.toList(ids::appendDistinct))));
  }

  /** Numbers the distinct elements of a batch's lists, so that each list can serve as a set. */
  private static final class ElementIds {
    private final int[][] ids;

    /** For each distinct element, one more than the last row whose list held it. */
    private final int[] lastSeen;

    ElementIds(Batch lists) {
      GroupTable table = GroupTable.of(List.of(((ListType) lists.column(0).type()).element()));
      ids = new int[lists.columns().size()][];
      for (int i = 0; i < ids.length; i++) {
        Vector elements = ((ListVector) lists.column(i)).elements();
        ids[i] = new int[elements.length()];
        table.add(new Batch(List.of(elements), elements.length()), ids[i]);
      }
      lastSeen = new int[table.size()];
    }

    /** Whether some element of the second list is, or is not, in the first. */
    boolean anyOfSecond(ArgumentRow row, boolean inFirst) {
      for (int at = row.start(0); at < row.start(0) + row.size(0); at++) {
        lastSeen[ids[0][at]] = row.index() + 1;
      }
      for (int at = row.start(1); at < row.start(1) + row.size(1); at++) {
        if (!row.elements(1).isNull(at) && (lastSeen[ids[1][at]] > row.index()) == inFirst) {
          return true;
        }
      }
      return false;
    }

    void appendShared(ArgumentRow row, VectorBuilder elements) {
      for (int at = row.start(1); at < row.start(1) + row.size(1); at++) {
        lastSeen[ids[1][at]] = row.index() + 1;
      }
      for (int at = row.start(0); at < row.start(0) + row.size(0); at++) {
        if (!row.elements(0).isNull(at) && lastSeen[ids[0][at]] > row.index()) {
          lastSeen[ids[0][at]] = 0;
          elements.append(row.elements(0), at);
        }
      }
    }

    void appendDistinct(ArgumentRow row, VectorBuilder elements) {
      for (int at = row.start(0); at < row.start(0) + row.size(0); at++) {
        if (!row.elements(0).isNull(at) && lastSeen[ids[0][at]] <= row.index()) {
          lastSeen[ids[0][at]] = row.index() + 1;
          elements.append(row.elements(0), at);
        }
      }
    }
  }

  private static Vector intersect(Batch lists, SqlType type) {
    Vector shared = ListFunctions.toList(new ElementIds(lists)::appendShared).apply(lists, type);
    return Kernels.nullWhere(shared, lists.column(0)::isNull);
  }

  private static Kernel numbered(Function<ElementIds, Kernel> kernel) {
    return (arguments, type) -> kernel.apply(new ElementIds(arguments)).apply(arguments, type);
  }

  private static int position(ArgumentRow row) {
    Vector elements = row.elements(0);
    Vector wanted = row.vector(1);
    int start = row.start(0);
    int size = row.size(0);
    for (int i = 0; i < size; i++) {
      if (elements.compare(start + i, wanted, row.index()) == 0) {
        return i + 1;
      }
    }
    return 0;
  }

  private static @Nullable Integer nullIfZero(int position) {
    return position == 0 ? null : position;
  }

  /** A search of a constant list as IN, which is hashed here and can be pushed to a source. */
  private static Expr asInList(Functions functions, Call call) {
    Expr list = argument(call, 0);
    Expr wanted = argument(call, 1);
    if (!Exprs.isConstant(list) || !(functions.evaluate(list).value() instanceof List<?> values)) {
      return call;
    }
    List<Expr> candidates =
        values.stream()
            .filter(Objects::nonNull)
            .<Expr>map(value -> new Literal(value, wanted.type()))
            .toList();
    return candidates.isEmpty() ? call : new InList(wanted, candidates);
  }
}
