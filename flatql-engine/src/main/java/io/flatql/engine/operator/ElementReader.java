package io.flatql.engine.operator;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.scalar.Series;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.Trait;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the elements of one list expression, row after row, a bounded number at a time. */
sealed interface ElementReader {
  static ElementReader of(Expr list, List<Symbol> layout) {
    return list instanceof Call call && call.has(Trait.GENERATOR)
        ? new OfSeries(call, layout)
        : new OfList(Evaluator.compile(list, layout));
  }

  /** Moves to a new batch. */
  void load(Batch batch);

  /** Moves to the first element of a row. */
  void start(int row);

  /** Appends at most so many of the row's next elements, and returns how many. */
  int read(int most, VectorBuilder elements);

  /** Reads lists that have been computed. */
  final class OfList implements ElementReader {
    private final Evaluator evaluator;
    private @Nullable ListVector lists;
    private int next;
    private int end;

    OfList(Evaluator evaluator) {
      this.evaluator = evaluator;
    }

    @Override
    public void load(Batch batch) {
      lists = (ListVector) evaluator.evaluate(batch);
    }

    @Override
    public void start(int row) {
      next = Objects.requireNonNull(lists).start(row);
      end = next + lists.size(row);
    }

    @Override
    public int read(int most, VectorBuilder elements) {
      int count = Math.min(most, end - next);
      elements.appendRange(Objects.requireNonNull(lists).elements(), next, count);
      next += count;
      return count;
    }
  }

  /** Counts through range or generate_series without building the list. */
  final class OfSeries implements ElementReader {
    private final Call call;
    private final Projection bounds;
    private @Nullable ArgumentRow arguments;
    private @Nullable Series series;

    OfSeries(Call call, List<Symbol> layout) {
      this.call = call;
      this.bounds = Projection.compile(call.arguments(), layout);
    }

    @Override
    public void load(Batch batch) {
      arguments = new ArgumentRow(bounds.evaluate(batch), call.type());
    }

    @Override
    public void start(int row) {
      Objects.requireNonNull(arguments).moveTo(row);
      series = arguments.hasNull() ? null : Series.of(call.handle(), arguments);
    }

    @Override
    public int read(int most, VectorBuilder elements) {
      return series == null ? 0 : series.read(most, (LongVector.Builder) elements);
    }
  }
}
