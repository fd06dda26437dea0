package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.step.WindowCalls;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.Trait;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.WindowSpec;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a call with OVER: its function, partitioning, order and frame. */
final class WindowBinder {

  private final ExpressionBinder place;
  private final ExpressionBinder inside;

  WindowBinder(ExpressionBinder place) {
    this.place = place;
    this.inside = place.in(ClauseKind.WINDOW);
  }

  Expr bind(FunctionDefinition written, SqlExpression.Call call, WindowSpec over) {
    if (!place.clause().allowsWindows()) {
      throw place.clause().refuses("A window function");
    }
    boolean ignoreNulls = call.clauses().ignoreNulls();
    FunctionDefinition definition = ignoreNulls ? ignoringNulls(written) : written;
    String name = call.name();
    if (ignoreNulls && !definition.has(Trait.CAN_IGNORE_NULLS)) {
      throw BindErrors.invalid(name + " takes no IGNORE NULLS", call.span());
    }
    AggregateCall function = AggregateBinder.call(definition, call, inside);
    if ((function.distinct() || call.clauses().filter() != null)
        && definition.kind() == FunctionDefinition.Kind.WINDOW) {
      throw BindErrors.invalid(name + " takes no DISTINCT or FILTER", call.span());
    }
    WindowCalls windows = place.block().windows;
    WindowSpec window = windows.inherited(over);
    List<Expr> partition = inside.bind(window.partitionBy());
    List<SortKey> order = new ArrayList<>(inside.bindOrder(window.orderBy()));
    WindowSpec.Frame bounds = window.frame();
    Frame frame =
        bounds == null ? Frame.DEFAULT : BindErrors.at(window.span(), () -> frame(bounds, order));
    return windows.add(partition, order, new WindowCall(function, frame, ignoreNulls));
  }

  /** With IGNORE NULLS, {@code first} and {@code last} are the window functions of that meaning. */
  private FunctionDefinition ignoringNulls(FunctionDefinition function) {
    Functions functions = place.binding().functions;
    return switch (function.builtIn()) {
      case FIRST -> functions.find(BuiltIn.FIRST_VALUE.sqlName()).orElseThrow();
      case LAST -> functions.find(BuiltIn.LAST_VALUE.sqlName()).orElseThrow();
      default -> function;
    };
  }

  /** Binds a frame, giving the order's key the type of the frame's boundaries. */
  private Frame frame(WindowSpec.Frame frame, List<SortKey> order) {
    if (frame.start().kind() == Frame.BoundKind.UNBOUNDED_FOLLOWING
        || frame.end().kind() == Frame.BoundKind.UNBOUNDED_PRECEDING) {
      throw BindErrors.invalid(
          "A frame cannot start at UNBOUNDED FOLLOWING or end at UNBOUNDED PRECEDING", Span.NONE);
    }
    Expr start = boundary(frame.unit(), frame.start(), order);
    Expr end = boundary(frame.unit(), frame.end(), order);
    if (frame.unit() == Frame.Unit.RANGE && (start != null || end != null)) {
      Expr key = order.get(0).expr();
      List<Expr> unified =
          Coercions.forComparison(
              List.of(key, start == null ? key : start, end == null ? key : end), false);
      order.set(0, order.get(0).map(narrow -> unified.get(0)));
      start = start == null ? null : unified.get(1);
      end = end == null ? null : unified.get(2);
    }
    return new Frame(
        frame.unit(),
        new Frame.Bound(frame.start().kind(), start),
        new Frame.Bound(frame.end().kind(), end),
        frame.exclusion());
  }

  private @Nullable Expr boundary(Frame.Unit unit, WindowSpec.Bound bound, List<SortKey> order) {
    if (bound.offset() == null) {
      return null;
    }
    Expr offset = inside.bind(bound.offset());
    if (unit != Frame.Unit.RANGE) {
      return Coercions.explicitCast(offset, ScalarType.BIGINT, false);
    }
    if (order.size() != 1) {
      throw BindErrors.invalid("RANGE with an offset needs exactly one ORDER BY key", Span.NONE);
    }
    Expr key = order.get(0).expr();
    if (key.type().isInteger()) {
      key = Coercions.cast(key, ScalarType.BIGINT);
    } else if (key.type().isTimestamp() && offset.type() == ScalarType.VARCHAR) {
      offset = Coercions.explicitCast(offset, ScalarType.INTERVAL, false);
    }
    boolean isBelow = (bound.kind() == Frame.BoundKind.PRECEDING) != order.get(0).descending();
    return place.binding().call(isBelow ? BuiltIn.MINUS : BuiltIn.PLUS, key, offset);
  }
}
