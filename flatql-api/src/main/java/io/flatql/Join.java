package io.flatql;

import io.flatql.internal.split.Recipe.Step;
import io.flatql.internal.values.ParameterValues;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.SqlExpression;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How {@link Relation#join} pairs rows. It is immutable, and can be used in many joins.
 *
 * <pre>{@code
 * offices.as("o").join(employees.as("e"), Join.on("o.id = e.company").aggregate("staff"))
 * }</pre>
 */
public final class Join {
  private final String text;
  private final SqlExpression condition;
  private final Arguments arguments;
  private final JoinType type;
  private final Chain.@Nullable Into into;

  private Join(
      String text,
      SqlExpression condition,
      Arguments arguments,
      JoinType type,
      Chain.@Nullable Into into) {
    if (into != null && into.isList() && !type.canAggregate()) {
      throw new FlatQLException(
          FlatQLException.Code.UNSUPPORTED,
          "aggregate gives each left row all its matches, so it cannot be used with " + type);
    }
    if (into != null && (type == JoinType.RIGHT || type == JoinType.FULL_OUTER)) {
      throw new FlatQLException(
          FlatQLException.Code.UNSUPPORTED,
          "nest gives each left row its match, so it cannot be used with " + type);
    }
    this.text = text;
    this.condition = condition;
    this.arguments = arguments;
    this.type = type;
    this.into = into;
  }

  /**
   * A {@link JoinType#LEFT} join.
   *
   * @param condition any SQL condition over both sides, such as {@code o.id = e.company}
   * @param parameters one value per {@code ?} in it
   */
  public static Join on(String condition, @Nullable Object... parameters) {
    return new Join(
        condition,
        Failures.translate(() -> SqlParser.expression(condition)),
        ParameterValues.positional(parameters),
        JoinType.LEFT,
        null);
  }

  /** This join with another type. */
  public Join type(JoinType newType) {
    return new Join(text, condition, arguments, Objects.requireNonNull(newType), into);
  }

  /**
   * Makes the join give one row per left row. The right side's columns give way to one of this
   * name: a list of the matching rows as structs, in the right side's order, and empty rather than
   * NULL if there are none. RIGHT, FULL_OUTER and ASOF joins are refused.
   */
  public Join aggregate(String name) {
    return new Join(
        text, condition, arguments, type, new Chain.Into(Objects.requireNonNull(name), true));
  }

  /**
   * Makes the join give one row per left row. The right side's columns give way to one of this
   * name: the matching row as a struct, or NULL if there is none. A second match is a failure, and
   * RIGHT and FULL_OUTER joins are refused.
   *
   * <pre>{@code
   * products.join(sellers, Join.on("sellers.id = products.seller_id").nest("seller"))
   * }</pre>
   */
  public Join nest(String name) {
    return new Join(
        text, condition, arguments, type, new Chain.Into(Objects.requireNonNull(name), false));
  }

  /** How the join was written, without the values of parameters. */
  @Override
  public String toString() {
    return type
        + " ON "
        + text
        + (into == null ? "" : (into.isList() ? " INTO " : " NESTED AS ") + into.name());
  }

  Chain of(Chain left, Chain right) {
    return new Chain.Join(left, right, type.kind(), type.isAsOf(), condition, arguments, into);
  }

  /** The call of {@link Relation#join} with this join. */
  Step step() {
    Step step =
        into == null
            ? Step.of("join", text, type.name())
            : Step.of(into.isList() ? "join" : "nest", text, type.name(), into.name());
    return step.with(arguments);
  }
}
