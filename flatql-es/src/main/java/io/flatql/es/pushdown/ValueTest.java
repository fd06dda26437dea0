package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.expression.text.Regex;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A test of one value against constants, which is never NULL unless the value is. */
sealed interface ValueTest {
  /** What is tested. */
  Expr operand();

  /** Equality with any of the values, none of which is null. */
  record OneOf(Expr operand, List<Object> values) implements ValueTest {}

  /** Equality with keys that are not known yet, because the statement is only explained. */
  record UnknownKeys(Expr operand, String origin) implements ValueTest {
    JsonNode placeholder() {
      return Dsl.array(List.of(TextNode.valueOf("<the join keys found in " + origin + ">")));
    }
  }

  /** An end of a range. */
  record Bound(Object value, boolean isIncluded) {}

  /** A range with at least one end. */
  record Between(Expr operand, @Nullable Bound lower, @Nullable Bound upper) implements ValueTest {
    boolean reachesLower(Object value) {
      return meets(value, lower, 1);
    }

    boolean keepsUnderUpper(Object value) {
      return meets(value, upper, -1);
    }

    private static boolean meets(Object value, @Nullable Bound bound, int side) {
      return bound == null
          || side * ValueScale.compare(value, bound.value()) > (bound.isIncluded() ? -1 : 0);
    }
  }

  /** A pattern of LIKE or ILIKE. */
  record Like(Expr operand, TextPattern pattern, boolean ignoresCase) implements ValueTest {}

  /**
   * A match of any of the regular expressions.
   *
   * @param isExact false if they also match texts that fail the condition
   */
  record Matches(Expr operand, List<RegexTree> options, boolean isExact) implements ValueTest {}

  /** Membership of any of the blocks of IP addresses. */
  record InBlocks(Expr operand, List<Object> blocks) implements ValueTest {}

  /** The test as regular expressions, if it is a pattern. */
  default @Nullable Matches asMatches() {
    if (this instanceof Like like) {
      RegexTree tree =
          like.ignoresCase()
              ? like.pattern().inLowerCase().asRegex(LetterCase.LOWER)
              : like.pattern().asRegex(LetterCase.KEPT);
      return new Matches(like.operand(), List.of(tree), true);
    }
    return this instanceof Matches matches ? matches : null;
  }

  /** The test that a condition makes, if it is one. */
  static @Nullable ValueTest of(Expr condition) {
    ValueTest test = asWritten(condition);
    return test == null ? null : test.ofWholeText();
  }

  /** A test of a text's start or end, or of its changed case, as a test of the text itself. */
  default ValueTest ofWholeText() {
    if (!(this instanceof OneOf oneOf
        && operand() instanceof Call call
        && oneOf.values().size() <= IndexLimits.MOST_CLAUSES)) {
      return beforeCaseChange();
    }
    List<Expr> arguments = call.arguments();
    boolean isStart =
        call.is(BuiltIn.LEFT)
            || (call.is(BuiltIn.SUBSTRING)
                && arguments.size() == 3
                && arguments.get(1).equals(Literal.of(1)));
    if (!((isStart || call.is(BuiltIn.RIGHT))
        && arguments.get(arguments.size() - 1) instanceof Literal count
        && count.value() instanceof Long length
        && length > 0)) {
      return beforeCaseChange();
    }
    List<TextPattern> patterns = new ArrayList<>();
    for (Object value : oneOf.values()) {
      long shortfall = length - ((String) value).codePoints().count();
      if (shortfall >= 0) {
        patterns.add(
            TextPattern.around(
                shortfall == 0 && !isStart, (String) value, shortfall == 0 && isStart));
      }
    }
    return patterns.size() == 1 && !patterns.get(0).isLiteral()
        ? new Like(arguments.get(0), patterns.get(0), false).ofWholeText()
        : new Matches(
            arguments.get(0),
            Items.map(patterns, pattern -> pattern.asRegex(LetterCase.KEPT)),
            true);
  }

  /** A test of {@code lower(x)} or {@code upper(x)}, as one of x that lists each letter's cases. */
  private ValueTest beforeCaseChange() {
    LetterCase applied = caseChangedBy(operand());
    if (applied == LetterCase.KEPT) {
      return this;
    }
    Expr text = operand().children().get(0);
    if (this instanceof OneOf oneOf && oneOf.values().size() <= IndexLimits.MOST_CLAUSES) {
      return new Matches(
          text,
          Items.map(
              oneOf.values(),
              value -> TextPattern.around(false, (String) value, false).asRegex(applied)),
          true);
    }
    if (this instanceof Like like && !like.ignoresCase()) {
      return new Matches(text, List.of(like.pattern().asRegex(applied)), true);
    }
    return this instanceof Like like && applied == LetterCase.LOWER
        ? new Like(text, like.pattern(), true)
        : this;
  }

