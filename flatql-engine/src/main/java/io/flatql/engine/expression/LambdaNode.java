package io.flatql.engine.expression;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.RowWidths;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.ListLambda;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes a lambda's body for many elements at a time, each beside its list's own row. */
final class LambdaNode implements Node {
  private static final int MOST_ELEMENTS = 2048;
  private static final long MOST_COPIED_BYTES = 1 << 20;

  private final ListLambda lambda;
  private final List<Node> operands;
  private final List<Node> captured;
  private final Node body;

  LambdaNode(ListLambda lambda, ExprCompiler compiler) {
    List<Symbol> columns = List.copyOf(lambda.captured());
    this.lambda = lambda;
    this.operands = compiler.compile(lambda.operands());
    this.captured = compiler.compile(columns);
    this.body = new ExprCompiler(Items.concat(columns, lambda.parameters())).compile(lambda.body());
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    ListVector lists = Kernels.compacted(operands.get(0).evaluate(rows));
    Batch outer = rows.project(captured);
    return switch (lambda.kind()) {
      case TRANSFORM ->
          new ListVector(lists.length(), lists.offsets(), ofEach(lists, outer), lists.validity());
      case FILTER -> filter(lists, (LongVector) ofEach(lists, outer));
      case REDUCE ->
          reduce(lists, outer, operands.size() > 1 ? operands.get(1).evaluate(rows) : null);
    };
  }

  /** The body's value for each element. */
  private Vector ofEach(ListVector lists, Batch outer) {
    int[] owners = lists.owners();
    RowWidths widths = new RowWidths(outer);
    VectorBuilder results = VectorBuilder.of(lambda.body().type(), owners.length);
    for (int from = 0; from < owners.length; ) {
      int start = from;
      int count =
          widths.fitting(
              owners, from, Math.min(MOST_ELEMENTS, owners.length - from), MOST_COPIED_BYTES);
      long[] positions = new long[count];
      Arrays.setAll(positions, i -> start + i - lists.offsets()[owners[start + i]] + 1L);
      Vector values =
          apply(
              outer.gather(Arrays.copyOfRange(owners, from, from + count), count),
              lists.elements().slice(from, count),
              new LongVector(ScalarType.BIGINT, count, positions, null));
      results.appendRange(values, 0, count);
      from += count;
    }
    return results.build();
  }

  private static Vector filter(ListVector lists, LongVector truths) {
    int[] kept = new int[truths.length()];
    int[] offsets = new int[lists.length() + 1];
    int count = 0;
    for (int row = 0; row < lists.length(); row++) {
      for (int at = lists.offsets()[row]; at < lists.offsets()[row + 1]; at++) {
        kept[count] = at;
        count += truths.isNull(at) ? 0 : (int) truths.values()[at];
      }
      offsets[row + 1] = count;
    }
    return new ListVector(
        lists.length(), offsets, lists.elements().gather(kept, count), lists.validity());
  }

  /** Each round takes the next element of every list that still has one. */
  private Vector reduce(ListVector lists, Batch outer, @Nullable Vector initial) {
    int[] rows = IntStream.range(0, lists.length()).toArray();
    VectorAssembler results = new VectorAssembler(lambda.type(), rows.length);
    Vector values = initial == null ? firsts(lists) : Kernels.nullWhere(initial, lists::isNull);
    for (int next = initial == null ? 1 : 0; rows.length > 0; next++) {
      int index = next;
      int[] active = rows;
      int[] ended =
          IntStream.range(0, rows.length).filter(i -> lists.size(active[i]) <= index).toArray();
      int[] going =
          IntStream.range(0, rows.length).filter(i -> lists.size(active[i]) > index).toArray();
      results.put(
          Arrays.stream(ended).map(i -> active[i]).toArray(), values.gather(ended, ended.length));
      rows = Arrays.stream(going).map(i -> active[i]).toArray();
      if (rows.length > 0) {
        int[] elements = Arrays.stream(rows).map(row -> lists.offsets()[row] + index).toArray();
        values =
            apply(
                outer.gather(rows, rows.length),
                values.gather(going, going.length),
                lists.elements().gather(elements, elements.length),
                Vector.constant(ScalarType.BIGINT, index + 1L, rows.length));
      }
    }
    return results.build();
  }

  private static Vector firsts(ListVector lists) {
    int[] firsts = new int[lists.length()];
    for (int row = 0; row < firsts.length; row++) {
      if (!lists.isNull(row) && lists.size(row) == 0) {
        throw new QueryException(
            ErrorCode.INVALID_VALUE,
            "list_reduce of an empty list needs a value to start from, as its third argument");
      }
      firsts[row] = lists.isNull(row) ? -1 : lists.offsets()[row];
    }
    return lists.elements().gather(firsts, firsts.length);
  }

  private Vector apply(Batch outer, Vector... parameters) {
    FunctionLimits limits = FunctionLimits.current();
    limits.willWork(outer.rowCount());
    double before = limits.produced();
    Vector values = body.evaluate(RowSelection.all(outer.append(List.of(parameters))));
    // The body's intermediate results are garbage now, and so is a reduction's earlier value.
    limits.forgetSince(before);
    if (lambda.kind() != ListLambda.Kind.REDUCE) {
      limits.willProduce((double) values.byteSize());
    }
    return values;
  }
}
