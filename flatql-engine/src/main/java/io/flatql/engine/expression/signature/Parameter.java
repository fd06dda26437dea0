package io.flatql.engine.expression.signature;

import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.INTERVAL;

import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** What a signature accepts in one position. {@code toString} gives its name in the manual. */
public interface Parameter {
  /** The type that the argument must be cast to, or null if it is not accepted. */
  @Nullable SqlType accept(Expr argument);

  /** Whether the argument must read no column. It then arrives as a {@link Literal}. */
  default boolean isConstant() {
    return false;
  }

  /** Accepts the type, and all that converts to it implicitly. */
  static Parameter of(SqlType type) {
    return new Exact(type);
  }

  /** Accepts what the parameter does, as long as it reads no column. */
  static Parameter constant(Parameter parameter) {
    return new Constant(parameter);
  }

  /** A parameter of one type. */
  record Exact(SqlType type) implements Parameter {
    @Override
    public @Nullable SqlType accept(Expr argument) {
      boolean misread =
          argument instanceof Literal literal
              && literal.value() instanceof String text
              && misreads(text.strip());
      return !misread && Coercions.isImplicit(argument, type) ? type : null;
    }

    /** Keeps '1.5' * 2 from being rounded, or from being taken for a length of time. */
    private boolean misreads(String text) {
      if (type.isInteger()) {
        return !text.matches("[-+]?[0-9_]+|0[xXbB][0-9a-fA-F_]+");
      }
      return (type == DATE || type == INTERVAL) && text.matches("[-+]?[0-9.]+");
    }

    @Override
    public String toString() {
      return type.toString();
    }
  }

  /** A parameter whose value is known when the statement is planned. */
  record Constant(Parameter parameter) implements Parameter {
    @Override
    public @Nullable SqlType accept(Expr argument) {
      return Exprs.isConstant(argument) ? parameter.accept(argument) : null;
    }

    @Override
    public boolean isConstant() {
      return true;
    }

    @Override
    public String toString() {
      return "constant " + parameter;
    }
  }
}
