package io.flatql.engine.expression.scalar;

import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Overload;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds scalar functions by name. Linking a lambda is slow in a new JVM, so groups are declared
 * only as a search reaches them, the most used first.
 */
public final class ScalarFunctions {
  private static final List<Supplier<FunctionGroup>> GROUPS =
      List.of(
          ArithmeticOperators::new,
          TextSearchFunctions::new,
          ConditionalFunctions::new,
          TextFunctions::new,
          DatePartFunctions::new,
          TimeFunctions::new,
          RoundingFunctions::new,
          ListFunctions::new,
          ListSearchFunctions::new,
          StructFunctions::new,
          MathFunctions::new,
          RegexpFunctions::new,
          EncodingFunctions::new,
          JsonFunctions::new,
          BitOperators::new,
          DecodingFunctions::new,
          AddressFunctions::new,
          ListSelectionFunctions::new,
          VectorFunctions::new,
          GeoFunctions::new,
          ElasticsearchSqlFunctions::new);

  private static final List<FunctionGroup> DECLARED = new ArrayList<>();
  private static final Map<String, Declaration<Implementation>> BY_NAME = new HashMap<>();

  private ScalarFunctions() {}

  /** The function with this name or alias, or null. */
  public static synchronized @Nullable Declaration<Implementation> find(String name) {
    while (!BY_NAME.containsKey(name) && DECLARED.size() < GROUPS.size()) {
      declareNextGroup();
    }
    return BY_NAME.get(name);
  }

  public static synchronized List<FunctionGroup> groups() {
    while (DECLARED.size() < GROUPS.size()) {
      declareNextGroup();
    }
    return List.copyOf(DECLARED);
  }

  /** A new kernel for a call that has been resolved. */
  public static Kernel kernel(Call call) {
    Implementation implementation = Overload.implementationOf(call.handle(), Implementation.class);
    Function<Call, Kernel> kernels = implementation == null ? null : implementation.kernels();
    if (kernels == null) {
      throw new QueryException(ErrorCode.INTERNAL_ERROR, "No kernel computes " + call);
    }
    return kernels.apply(call);
  }

  private static void declareNextGroup() {
    FunctionGroup group = GROUPS.get(DECLARED.size()).get();
    for (Declaration<Implementation> declaration : group.declarations()) {
      for (String name : declaration.names()) {
        BY_NAME.put(name, declaration);
      }
    }
    DECLARED.add(group);
  }
}
