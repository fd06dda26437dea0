package io.flatql.planner.coercion;

import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Inserts the casts that give operands one type, by DuckDB's rules. A text literal has no type of
 * its own until it meets one, and an INTEGER literal takes any integer type that holds it.
 */
public final class Coercions {

  private static final Pattern JSON_START =
      Pattern.compile("\\s*([\\[{\"]|(-?\\d[\\d.eE+-]*|true|false|null)\\s*$)");

  private Coercions() {}

  /** The type that both convert to implicitly. */
  public static Optional<SqlType> commonType(SqlType left, SqlType right) {
    return Optional.ofNullable(CommonTypes.IMPLICIT.of(left, right));
  }

  /** The type that all the operands convert to implicitly: NULL if there are none. */
  public static Optional<SqlType> commonType(List<Expr> operands) {
    return Optional.ofNullable(meet(operands, CommonTypes.IMPLICIT));
  }

  /** The type of a column of a set operation, where anything can meet text as text. */
  public static SqlType forSetOperation(SqlType left, SqlType right) {
    SqlType type = CommonTypes.SET_OPERATION.of(left, right);
    if (type == null) {
      throw mismatch("combine", List.of(left, right));
    }
    return type;
  }

  /** The branches of a CASE, or the like, in one type. */
  public static List<Expr> unify(List<Expr> operands) {
    SqlType type =
        commonType(operands)
            .orElseThrow(() -> mismatch("combine", Items.map(operands, Expr::type)));
    return Items.map(operands, operand -> cast(operand, type));
  }

  /**
   * The operands of a comparison, BETWEEN or IN, in one type. Where the answer is the same, it is
   * the literals that are converted, so that a source still sees a bare column.
   */
  public static List<Expr> forComparison(List<Expr> operands, boolean equality) {
    SqlType common = meet(operands, equality ? CommonTypes.EQUALITY : CommonTypes.ORDERING);
    if (common == null) {
      throw mismatch("compare", Items.map(operands, Expr::type));
    }
    SqlType type = narrowed(operands, common);
    return Items.map(operands, operand -> castToCompare(operand, type));
  }

  /** A conversion that the statement implies. */
  public static Expr cast(Expr operand, SqlType type) {
    if (operand instanceof Literal literal
        && type.isInteger()
        && literal.value() instanceof Number number
        && literal.type().isInteger()
        && holds(type, number.longValue())) {
      return type == ScalarType.BIGINT
          ? Literal.of(number.longValue())
          : new Literal(number.intValue(), type);
    }
    return explicitCast(operand, type, false);
  }

