package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.signature.TypeFamily.ANY_DECIMAL;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DOUBLE;
import static io.flatql.planner.type.ScalarType.FLOAT;
import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.SMALLINT;
import static io.flatql.planner.type.ScalarType.TINYINT;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.Monotonicity;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions of one section of the manual. A subclass declares them as it is constructed. */
public abstract class FunctionGroup {
  static final SqlType TEXTS = new ListType(VARCHAR);
  static final Parameter CONSTANT_TEXTS = Parameter.constant(Parameter.of(TEXTS));
  static final List<SqlType> INTEGER_TYPES = List.of(TINYINT, SMALLINT, INTEGER, BIGINT);
  static final List<SqlType> FLOATING_TYPES = List.of(FLOAT, DOUBLE);

  /** For a function of a unit and a time whose result never falls as the time rises. */
  static final OrderRule FOLLOWS_TIME = OrderRule.at(1, Monotonicity.INCREASING);

  private final String title;
  private final List<Declaration<Implementation>> declarations = new ArrayList<>();

  protected FunctionGroup(String title) {
    this.title = title;
  }

  public final String title() {
    return title;
  }

  public final List<Declaration<Implementation>> declarations() {
    return Collections.unmodifiableList(declarations);
  }

  protected final Declaration<Implementation> declare(String name, String help) {
    Declaration<Implementation> declaration =
        new Declaration<>(FunctionDefinition.Kind.SCALAR, name, help);
    declarations.add(declaration);
    return declaration;
  }

  /** Adds an overload for each type, which takes two values of it and gives a third. */
  static void addBinary(
      Declaration<Implementation> function, List<SqlType> types, Implementation implementation) {
    for (SqlType type : types) {
      function.add(Signature.of(type, type).returns(type), implementation);
    }
  }

  /** Adds an overload for each type of number, which takes a value of it and gives another. */
  static void addUnary(
      Declaration<Implementation> function,
      Implementation integers,
      Implementation floating,
      Implementation decimals) {
    for (SqlType type : Items.concat(INTEGER_TYPES, FLOATING_TYPES)) {
      function.add(Signature.of(type).returns(type), type.isInteger() ? integers : floating);
    }
    function.add(Signature.of(ANY_DECIMAL).returnsTypeOf(0), decimals);
  }

  static Expr argument(Call call, int position) {
    return call.arguments().get(position);
  }

  /** The value of an argument whose parameter is constant. */
  static @Nullable Object constant(List<Expr> arguments, int position) {
    return ((Literal) arguments.get(position)).value();
  }

  static QueryException invalid(String reason) {
    return new QueryException(ErrorCode.INVALID_VALUE, reason);
  }
}
