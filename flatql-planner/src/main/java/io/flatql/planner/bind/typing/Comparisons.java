package io.flatql.planner.bind.typing;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds comparisons. Beyond the implicit casts, a list compared with a scalar asks whether some
 * element passes, and an integer compared with a document id is cast to text.
 */
public final class Comparisons {
  private final BindContext binding;

  public Comparisons(BindContext binding) {
    this.binding = binding;
  }

  public static Comparison.Operator operator(SqlExpression.ComparisonOperator written) {
    return Comparison.Operator.valueOf(written.name());
  }

  /** The members of a row that is written out, as in {@code (a, b)}. */
  public static Optional<List<Expr>> rowMembers(Expr value) {
    return value instanceof Call call && call.is(BuiltIn.ROW)
        ? Optional.of(call.arguments())
        : Optional.empty();
  }

  public Expr equal(Expr left, Expr right) {
    return compare(Comparison.Operator.EQUAL, left, right);
  }

  public Expr compare(Comparison.Operator operator, Expr left, Expr right) {
    boolean equality = isEquality(operator);
    List<Expr> leftRow = rowMembers(left).orElse(List.of());
    List<Expr> rightRow = rowMembers(right).orElse(List.of());
    if (equality && !leftRow.isEmpty() && leftRow.size() == rightRow.size()) {
      return compareRows(operator, leftRow, rightRow);
    }
    boolean leftElements = comparesElements(left, right);
    if (!operator.seesNulls() && (leftElements || comparesElements(right, left))) {
      if (operator == Comparison.Operator.NOT_EQUAL) {
        return new Not(equal(left, right));
      }
      return leftElements
          ? anyElement(left, element -> compare(operator, element, right))
          : anyElement(right, element -> compare(operator, left, element));
    }
    List<Expr> operands = aligned(List.of(left, right), equality);
    return new Comparison(operator, operands.get(0), operands.get(1));
  }

  public Expr between(Expr operand, Expr low, Expr high) {
    if (comparesElements(operand, low) || comparesElements(operand, high)) {
      return anyElement(operand, element -> between(element, low, high));
    }
    List<Expr> operands = List.of(operand, low, high);
    if (!comparesElements(low, operand) && !comparesElements(high, operand)) {
      operands = aligned(operands, false);
    }
    Expr value = binding.limits.repeated(operands.get(0));
    return new And(
        List.of(
            compare(Comparison.Operator.GREATER_OR_EQUAL, value, operands.get(1)),
            compare(Comparison.Operator.LESS_OR_EQUAL, value, operands.get(2))));
  }

  public Expr in(Expr operand, List<Expr> candidates) {
    if (candidates.isEmpty()) {
      return Literal.FALSE;
    }
    if (candidates.stream().anyMatch(candidate -> comparesElements(operand, candidate))) {
      return anyElement(operand, element -> in(element, candidates));
    }
    if (rowMembers(operand).isPresent()
        || candidates.stream().anyMatch(candidate -> comparesElements(candidate, operand))) {
      return Exprs.or(
          Items.map(candidates, candidate -> equal(binding.limits.repeated(operand), candidate)));
    }
    List<Expr> all = aligned(Items.concat(List.of(operand), candidates), true);
    return new InList(all.get(0), List.copyOf(all.subList(1, all.size())));
  }

  public Expr like(
      SqlExpression.PatternKind kind, Expr operand, Expr pattern, @Nullable Expr escape) {
    if (operand.type() instanceof ListType) {
      return anyElement(operand, element -> like(kind, element, pattern, escape));
    }
    BuiltIn function =
        switch (kind) {
          case LIKE -> BuiltIn.LIKE;
          case ILIKE -> BuiltIn.ILIKE;
          case SIMILAR_TO -> BuiltIn.REGEXP_FULL_MATCH;
        };
    if (escape == null) {
      return binding.call(function, operand, pattern);
    }
    if (kind == SqlExpression.PatternKind.SIMILAR_TO) {
      throw BindErrors.unsupported("ESCAPE after SIMILAR TO", Span.NONE);
    }
    return binding.call(function, operand, pattern, escape);
  }

  /**
   * {@code cidr_match}, which holds for a list of addresses or of blocks if it does for an element.
   */
  public Expr inBlocks(List<Expr> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      int position = i;
      if (arguments.get(i).type() instanceof ListType) {
        return anyElement(
            arguments.get(i),
            element -> {
              List<Expr> withElement = new ArrayList<>(arguments);
              withElement.set(position, element);
              return inBlocks(withElement);
            });
      }
    }
    return binding.functions.scalar(BuiltIn.CIDR_MATCH, arguments);
  }

  /** Members of rows compare NULLs as values. Taken apart, the equality can key a join. */
  private Expr compareRows(Comparison.Operator operator, List<Expr> left, List<Expr> right) {
    Expr same =
        Exprs.and(
            IntStream.range(0, left.size())
                .mapToObj(i -> compare(Comparison.Operator.NOT_DISTINCT, left.get(i), right.get(i)))
                .toList());
    return operator == Comparison.Operator.EQUAL || operator == Comparison.Operator.NOT_DISTINCT
        ? same
        : new Not(same);
  }

  private List<Expr> aligned(List<Expr> operands, boolean equality) {
    boolean hasId = equality && operands.stream().anyMatch(binding.lineage::isDocumentId);
    return Coercions.forComparison(
        hasId ? Items.map(operands, Comparisons::integerAsText) : binding.adapt(operands),
        equality);
  }

  private static Expr integerAsText(Expr value) {
    boolean isInteger =
        value.type().isInteger()
            || (value.type() instanceof DecimalType decimal && decimal.scale() == 0);
    return isInteger ? Coercions.explicitCast(value, ScalarType.VARCHAR, false) : value;
  }

  private static boolean isEquality(Comparison.Operator operator) {
    return operator == Comparison.Operator.EQUAL
        || operator == Comparison.Operator.NOT_EQUAL
        || operator.seesNulls();
  }

  private static boolean comparesElements(Expr list, Expr other) {
    if (!(list.type() instanceof ListType type)
        || other.type() instanceof ListType
        || other.type() == ScalarType.NULL) {
      return false;
    }
    boolean spellsList =
        type.element() != ScalarType.VARCHAR
            && other instanceof Literal literal
            && literal.value() instanceof String text
            && text.stripLeading().startsWith("[");
    return !spellsList;
  }

  private Expr anyElement(Expr list, UnaryOperator<Expr> test) {
    Symbol element = binding.elementOf(list);
    return new AnyElement(list, element, test.apply(element));
  }
}