  private static LetterCase caseChangedBy(Expr operand) {
    if (operand instanceof Call call && (call.is(BuiltIn.LOWER) || call.is(BuiltIn.UPPER))) {
      return call.is(BuiltIn.LOWER) ? LetterCase.LOWER : LetterCase.UPPER;
    }
    return LetterCase.KEPT;
  }

  private static @Nullable ValueTest asWritten(Expr condition) {
    if (condition instanceof Symbol) {
      return new OneOf(condition, List.of(true));
    }
    if (condition instanceof Comparison comparison) {
      return compared(comparison.left() instanceof Literal ? comparison.flipped() : comparison);
    }
    if (condition instanceof InList in) {
      List<Object> values = constants(in.candidates());
      return values == null ? null : new OneOf(in.operand(), values);
    }
    if (condition instanceof And and && and.terms().size() == 2) {
      return joined(of(and.terms().get(0)), of(and.terms().get(1)));
    }
    return condition instanceof Call call && call.arguments().size() > 1 ? called(call) : null;
  }

  private static @Nullable ValueTest compared(Comparison comparison) {
    Object value = comparison.right() instanceof Literal literal ? literal.value() : null;
    if (value == null) {
      return null;
    }
    Expr operand = comparison.left();
    return switch (comparison.operator()) {
      case EQUAL -> new OneOf(operand, List.of(value));
      case LESS -> new Between(operand, null, new Bound(value, false));
      case LESS_OR_EQUAL -> new Between(operand, null, new Bound(value, true));
      case GREATER -> new Between(operand, new Bound(value, false), null);
      case GREATER_OR_EQUAL -> new Between(operand, new Bound(value, true), null);
      default -> null;
    };
  }

  /** The range between a lower and an upper bound, in either order. */
  private static @Nullable ValueTest joined(@Nullable ValueTest first, @Nullable ValueTest second) {
    if (first instanceof Between one
        && second instanceof Between other
        && one.operand().equals(other.operand())) {
      if (one.upper() == null && other.lower() == null) {
        return new Between(one.operand(), one.lower(), other.upper());
      }
      if (one.lower() == null && other.upper() == null) {
        return new Between(one.operand(), other.lower(), one.upper());
      }
    }
    return null;
  }

  private static @Nullable ValueTest called(Call call) {
    Expr operand = call.arguments().get(0);
    List<Object> rest = constants(call.arguments().subList(1, call.arguments().size()));
    if (rest == null || !operand.type().isTextual()) {
      return null;
    }
    String text = rest.get(0).toString();
    if (call.is(BuiltIn.REGEXP_MATCHES) || call.is(BuiltIn.REGEXP_FULL_MATCH)) {
      return regex(
          operand,
          text,
          rest.size() > 1 ? rest.get(1).toString() : "",
          call.is(BuiltIn.REGEXP_FULL_MATCH));
    }
    TextPattern pattern =
        switch (call.handle().builtIn()) {
          case LIKE, ILIKE -> TextPattern.like(text, rest.size() > 1 ? rest.get(1).toString() : "");
          case STARTS_WITH -> TextPattern.around(false, text, true);
          case ENDS_WITH -> TextPattern.around(true, text, false);
          case CONTAINS -> TextPattern.around(true, text, true);
          default -> null;
        };
    if (pattern == null) {
      return call.is(BuiltIn.CIDR_MATCH) ? new InBlocks(operand, rest) : null;
    }
    boolean ignoresCase = call.is(BuiltIn.ILIKE);
    return pattern.isLiteral() && !ignoresCase
        ? new OneOf(operand, List.of(pattern.prefix()))
        : new Like(operand, pattern, ignoresCase);
  }

  /** Null for a faulty expression too, which the engine reports. */
  private static @Nullable ValueTest regex(
      Expr operand, String source, String options, boolean isWhole) {
    try {
      var unused = new Regex(source, options);
    } catch (QueryException faulty) {
      return null;
    }
    LetterCase applied = caseChangedBy(operand);
    return RegexReader.read(
        applied == LetterCase.KEPT ? operand : operand.children().get(0),
        applied,
        source,
        options,
        isWhole);
  }

  /** The values of the expressions, if all are constants and none is NULL. */
  private static @Nullable List<Object> constants(List<Expr> exprs) {
    List<Object> values = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      Object value = expr instanceof Literal literal ? literal.value() : null;
      if (value == null) {
        return null;
      }
      values.add(value);
    }
    return values;
  }
}
