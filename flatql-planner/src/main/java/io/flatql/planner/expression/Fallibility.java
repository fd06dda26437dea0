package io.flatql.planner.expression;

import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;

/**
 * Says whether an expression may be computed for rows that the statement would have dropped first.
 */
public final class Fallibility {
  private Fallibility() {}

  /**
   * Whether no value can make the expression fail, but for an overflow of arithmetic. Parsing a
   * text can, and so can a function of a text or a number, of which nothing more is known.
   */
  public static boolean cannotFail(Expr expr) {
    return !Exprs.contains(expr, part -> !(part instanceof Literal) && mayFail(part));
  }

  /** Whether the cast takes a number to a type that holds every such number. */
  public static boolean isWidening(Cast cast) {
    SqlType from = cast.operand().type();
    return from.isNumeric()
        && (cast.type() == ScalarType.DOUBLE
            || (!cast.type().isFloating()
                && !from.isFloating()
                && cast.type().isNumeric()
                && digits(cast.type()) >= digits(from)
                && scale(cast.type()) >= scale(from)));
  }

  private static boolean mayFail(Expr part) {
    if (part instanceof Cast cast) {
      SqlType from = cast.operand().type();
      return cast.onFailure() == Cast.OnFailure.ERROR
          && !isWidening(cast)
          && cast.type() != ScalarType.VARCHAR
          && from != ScalarType.BOOLEAN
          && !isTemporal(from);
    }
    return part instanceof Call call
        && switch (call.handle().builtIn()) {
          case PLUS,
              MINUS,
              TIMES,
              DIVIDE,
              INTEGER_DIVIDE,
              MODULO,
              ABS,
              STARTS_WITH,
              ENDS_WITH,
              CONTAINS,
              LENGTH,
              LIST_CONTAINS ->
              false;
          case LIKE, ILIKE, CIDR_MATCH ->
              !call.arguments().stream().skip(1).allMatch(Literal.class::isInstance);
          default ->
              !call.arguments().stream()
                  .allMatch(argument -> argument instanceof Literal || isTemporal(argument.type()));
        };
  }

  private static boolean isTemporal(SqlType type) {
    return type.isTimestamp() || type == ScalarType.DATE;
  }

  /** The digits before the point. */
  private static int digits(SqlType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.precision() - decimal.scale();
    }
    return switch ((ScalarType) type) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INTEGER -> 10;
      default -> 19;
    };
  }

  private static int scale(SqlType type) {
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }
}
