package io.flatql.planner.esql;

import io.flatql.planner.collect.Items;
import java.util.List;

/**
 * An expression of ES|QL. Parts may be shared, so a tree can be far larger than its objects: do not
 * hash or compare one.
 */
public sealed interface EsqlExpr {
  /** A field, or a column that an earlier command made. */
  record Name(String name) implements EsqlExpr {}

  /** An Integer, a Long, a Double, a Boolean or a String, which travels beside the query. */
  record Parameter(Object value) implements EsqlExpr {}

  /** A constant of the language, such as {@code 1 month}. It never holds a user's value. */
  record Token(String text) implements EsqlExpr {}

  record Invocation(String function, List<EsqlExpr> arguments) implements EsqlExpr {}

  /** An operator between each two of its operands. */
  record Infix(String operator, List<EsqlExpr> operands) implements EsqlExpr {}

  record Negation(EsqlExpr operand) implements EsqlExpr {}

  record NullTest(EsqlExpr operand) implements EsqlExpr {}

  record Membership(EsqlExpr operand, List<EsqlExpr> candidates) implements EsqlExpr {}

  /** LIKE, whose pattern ES|QL does not take as a parameter. */
  record WildcardMatch(EsqlExpr operand, String pattern) implements EsqlExpr {}

  static EsqlExpr call(String function, EsqlExpr... arguments) {
    return new Invocation(function, List.of(arguments));
  }

  static EsqlExpr nothing() {
    return new Token("null");
  }

  static EsqlExpr constant(int value) {
    return new Parameter(value);
  }

  /** ES|QL would take a small number for an integer. */
  static EsqlExpr constant(long value) {
    return call("TO_LONG", new Parameter(value));
  }

  static EsqlExpr constant(double value) {
    return new Parameter(value);
  }

  static EsqlExpr constant(boolean value) {
    return new Parameter(value);
  }

  static EsqlExpr constant(String value) {
    return new Parameter(value);
  }

  /** The terms joined by AND or OR. There is at least one. */
  static EsqlExpr junction(String operator, List<EsqlExpr> terms) {
    return terms.size() == 1 ? terms.get(0) : new Infix(operator, terms);
  }

  default List<EsqlExpr> children() {
    if (this instanceof Invocation call) {
      return call.arguments();
    } else if (this instanceof Infix infix) {
      return infix.operands();
    } else if (this instanceof Negation negation) {
      return List.of(negation.operand());
    } else if (this instanceof NullTest test) {
      return List.of(test.operand());
    } else if (this instanceof Membership test) {
      return Items.concat(List.of(test.operand()), test.candidates());
    }
    return this instanceof WildcardMatch match ? List.of(match.operand()) : List.of();
  }

  /** This value as the only argument of a function. */
  default EsqlExpr then(String function) {
    boolean isConvertedAlready =
        function.startsWith("TO_")
            && this instanceof Invocation call
            && call.function().equals(function);
    return isConvertedAlready ? this : call(function, this);
  }

  default EsqlExpr infix(String operator, EsqlExpr right) {
    return new Infix(operator, List.of(this, right));
  }

  default EsqlExpr plus(EsqlExpr right) {
    return infix("+", right);
  }

  default EsqlExpr minus(EsqlExpr right) {
    return infix("-", right);
  }

  default EsqlExpr times(EsqlExpr right) {
    return infix("*", right);
  }

  default EsqlExpr dividedBy(EsqlExpr right) {
    return infix("/", right);
  }

  default EsqlExpr modulo(EsqlExpr right) {
    return infix("%", right);
  }

  /** A comparison, shielded from the optimiser. */
  default EsqlExpr compare(String operator, EsqlExpr right) {
    return infix(operator, right).shielded();
  }

  /**
   * This condition in a conversion, which costs nothing and hides it from ES|QL's optimiser. That
   * would make {@code a == 1 OR a != 1} true where {@code a} is NULL, and would turn comparisons
   * into queries, which round their bounds and tell 0.0 from -0.0.
   */
  default EsqlExpr shielded() {
    return then("TO_BOOLEAN");
  }

  default EsqlExpr isNull() {
    return new NullTest(this).shielded();
  }

  default EsqlExpr orElse(EsqlExpr replacement) {
    return call("COALESCE", this, replacement);
  }

  /** This value where the condition is true, and otherwise NULL. */
  default EsqlExpr onlyIf(EsqlExpr condition) {
    return call("CASE", condition, this, nothing());
  }
}