  /** CAST or TRY_CAST. */
  public static Expr explicitCast(Expr operand, SqlType type, boolean tryCast) {
    if (operand.type().equals(type)) {
      return operand;
    }
    if (operand instanceof Literal literal && literal.isNull()) {
      return Literal.nullOf(type);
    }
    if (!tryCast && type == ScalarType.IP && isUntypedText(operand)) {
      // A text that is no address fails the statement now, even if no row would reach it.
      return new Literal(IpAddress.of(textOf(operand)).toString(), type);
    }
    if (!tryCast && !isCastable(operand.type(), type)) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH, "Cannot cast " + operand.type() + " to " + type);
    }
    return new Cast(operand, type, tryCast ? Cast.OnFailure.NULL : Cast.OnFailure.ERROR);
  }

  /** Whether a function that takes the type accepts the argument without an explicit cast. */
  public static boolean isImplicit(Expr argument, SqlType type) {
    if (isUntypedText(argument) || fits(argument, type)) {
      return true;
    }
    SqlType from = argument.type();
    if (from == ScalarType.BOOLEAN) {
      return type == from;
    }
    return (from.isTimestamp() && type.isTimestamp())
        || type.equals(CommonTypes.IMPLICIT.of(from, type));
  }

  private static boolean isUntypedText(Expr expr) {
    return expr instanceof Literal literal
        && literal.type() == ScalarType.VARCHAR
        && !literal.isNull();
  }

  /** Whether an integer type holds the value. */
  public static boolean holds(SqlType type, long value) {
    if (type == ScalarType.TINYINT) {
      return value == (byte) value;
    }
    if (type == ScalarType.SMALLINT) {
      return value == (short) value;
    }
    return type == ScalarType.BIGINT || (type == ScalarType.INTEGER && value == (int) value);
  }

  /** Whether any value of one type can be cast to the other. */
  public static boolean isCastable(SqlType from, SqlType to) {
    if (from.equals(to)
        || from == ScalarType.NULL
        || from == ScalarType.VARCHAR
        || to == ScalarType.VARCHAR
        || from == ScalarType.JSON
        || to == ScalarType.JSON) {
      return true;
    }
    if (from instanceof ListType source && to instanceof ListType target) {
      return isCastable(source.element(), target.element());
    }
    if (from instanceof StructType source && to instanceof StructType target) {
      return source.isPositional() || target.isPositional()
          ? source.fields().size() == target.fields().size()
          : source.fields().stream().anyMatch(field -> target.indexOf(field.name()) >= 0);
    }
    return (from.isTimestamp() && to == ScalarType.TIME)
        || (isNumberLike(from) && isNumberLike(to))
        || (isPointInTime(from) && isPointInTime(to));
  }

  private static @Nullable SqlType meet(List<Expr> operands, CommonTypes rules) {
    SqlType type = ScalarType.NULL;
    // Literals come second, so that they can adapt to what the other operands are.
    for (boolean literals : new boolean[] {false, true}) {
      for (Expr operand : operands) {
        if (isIntegerLiteral(operand) == literals
            && !isUntypedText(operand)
            && !fits(operand, type)) {
          type = rules.of(type, operand.type());
          if (type == null) {
            return null;
          }
        }
      }
    }
    boolean onlyText =
        type == ScalarType.NULL && operands.stream().anyMatch(Coercions::isUntypedText);
    return onlyText || (rules == CommonTypes.IMPLICIT && hasPlainText(operands, type))
        ? ScalarType.VARCHAR
        : type;
  }

  /** Whether a literal keeps addresses or JSON as text, as in {@code coalesce(address, 'none')}. */
  private static boolean hasPlainText(List<Expr> operands, SqlType type) {
    if (type != ScalarType.IP && type != ScalarType.JSON) {
      return false;
    }
    return operands.stream()
        .filter(Coercions::isUntypedText)
        .map(Coercions::textOf)
        .anyMatch(
            text ->
                type == ScalarType.JSON
                    ? !JSON_START.matcher(text).lookingAt()
                    : IpAddress.parse(text) == null && !IpAddress.isBlock(text));
  }

  private static String textOf(Expr literal) {
    return String.valueOf(((Literal) literal).value());
  }

  /** The type of the operands that read columns, if the others lose nothing in it. */
  private static SqlType narrowed(List<Expr> operands, SqlType common) {
    SqlType variable = null;
    for (Expr operand : operands) {
      if (!Exprs.isConstant(operand)) {
        if (variable != null && !variable.equals(operand.type())) {
          return common;
        }
        variable = operand.type();
      }
    }
    if (variable == null || variable.equals(common)) {
      return common;
    }
    for (Expr operand : operands) {
      if (Exprs.isConstant(operand) && !isExactIn(operand, variable, common)) {
        return common;
      }
    }
    return variable;
  }

  private static boolean isExactIn(Expr constant, SqlType type, SqlType common) {
    Object value = constant instanceof Literal literal ? literal.value() : null;
    if (type.isTimestamp()) {
      return common != ScalarType.TIMESTAMP_NS
          || (value instanceof Instant instant
              && instant.truncatedTo(ChronoUnit.MICROS).equals(instant));
    }
    if (type.isInteger() && !common.isFloating()) {
      if (value instanceof BigDecimal decimal) {
        long whole = decimal.longValue();
        return BigDecimal.valueOf(whole).compareTo(decimal) == 0 && holds(type, whole);
      }
      return value instanceof Number number && holds(type, number.longValue());
    }
    if (type == ScalarType.FLOAT && value instanceof Double real) {
      return Double.compare(real.floatValue(), real) == 0;
    }
    return constant.type() == ScalarType.NULL;
  }

  private static Expr castToCompare(Expr operand, SqlType type) {
    boolean mayOverflow =
        type == ScalarType.TIMESTAMP_NS
            && operand.type() != type
            && (isPointInTime(operand.type()) || operand.type() == ScalarType.VARCHAR);
    return mayOverflow ? new Cast(operand, type, Cast.OnFailure.CLAMP) : cast(operand, type);
  }

  private static boolean isIntegerLiteral(Expr expr) {
    return expr instanceof Literal literal
        && literal.type() == ScalarType.INTEGER
        && !literal.isNull();
  }

  private static boolean fits(Expr expr, SqlType type) {
    return isIntegerLiteral(expr)
        && ((Literal) expr).value() instanceof Number number
        && holds(type, number.longValue());
  }

  private static boolean isNumberLike(SqlType type) {
    return type.isNumeric() || type == ScalarType.BOOLEAN;
  }

  private static boolean isPointInTime(SqlType type) {
    return type.isTimestamp() || type == ScalarType.DATE;
  }

  private static QueryException mismatch(String verb, List<SqlType> types) {
    List<String> names =
        types.stream()
            .filter(type -> type != ScalarType.NULL)
            .map(SqlType::toString)
            .distinct()
            .toList();
    String wayOut =
        types.stream().anyMatch(SqlType::isTimestamp) && types.stream().anyMatch(SqlType::isInteger)
            ? "epoch_ms makes a TIMESTAMP of milliseconds, and to_timestamp of seconds"
            : "CAST one of them";
    return new QueryException(
        ErrorCode.TYPE_MISMATCH,
        "Cannot " + verb + " " + String.join(" and ", names) + "; " + wayOut);
  }
}
