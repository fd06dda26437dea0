package io.flatql.planner.bind.constant;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Makes a {@code double} parameter mean what its digits would as a literal. Beside a FLOAT it is a
 * FLOAT, so that 4.7 equals a float field's 4.7. Anywhere else it stays a DOUBLE.
 */
public final class DoubleParameters {
  /** By identity, because an equal DOUBLE that the statement spells out must stay one. */
  private final Set<Expr> given = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Notes the value of a parameter, which may be a list. */
  public void add(Expr value) {
    if (value instanceof Literal && value.type() == ScalarType.DOUBLE) {
      given.add(value);
    } else if (holds(value, ScalarType.DOUBLE)) {
      value.children().forEach(this::add);
    }
  }

  /** The operands of one comparison or call, with the parameters among them adapted to the rest. */
  public List<Expr> adapt(List<Expr> operands, Functions functions) {
    if (given.isEmpty()
        || operands.stream().noneMatch(operand -> holds(operand, ScalarType.FLOAT))) {
      return operands;
    }
    List<Expr> narrowed = Items.map(operands, operand -> narrow(operand, functions));
    return narrowed.stream().anyMatch(operand -> holds(operand, ScalarType.DOUBLE))
        ? operands
        : narrowed;
  }

  private Expr narrow(Expr operand, Functions functions) {
    if (operand instanceof Call list
        && list.is(BuiltIn.LIST_VALUE)
        && holds(list, ScalarType.DOUBLE)) {
      return functions.scalar(
          BuiltIn.LIST_VALUE,
          Items.map(
              list.arguments(),
              element ->
                  element instanceof Literal literal && literal.isNull()
                      ? Literal.nullOf(ScalarType.NULL)
                      : narrow(element, functions)));
    }
    if (given.contains(operand) && ((Literal) operand).value() instanceof Double value) {
      float digits = Float.parseFloat(value.toString());
      boolean isInRange = Float.isFinite(digits) && (digits != 0 || value == 0);
      return isInRange ? new Literal(digits, ScalarType.FLOAT) : operand;
    }
    return operand;
  }

  private static boolean holds(Expr value, SqlType type) {
    return (value.type() instanceof ListType list ? list.element() : value.type()) == type;
  }
}
