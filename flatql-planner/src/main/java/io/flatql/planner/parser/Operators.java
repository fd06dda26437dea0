package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Placeholder.Fixity;
import io.flatql.planner.parser.Placeholder.NodeMaker;
import io.flatql.planner.parser.Placeholder.Operator;
import io.flatql.planner.parser.Placeholder.Rank;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Between;
import io.flatql.planner.syntax.SqlExpression.BooleanLiteral;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Comparison;
import io.flatql.planner.syntax.SqlExpression.ComparisonOperator;
import io.flatql.planner.syntax.SqlExpression.IsNull;
import io.flatql.planner.syntax.SqlExpression.Like;
import io.flatql.planner.syntax.SqlExpression.Not;
import io.flatql.planner.syntax.SqlExpression.NumberLiteral;
import io.flatql.planner.syntax.SqlExpression.PatternKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of operators: how each is spelled, how tightly it binds, and the node it makes. */
final class Operators {
  private record Entry(List<String> words, Fixity fixity, Rank rank, NodeMaker maker) {}

  /** By first word. No spelling is the start of another. */
  private static final Map<String, List<Entry>> TABLE = new HashMap<>();

  private static final Map<String, ComparisonOperator> COMPARISONS =
      Map.of(
          "=", ComparisonOperator.EQUAL,
          "==", ComparisonOperator.EQUAL,
          "<>", ComparisonOperator.NOT_EQUAL,
          "!=", ComparisonOperator.NOT_EQUAL,
          "<", ComparisonOperator.LESS,
          "<=", ComparisonOperator.LESS_OR_EQUAL,
          ">", ComparisonOperator.GREATER,
          ">=", ComparisonOperator.GREATER_OR_EQUAL);

  static {
    symbols(Rank.POWER, "^");
    infix("**", Rank.POWER, call("^"));
    symbols(Rank.MULTIPLICATION, "*", "/", "//", "%");
    symbols(Rank.ADDITION, "+", "-");
    symbols(Rank.OTHER, "||", "&", "|", "<<", ">>");
    infix("AT TIME ZONE", Rank.TIME_ZONE, swapped("timezone"));
    infix("->", Rank.OTHER, call("json_extract"));
    infix("->>", Rank.OTHER, call("json_extract_string"));
    infix("&&", Rank.OTHER, call("list_has_any"));
    infix("@>", Rank.OTHER, call("list_has_all"));
    infix("<@", Rank.OTHER, swapped("list_has_all"));
    infix("^@", Rank.OTHER, call("starts_with"));
    negatable("~", "!~", Fixity.INFIX, Rank.OTHER, call("regexp_full_match"));
    negatable("~~", "!~~", Fixity.INFIX, Rank.OTHER, like(PatternKind.LIKE));
    negatable("~~*", "!~~*", Fixity.INFIX, Rank.OTHER, like(PatternKind.ILIKE));

    membership("LIKE", Fixity.TERNARY, like(PatternKind.LIKE));
    membership("ILIKE", Fixity.TERNARY, like(PatternKind.ILIKE));
    membership("SIMILAR TO", Fixity.TERNARY, like(PatternKind.SIMILAR_TO));
    membership("RLIKE", Fixity.INFIX, call("regexp_full_match"));
    membership("BETWEEN", Fixity.TERNARY, Operators::between);
    membership("IN", Fixity.INFIX, ListSubqueries::in);
    negatable("GLOBAL IN", "GLOBAL NOT IN", Fixity.INFIX, Rank.MEMBERSHIP, ListSubqueries::in);

    NodeMaker isNull = (operands, span) -> new IsNull(operands.get(0), span);
    negatable("ISNULL", "NOTNULL", Fixity.POSTFIX, Rank.IS, isNull);
    add("NOT NULL", Fixity.POSTFIX, Rank.IS, not(isNull));
    is("NULL", isNull);
    is("UNKNOWN", isNull);
    is("TRUE", truth(true));
    is("FALSE", truth(false));
    infix("IS DISTINCT FROM", Rank.IS, comparison(ComparisonOperator.DISTINCT));
    infix("IS NOT DISTINCT FROM", Rank.IS, comparison(ComparisonOperator.NOT_DISTINCT));
  }

  private Operators() {}

  /** Whether some operator starts with this word. */
  static boolean startsWith(String key) {
    return TABLE.containsKey(key);
  }

  /** Reads the prefix operator at the cursor, if there is one. */
  static @Nullable Operator beforeOperand(LexemeCursor cursor) {
    return switch (cursor.peek(0).key()) {
      case "NOT" -> prefix(cursor, Rank.NOT, (operands, span) -> new Not(operands.get(0), span));
      case "~" -> prefix(cursor, Rank.ADDITION, call("~"));
      case "+" -> prefix(cursor, Rank.SIGN, (operands, span) -> signed("+", operands, span));
      case "-" -> prefix(cursor, Rank.SIGN, (operands, span) -> signed("-", operands, span));
      default -> null;
    };
  }

