package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.constant.Clock;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.typing.Comparisons;
import io.flatql.planner.bind.typing.ListArguments;
import io.flatql.planner.bind.typing.Structs;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.Try;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.FunctionDefinition.Kind;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.LambdaFunction;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.WindowSpec;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds one call: of a function in the registry, or of a special form that is spelled like one. */
final class CallBinder {

  private final ExpressionBinder place;
  private final BindContext binding;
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
      throw BindErrors.invalid(call.name() + " is a window function and needs OVER", call.span());
    }
    if (kind == Kind.AGGREGATE) {
      return AggregateBinder.bind(function.orElseThrow(), call, place);
    }
    Expr scalar =
        function
            .map(this::bindFunction)
            .or(() -> LambdaFunction.named(call.name()).map(new LambdaBinder(call, place)::bind))
            .or(() -> SpecialForm.of(call).map(this::bindSpecialForm))
            .orElseGet(this::bindClock);
    if (!call.clauses().equals(CallClauses.NONE)) {
      throw BindErrors.invalid(
          call.name()
              + " is not an aggregate or window function, so it takes no DISTINCT, ORDER BY, FILTER,"
              + " IGNORE NULLS or OVER",
          call.span());
    }
    return scalar;
  }

  /** Whether this is a call of an aggregate or of GROUPING, or of a function of one. */
  boolean needsGroups() {
    return SpecialForm.GROUPING.isCalledBy(call)
        || binding
            .functions
            .find(call.name())
            .filter(function -> function.kind() == Kind.AGGREGATE)
            .isPresent()
        || call.arguments().stream()
            .anyMatch(
                argument ->
                    argument instanceof SqlExpression.Call inner
                        && new CallBinder(place, inner).needsGroups());
  }

  private Expr bindSpecialForm(SpecialForm form) {
    return switch (form) {
      case GROUPING -> AggregateBinder.grouping(call, place);
      case UNNEST -> place.block().unnests.bind(call, place);
      case MATCH -> new FullTextBinder(call, place).match(SourcePredicate.Syntax.MATCH);
      case MATCH_PHRASE ->
          new FullTextBinder(call, place).match(SourcePredicate.Syntax.MATCH_PHRASE);
      case SIMPLE_QUERY_STRING ->
          new FullTextBinder(call, place).match(SourcePredicate.Syntax.SIMPLE_QUERY_STRING);
      case QUERY_STRING -> new FullTextBinder(call, place).query();
      case HIGHLIGHT -> new FullTextBinder(call, place).highlight();
      case KNN -> new NearestBinder(call, place).bind();
      case TRY -> bindTry();
      case DICT_GET -> new DictionaryBinder(call, place).get();
      case DICT_GET_OR_DEFAULT -> new DictionaryBinder(call, place).getOrDefault();
      case DICT_HAS -> new DictionaryBinder(call, place).has();
    };
  }

  private Expr bindTry() {
    BindErrors.checkArgumentCount(call, 1);
    Expr operand = place.bind(call.arguments().get(0));
    if (Exprs.isVolatile(operand)) {
      throw BindErrors.unsupported("random() in TRY", call.span());
    }
    // A lenient cast gives the same NULLs without computing the batch row by row.
    return new Try(
        operand instanceof Cast cast
                && cast.onFailure() == Cast.OnFailure.ERROR
                && !(cast.type() instanceof ListType || cast.type() instanceof StructType)
            ? new Cast(cast.operand(), cast.type(), Cast.OnFailure.NULL)
            : operand);
  }

  private Expr bindClock() {
    Expr time =
        Clock.read(call.name(), binding.now)
            .orElseThrow(() -> ForeignFunctions.unknown(call, knownNames()));
    if (time instanceof Literal now
        && now.value() instanceof Instant instant
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof SqlExpression.NumberLiteral digits
        && digits.text().matches("\\d")) {
      return new Literal(Clock.truncate(instant, Integer.parseInt(digits.text())), now.type());
    }
    BindErrors.checkArgumentCount(call, 0);
    return time;
  }

  private List<String> knownNames() {
    List<String> names = new ArrayList<>(binding.functions.names());
    names.addAll(Items.map(List.of(SpecialForm.values()), SpecialForm::spelling));
    names.addAll(List.of("now", "today", "list_transform", "list_filter", "list_reduce"));
    return names;
  }

  private Expr bindFunction(FunctionDefinition function) {
    List<Expr> arguments = new ArrayList<>(binding.adapt(place.bind(call.arguments())));
    Optional<Symbol> key =
        function.builtIn() == BuiltIn.SUBSCRIPT ? flattenedKey(arguments) : Optional.empty();
    if (key.isPresent()) {
      return key.get();
    }
    if (function.builtIn() == BuiltIn.GEO_DISTANCE && arguments.size() > 1) {
      // Three arguments start with a point, and two are both points.
      for (int i = 3 - arguments.size(); i >= 0; i--) {
        Expr point = arguments.remove(i);
        arguments.addAll(i, List.of(coordinate(point, "lat", i), coordinate(point, "lon", i)));
      }
    }
    if (function.builtIn() == BuiltIn.CIDR_MATCH) {
      return new Comparisons(binding).inBlocks(arguments);
    }
    for (int i = 0; i < arguments.size(); i++) {
      arguments.set(i, ListArguments.argument(function, i, arguments.get(i), binding));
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

  private Expr coordinate(Expr point, String name, int position) {
    return binding
        .lineage
        .of(point)
        .<Expr>flatMap(origin -> origin.subField(name))
        .or(() -> Structs.field(point, name, binding).map(ScopeColumn::value))
        .orElseThrow(
            () ->
                BindErrors.invalid(
                    "geo_distance takes a geo_point field whose rows have not been grouped, or a STRUCT of lat and lon. For other values, write geo_distance(lat, lon, lat, lon)",
                    call.arguments().get(position).span()));
  }
}
