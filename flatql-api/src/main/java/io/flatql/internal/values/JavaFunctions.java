package io.flatql.internal.values;

import io.flatql.engine.expression.scalar.Implementation;
import io.flatql.engine.expression.scalar.UserFunctions;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a SQL function of a Java one, whose classes give the SQL types. */
public final class JavaFunctions {
  private static final Map<Class<?>, SqlType> TYPES =
      Map.of(
          String.class, ScalarType.VARCHAR,
          Boolean.class, ScalarType.BOOLEAN,
          Integer.class, ScalarType.INTEGER,
          Long.class, ScalarType.BIGINT,
          Float.class, ScalarType.FLOAT,
          Double.class, ScalarType.DOUBLE,
          BigDecimal.class, new DecimalType(DecimalType.MAX_PRECISION, 10),
          Instant.class, ScalarType.TIMESTAMP,
          LocalDate.class, ScalarType.DATE,
          LocalTime.class, ScalarType.TIME);

  private JavaFunctions() {}

  public static Declaration<Implementation> declare(
      String name,
      List<Class<?>> parameters,
      Class<?> result,
      Function<List<Object>, @Nullable Object> body) {
    if (!name.matches("[A-Za-z]\\w*")) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "A function's name is a letter and then letters, digits or _, unlike \"" + name + "\"");
    }
    return UserFunctions.declare(
        Identifiers.folded(name),
        Items.map(parameters, JavaFunctions::typeOf),
        typeOf(result),
        body);
  }

  /** The value as the class, or as its wrapper if it is primitive. */
  @SuppressWarnings("unchecked")
  public static <T> T cast(Class<T> type, Object value) {
    return type.isPrimitive() ? (T) value : type.cast(value);
  }

  private static SqlType typeOf(Class<?> type) {
    SqlType known = TYPES.get(MethodType.methodType(type).wrap().returnType());
    if (known == null) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "A function cannot take or give a %s. Use %s"
              .formatted(
                  type.getTypeName(),
                  Items.join(
                      TYPES.keySet().stream().map(Class::getSimpleName).sorted().toList(), ", ")));
    }
    return known;
  }
}
