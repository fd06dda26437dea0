package io.flatql.engine.function;

import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.expression.scalar.FunctionGroup;
import io.flatql.engine.expression.scalar.Implementation;
import io.flatql.engine.expression.scalar.ScalarFunctions;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.operator.aggregate.AggregateFunctions;
import io.flatql.engine.operator.window.WindowFunctions;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Every scalar, aggregate and window function. It is immutable and thread-safe. */
public final class FunctionRegistry implements Functions {
  private static final Set<BuiltIn> KEEP_A_TIME =
      Set.of(BuiltIn.PLUS, BuiltIn.MINUS, BuiltIn.DATE_TRUNC);
  private static final Literal BARE_NULL = Literal.nullOf(ScalarType.NULL);
  private static final FunctionRegistry STANDARD = new FunctionRegistry();

  private final Map<String, Declaration<?>> aggregates;
  private final Map<String, Declaration<?>> windows;
  private final FunctionGroup listAggregates;

  /**
   * The scalar functions that the expression layer does not know: the list aggregates, and the
   * application's.
   */
  private final Map<String, Declaration<Implementation>> scalars = new HashMap<>();

  private FunctionRegistry() {
    aggregates = byName(AggregateFunctions.declarations());
    windows = byName(WindowFunctions.declarations());
    listAggregates = new ListAggregates(this);
    listAggregates.declarations().forEach(this::addScalar);
  }

  private FunctionRegistry(FunctionRegistry others, Declaration<Implementation> function) {
    aggregates = others.aggregates;
    windows = others.windows;
    listAggregates = others.listAggregates;
    scalars.putAll(others.scalars);
    addScalar(function);
  }

  public static FunctionRegistry standard() {
    return STANDARD;
  }

  /**
   * This registry with a function of the application's, in place of any earlier one of that name.
   */
  public FunctionRegistry with(Declaration<Implementation> function) {
    if (STANDARD.find(function.name()).isPresent()) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          function.name() + " is a built-in function. Choose another name");
    }
    return new FunctionRegistry(this, function);
  }

  /** The built-in scalar functions, by the sections of the manual. */
  List<FunctionGroup> groups() {
    return Items.concat(ScalarFunctions.groups(), List.of(listAggregates));
  }

  @Override
  public Optional<FunctionDefinition> find(String name) {
    Declaration<?> overRows = aggregates.getOrDefault(name, windows.get(name));
    return Optional.ofNullable(overRows != null ? overRows : findScalar(name));
  }

  @Override
  public Collection<String> names() {
    Set<String> names = new TreeSet<>(aggregates.keySet());
    names.addAll(windows.keySet());
    names.addAll(scalars.keySet());
    for (FunctionGroup group : ScalarFunctions.groups()) {
      group.declarations().forEach(declaration -> names.addAll(declaration.names()));
    }
    names.removeIf(name -> !Character.isLetter(name.charAt(0)));
    return names;
  }

  @Override
  public Expr scalar(String name, List<Expr> arguments) {
    Declaration<Implementation> declaration = findScalar(name);
    if (declaration == null) {
      throw unknown(name);
    }
    Declaration.Resolved<Implementation> call = declaration.resolve(arguments, this::evaluate);
    // In ? - INTERVAL 1 DAY, a NULL may stand for a time as well as for an interval.
    if (call.type() == ScalarType.INTERVAL
        && KEEP_A_TIME.contains(declaration.builtIn())
        && arguments.contains(BARE_NULL)) {
      return BARE_NULL;
    }
    Call plain = new Call(call.handle(), call.arguments(), call.type());
    return call.handle().implementation().rewrite().apply(this, plain);
  }

  @Override
  public Expr struct(StructType type, List<Expr> fields) {
    Declaration<Implementation> pack =
        Objects.requireNonNull(ScalarFunctions.find(BuiltIn.STRUCT_PACK.sqlName()));
    return new Call(pack.handle(fields), fields, type);
  }

  @Override
  public AggregateCall aggregate(String name, List<Expr> arguments) {
    Declaration<?> declaration = aggregates.getOrDefault(name, windows.get(name));
    if (declaration == null) {
      throw unknown(name);
    }
    Declaration.Resolved<?> call = declaration.resolve(arguments, this::evaluate);
    return new AggregateCall(call.handle(), call.arguments(), call.type());
  }

  @Override
  public Literal evaluate(Expr constant) {
    return Evaluator.evaluateConstant(constant);
  }

  private @Nullable Declaration<Implementation> findScalar(String name) {
    Declaration<Implementation> own = scalars.get(name);
    return own != null ? own : ScalarFunctions.find(name);
  }

  private void addScalar(Declaration<Implementation> function) {
    function.names().forEach(name -> scalars.put(name, function));
  }

  private QueryException unknown(String name) {
    return QueryException.unknown(ErrorCode.UNKNOWN_FUNCTION, "function", name, names(), Span.NONE);
  }

  private static Map<String, Declaration<?>> byName(List<? extends Declaration<?>> declarations) {
    Map<String, Declaration<?>> byName = new HashMap<>();
    for (Declaration<?> declaration : declarations) {
      declaration.names().forEach(name -> byName.put(name, declaration));
    }
    return byName;
  }
}
