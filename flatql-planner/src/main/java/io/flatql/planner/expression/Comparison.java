package io.flatql.planner.expression;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** A comparison of two values of one type. */
public record Comparison(Operator operator, Expr left, Expr right) implements Expr {
  /** How the values are compared. The last two treat NULL as a value. */
  public enum Operator {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    DISTINCT("IS DISTINCT FROM"),
    NOT_DISTINCT("IS NOT DISTINCT FROM");

    private final String sql;

    Operator(String sql) {
      this.sql = sql;
    }

    /** The operator that means the same with its operands swapped. */
    public Operator flipped() {
      return switch (this) {
        case LESS -> GREATER;
        case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
        case GREATER -> LESS;
        case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
        default -> this;
      };
    }

    public Operator negated() {
      return switch (this) {
        case EQUAL -> NOT_EQUAL;
        case NOT_EQUAL -> EQUAL;
        case LESS -> GREATER_OR_EQUAL;
        case LESS_OR_EQUAL -> GREATER;
        case GREATER -> LESS_OR_EQUAL;
        case GREATER_OR_EQUAL -> LESS;
        case DISTINCT -> NOT_DISTINCT;
        case NOT_DISTINCT -> DISTINCT;
      };
    }

    public boolean seesNulls() {
      return this == DISTINCT || this == NOT_DISTINCT;
    }

    @Override
    public String toString() {
      return sql;
    }
  }

  public static Comparison equal(Expr left, Expr right) {
    return new Comparison(Operator.EQUAL, left, right);
  }

  public static Comparison notDistinct(Expr left, Expr right) {
    return new Comparison(Operator.NOT_DISTINCT, left, right);
  }

  public Comparison flipped() {
    return new Comparison(operator.flipped(), right, left);
  }

  @Override
  public SqlType type() {
    return ScalarType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(left, right);
  }

  @Override
  public Expr mapChildren(UnaryOperator<Expr> mapper) {
    return new Comparison(operator, mapper.apply(left), mapper.apply(right));
  }

  @Override
  public String toString() {
    return left + " " + operator + " " + right;
  }
}
