package io.flatql.es.pushdown;

import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.MonotoneChain;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Sees through the casts and functions that stand between a test and its column. */
final class Operands {
  private Operands() {}

  /** The expression without the outer casts that leave its comparison with a constant the same. */
  static Expr withoutWidening(Expr expr) {
    return expr instanceof Cast cast
            && cast.onFailure() != Cast.OnFailure.NULL
            && widens(elementType(cast.operand().type()), elementType(cast.type()))
        ? withoutWidening(cast.operand())
        : expr;
  }

  /**
   * The column of an expression that is NULL just when the column is, and that is either a monotone
   * chain over it or its text.
   */
  static @Nullable Symbol column(Expr expr) {
    Expr core = withoutWidening(isPrinted(expr) ? expr.children().get(0) : expr);
    return core instanceof Symbol column
        ? column
        : MonotoneChain.of(core).map(MonotoneChain::column).orElse(null);
  }

  /** Whether the expression is a column of integers or addresses cast to text. */
  static boolean isPrinted(Expr expr) {
    return expr instanceof Cast cast
        && elementType(cast.type()) == ScalarType.VARCHAR
        && cast.operand() instanceof Symbol column
        && (elementType(column.type()).isInteger() || elementType(column.type()) == ScalarType.IP);
  }

  static SqlType elementType(SqlType type) {
    return type instanceof ListType list ? list.element() : type;
  }

  /** Why the cluster cannot test the expression. */
  static String obstacle(Expr expr) {
    if (expr instanceof Call call) {
      boolean isOperator = !Character.isLetter(call.handle().name().charAt(0));
      return "the cluster cannot compute " + call.handle().name() + (isOperator ? "" : "()");
    }
    if (expr instanceof Cast cast
        && cast.operand() instanceof Symbol
        && cast.operand().type() == ScalarType.VARCHAR
        && cast.type().isNumeric()) {
      return cast.operand()
          + " is a string, and many strings spell one number; cast the number to VARCHAR instead";
    }
    if (expr instanceof Comparison || expr instanceof InList || expr instanceof IsNull) {
      for (Expr child : expr.children()) {
        if (!(child instanceof Literal) && column(child) == null) {
          return obstacle(child);
        }
      }
      return "the cluster compares a field only with constants";
    }
    return "the cluster cannot compute " + expr;
  }

  private static boolean widens(SqlType from, SqlType to) {
    if (from.isInteger()) {
      return to.isInteger() || to instanceof DecimalType || to == ScalarType.DOUBLE;
    }
    if (from instanceof DecimalType decimal) {
      return to instanceof DecimalType wider && wider.scale() >= decimal.scale();
    }
    if (from == ScalarType.TIMESTAMP_NS || from == ScalarType.DOUBLE) {
      return false;
    }
    return from == ScalarType.FLOAT ? to == ScalarType.DOUBLE : isTime(from) && to.isTimestamp();
  }

  private static boolean isTime(SqlType type) {
    return type.isTimestamp() || type == ScalarType.DATE;
  }
}
