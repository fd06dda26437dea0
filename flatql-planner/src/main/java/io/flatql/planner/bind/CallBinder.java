package io.flatql.planner.bind;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.FunctionDefinition.Kind;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds one call: of a function in the registry, or of a special form that is spelled like one. */
final class CallBinder {
  private static final List<String> SPECIAL_FORMS =
      List.of(
          "grouping",
          "unnest",
          "now",
          "today",
          "match",
          "match_phrase",
          "query_string",
          "dictGet",
          "dictGetOrDefault",
          "dictHas");

  private final ExpressionBinder place;
  private final Binding binding;
  private final SqlExpression.Call call;

  CallBinder(ExpressionBinder place, SqlExpression.Call call) {
    this.place = place;
    this.binding = place.binding();
    this.call = ForeignFunctions.respelt(call);
  }

  Expr bind() {
    Optional<FunctionDefinition> function = binding.functions.find(call.name());
    Kind kind = function.map(FunctionDefinition::kind).orElse(Kind.SCALAR);
    WindowSpec over = call.clauses().over();
    if (kind != Kind.SCALAR && over != null) {
      return new WindowBinder(place).bind(function.orElseThrow(), call, over);
    }
    if (kind == Kind.WINDOW) {
      throw Faults.invalid(call.name() + " is a window function and needs OVER", call.span());
    }
    if (kind == Kind.AGGREGATE) {
      return Aggregates.bind(function.orElseThrow(), call, place);
    }
    Expr scalar = function.map(this::bindFunction).orElseGet(this::bindSpecialForm);
    if (!call.clauses().equals(CallClauses.NONE)) {
      throw Faults.invalid(
          call.name()
              + " is not an aggregate or window function, so it takes no DISTINCT, ORDER BY, FILTER,"
              + " IGNORE NULLS or OVER",
          call.span());
    }
    return scalar;
  }

  private Expr bindSpecialForm() {
    return switch (call.name()) {
      case "grouping", "grouping_id" -> Aggregates.grouping(call, place);
      case "unnest", "unlist" -> place.block().unnests.bind(call, place);
      case "match" -> FullText.match(call, place, false);
      case "match_phrase" -> FullText.match(call, place, true);
      case "query_string" -> FullText.queryString(call, place);
      case "dictget" -> new DictionaryCalls(call, place).get();
      case "dictgetordefault" -> new DictionaryCalls(call, place).getOrDefault();
      case "dicthas" -> new DictionaryCalls(call, place).has();
      default -> bindClock();
    };
  }

  private Expr bindClock() {
    Expr time =
        Clock.read(call.name(), binding.now)
            .orElseThrow(
                () ->
                    ForeignFunctions.unknown(
                        call, Items.concat(binding.functions.names(), SPECIAL_FORMS)));
    Faults.checkArgumentCount(call, 0);
    return time;
  }

  private Expr bindFunction(FunctionDefinition function) {
    List<Expr> arguments = new ArrayList<>(binding.adapt(place.bind(call.arguments())));
    Optional<Symbol> key =
        function.builtIn() == BuiltIn.SUBSCRIPT ? flattenedKey(arguments) : Optional.empty();
    if (key.isPresent()) {
      return key.get();
    }
    if (function.builtIn() == BuiltIn.CIDR_MATCH) {
      return new Comparisons(binding).inBlocks(arguments);
    }
    for (int i = 0; i < arguments.size(); i++) {
      arguments.set(i, Lists.argument(function, i, arguments.get(i), binding));
    }
    Expr result = binding.functions.scalar(function.name(), arguments);
    binding.limits.countCopies(arguments, result);
    return result;
  }

  /** {@code labels['env']}, which means {@code labels.env}. */
  private Optional<Symbol> flattenedKey(List<Expr> arguments) {
    return arguments.size() == 2
            && arguments.get(1) instanceof Literal subscript
            && subscript.value() instanceof String key
        ? binding.lineage.of(arguments.get(0)).flatMap(origin -> origin.subField(key))
        : Optional.empty();
  }
}
