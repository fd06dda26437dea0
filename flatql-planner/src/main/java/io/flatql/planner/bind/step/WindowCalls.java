package io.flatql.planner.bind.step;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Frame;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.WindowCall;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Window;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.WindowSpec;
import io.flatql.planner.type.ScalarType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The named windows and the window functions of one SELECT. */
public final class WindowCalls {
  private final Map<String, WindowSpec> named = new LinkedHashMap<>();
  private final Map<Arrangement, Map<WindowCall, Symbol>> calls = new LinkedHashMap<>();
  private int uses;

  /** What the functions of one plan node have in common. */
  private record Arrangement(List<Expr> partition, List<SortKey> order) {}

  public void declare(QueryBody.NamedWindow window) {
    Identifier name = window.name();
    if (named.put(Identifiers.folded(name.text()), window.window()) != null) {
      throw BindErrors.invalid("The window \"" + name.text() + "\" is defined twice", name.span());
    }
  }

  /** The window with what it takes from the one that it names, and that one from the next. */
  public WindowSpec inherited(WindowSpec written) {
    Set<String> seen = new HashSet<>();
    WindowSpec window = written;
    for (Identifier name = window.base(); name != null; name = window.base()) {
      if (!seen.add(Identifiers.folded(name.text()))) {
        throw BindErrors.invalid(
            "The window \"" + name.text() + "\" builds on itself", name.span());
      }
      window = extending(name, window);
    }
    return window;
  }

  private WindowSpec extending(Identifier name, WindowSpec window) {
    WindowSpec base = named.get(Identifiers.folded(name.text()));
    if (base == null) {
      throw QueryException.unknown(
          ErrorCode.INVALID_STATEMENT, "window", name.text(), named.keySet(), name.span());
    }
    if ((!window.partitionBy().isEmpty() && !base.partitionBy().isEmpty())
        || (!window.orderBy().isEmpty() && !base.orderBy().isEmpty())
        || (window.frame() != null && base.frame() != null)) {
      throw BindErrors.invalid(
          "A window can add to \"" + name.text() + "\", but not replace its clauses",
          window.span());
    }
    return new WindowSpec(
        base.base(),
        Items.concat(base.partitionBy(), window.partitionBy()),
        Items.concat(base.orderBy(), window.orderBy()),
        window.frame() != null ? window.frame() : base.frame(),
        window.span());
  }

  public Symbol add(List<Expr> partition, List<SortKey> order, WindowCall call) {
    uses++;
    return calls
        .computeIfAbsent(new Arrangement(partition, order), absent -> new LinkedHashMap<>())
        .computeIfAbsent(call, absent -> new Symbol(call.toString(), call.function().type()));
  }

  /** How often a window function was asked for so far. */
  public int uses() {
    return uses;
  }

  public void plan(PlanBuilder pipeline, List<SortKey> inputOrder) {
    calls.forEach(
        (arrangement, functions) -> {
          List<Expr> partition = Items.map(arrangement.partition(), pipeline::ready);
          List<SortKey> order = Items.map(arrangement.order(), key -> key.map(pipeline::ready));
          Map<Symbol, WindowCall> ready = new LinkedHashMap<>();
          functions.forEach((call, symbol) -> ready.put(symbol, call.map(pipeline::ready)));
          if (order.isEmpty() && !inputOrder.isEmpty()) {
            pipeline.add(input -> new Sort(input, inputOrder));
          }
          pipeline.add(input -> new Window(input, partition, order, ready));
        });
  }

  /** Numbers the rows of each partition from 1, under the given symbol. */
  public static PlanNode numbering(
      PlanNode input,
      List<? extends Expr> partition,
      List<SortKey> order,
      Symbol number,
      BindContext binding) {
    AggregateCall function = binding.functions.aggregate(BuiltIn.ROW_NUMBER, List.of());
    return new Window(
        input,
        List.copyOf(partition),
        order,
        Map.of(number, new WindowCall(function, Frame.DEFAULT, false)));
  }

  public static Symbol rowNumber() {
    return new Symbol("row_number()", ScalarType.BIGINT);
  }
}