  /** Reads the infix or postfix operator at the cursor, if there is one. */
  static @Nullable Operator afterOperand(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    ComparisonOperator comparison = COMPARISONS.get(first.key());
    if (comparison != null) {
      cursor.next();
      return comparisonOrQuantified(comparison, cursor, first.span());
    }
    for (Entry entry : TABLE.getOrDefault(first.key(), List.of())) {
      if (cursor.take(entry.words().toArray(String[]::new))) {
        if (entry.rank() == Rank.MEMBERSHIP && atQuantifier(cursor)) {
          throw SyntaxErrors.unsupported(
              first.key() + " with ANY or ALL", "combine conditions with OR or AND", first.span());
        }
        // The list of an IN takes no suffix: in a IN (1)::INT the cast applies to the whole.
        boolean list = cursor.follows("IN") && cursor.at("(");
        Rank right = list ? Rank.OPERAND : tighter(entry.rank());
        return new Operator(
            entry.fixity(), entry.rank(), right, entry.maker(), cursor.since(first));
      }
    }
    NodeMaker suffix = Suffixes.read(cursor);
    return suffix == null
        ? null
        : new Operator(Fixity.POSTFIX, Rank.SUFFIX, Rank.OPERAND, suffix, cursor.since(first));
  }

  private static Operator comparisonOrQuantified(
      ComparisonOperator operator, LexemeCursor cursor, Span span) {
    if (!atQuantifier(cursor)) {
      return new Operator(
          Fixity.INFIX, Rank.COMPARISON, Rank.MEMBERSHIP, comparison(operator), span);
    }
    boolean all = cursor.next().is("ALL");
    NodeMaker maker =
        (operands, place) -> ListSubqueries.quantified(operator, all, operands, place);
    return new Operator(Fixity.INFIX, Rank.COMPARISON, Rank.OPERAND, maker, span);
  }

  private static boolean atQuantifier(LexemeCursor cursor) {
    return cursor.at("ANY", "(") || cursor.at("SOME", "(") || cursor.at("ALL", "(");
  }

  static NodeMaker call(String name) {
    return (operands, span) -> Call.of(name, operands, span);
  }

  static List<SqlExpression> prepend(SqlExpression first, List<SqlExpression> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }

  private static NodeMaker swapped(String name) {
    return (operands, span) -> Call.of(name, List.of(operands.get(1), operands.get(0)), span);
  }

  private static NodeMaker not(NodeMaker positive) {
    return (operands, span) -> new Not(positive.make(operands, span), span);
  }

  private static NodeMaker comparison(ComparisonOperator operator) {
    return (operands, span) -> new Comparison(operator, operands.get(0), operands.get(1), span);
  }

  private static NodeMaker like(PatternKind kind) {
    return (operands, span) ->
        new Like(
            kind,
            operands.get(0),
            operands.get(1),
            operands.size() > 2 ? operands.get(2) : null,
            span);
  }

  private static NodeMaker truth(boolean value) {
    return (operands, span) ->
        new Comparison(
            ComparisonOperator.NOT_DISTINCT,
            TypeNames.cast(operands.get(0), "BOOLEAN"),
            new BooleanLiteral(value, span),
            span);
  }

  private static SqlExpression between(List<SqlExpression> operands, Span span) {
    if (operands.size() < 3) {
      throw SyntaxErrors.syntax("Put each bound of this BETWEEN in parentheses", span);
    }
    return new Between(operands.get(0), operands.get(1), operands.get(2), span);
  }

  /** A sign joins its number, since the least BIGINT has no positive counterpart. */
  private static SqlExpression signed(String sign, List<SqlExpression> operands, Span span) {
    if (!(operands.get(0) instanceof NumberLiteral number)) {
      return Call.of(sign, operands, span);
    }
    String text = number.text();
    String negated = text.startsWith("-") ? text.substring(1) : "-" + text;
    return new NumberLiteral(sign.equals("-") ? negated : text, span);
  }

  private static Operator prefix(LexemeCursor cursor, Rank operandRank, NodeMaker maker) {
    return new Operator(Fixity.PREFIX, Rank.OPERAND, operandRank, maker, cursor.next().span());
  }

  private static Rank tighter(Rank rank) {
    return Rank.values()[rank.ordinal() + 1];
  }

  private static void symbols(Rank rank, String... symbols) {
    for (String symbol : symbols) {
      infix(symbol, rank, call(symbol));
    }
  }

  private static void infix(String spelling, Rank rank, NodeMaker maker) {
    add(spelling, Fixity.INFIX, rank, maker);
  }

  private static void membership(String spelling, Fixity fixity, NodeMaker maker) {
    negatable(spelling, "NOT " + spelling, fixity, Rank.MEMBERSHIP, maker);
  }

  private static void is(String spelling, NodeMaker maker) {
    negatable("IS " + spelling, "IS NOT " + spelling, Fixity.POSTFIX, Rank.IS, maker);
  }

  private static void negatable(
      String positive, String negative, Fixity fixity, Rank rank, NodeMaker maker) {
    add(positive, fixity, rank, maker);
    add(negative, fixity, rank, not(maker));
  }

  private static void add(String spelling, Fixity fixity, Rank rank, NodeMaker maker) {
    List<String> words = List.of(spelling.split(" ", -1));
    TABLE
        .computeIfAbsent(words.get(0), first -> new ArrayList<>())
        .add(new Entry(words, fixity, rank, maker));
  }
}
