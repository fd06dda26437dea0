package io.flatql.planner.parser;

import io.flatql.planner.parser.Lexeme.Kind;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.BooleanLiteral;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Cast;
import io.flatql.planner.syntax.SqlExpression.Name;
import io.flatql.planner.syntax.SqlExpression.NamedParameter;
import io.flatql.planner.syntax.SqlExpression.NullLiteral;
import io.flatql.planner.syntax.SqlExpression.NumberLiteral;
import io.flatql.planner.syntax.SqlExpression.PositionalParameter;
import io.flatql.planner.syntax.SqlExpression.Row;
import io.flatql.planner.syntax.SqlExpression.StringLiteral;
import io.flatql.planner.syntax.SqlExpression.Subquery;
import io.flatql.planner.syntax.TypeName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The token pass over one operand: a literal, name, call or anything in brackets. */
final class OperandTokens {
  private final ExpressionTokens out;
  private final LexemeCursor cursor;
  private final Lexeme first;

  OperandTokens(ExpressionTokens out, LexemeCursor cursor) {
    this.out = out;
    this.cursor = cursor;
    this.first = cursor.peek(0);
  }

  void write() {
    switch (first.kind()) {
      case NUMBER -> out.value(number());
      case STRING, PARAMETER -> out.value(literal(cursor.next()));
      case SYMBOL -> out.value(starOrNamedParameter());
      case GROUP -> group();
      case QUOTED_NAME -> nameOrCall();
      case WORD -> word();
    }
  }

  /** Whether all that is left of the cursor is one number, string or positional parameter. */
  static boolean isOnlyLiteral(LexemeCursor cursor) {
    Kind kind = cursor.peek(0).kind();
    return !cursor.has(1) && (kind == Kind.NUMBER || kind == Kind.STRING || kind == Kind.PARAMETER);
  }

  static SqlExpression literal(Lexeme lexeme) {
    return switch (lexeme.kind()) {
      case NUMBER -> new NumberLiteral(lexeme.text(), lexeme.span());
      case PARAMETER -> new PositionalParameter(Integer.parseInt(lexeme.text()), lexeme.span());
      default -> new StringLiteral(lexeme.text(), lexeme.span());
    };
  }

  private SqlExpression number() {
    cursor.next();
    Lexeme suffix = cursor.peek(0);
    if (suffix.kind() != Kind.WORD || !first.touches(suffix) || Keywords.isReserved(suffix)) {
      return literal(first);
    }
    cursor.next();
    if (first.text().equals("0") && suffix.key().matches("X[0-9A-F]{1,16}|B[01]{1,64}")) {
      BigInteger value =
          new BigInteger(suffix.key().substring(1), suffix.key().startsWith("X") ? 16 : 2);
      return new NumberLiteral(value.toString(), cursor.since(first));
    }
    throw SyntaxErrors.nameWithLeadingDigit(cursor.since(first));
  }

  private SqlExpression starOrNamedParameter() {
    if (cursor.take("*")) {
      return Stars.read(List.of(), first, cursor);
    }
    Lexeme name = cursor.peek(1);
    if (name.kind() == Kind.WORD && first.touches(name) && (cursor.take(":") || cursor.take("$"))) {
      return new NamedParameter(cursor.next().text(), cursor.since(first));
    }
    throw cursor.expected("an expression");
  }

  private void group() {
    boolean inList = cursor.follows("IN");
    cursor.next();
    if (Keywords.isQuery(first)) {
      out.value(new Subquery(Fragments.query(first.inside()), first.span()));
    } else if (first.is("(")) {
      boolean row = inList || first.inside().contains(",");
      out.call(
          (values, span) -> row || values.isEmpty() ? new Row(values, span) : values.get(0),
          first.span(),
          first);
    } else if (first.is("[")) {
      if (first.inside().contains("FOR") && first.inside().contains("IN")) {
        out.value(Lambdas.comprehension(first));
      } else {
        out.call(Operators.call("list_value"), first.span(), first);
      }
    } else if (first.is("{")) {
      new CallTokens(out, first, first.span()).struct(":");
    } else {
      out.caseGroup(first);
    }
  }

  private void word() {
    Lexeme second = cursor.peek(1);
    if (second.is(".")) {
      nameOrCall();
    } else if (Keywords.isReserved(first)) {
      throw cursor.expected("an expression");
    } else if (cursor.take("NULL")) {
      out.value(new NullLiteral(first.span()));
    } else if (cursor.take("TRUE") || cursor.take("FALSE")) {
      out.value(new BooleanLiteral(first.is("TRUE"), first.span()));
    } else if (cursor.take("CURRENT_DATE")) {
      clock("today");
    } else if (cursor.take("CURRENT_TIMESTAMP") || cursor.take("LOCALTIMESTAMP")) {
      clock("now");
    } else if (cursor.take("ARRAY", "[")) {
      out.call(Operators.call("list_value"), cursor.since(first), second);
    } else if (cursor.at("GROUPING", "SETS", "(")) {
      cursor.take("GROUPING", "SETS");
      Lexeme sets = cursor.next();
      out.call(Operators.call(GroupingSets.SETS), cursor.since(first), sets);
    } else if (IntervalSyntax.startsLiteral(cursor)) {
      out.value(IntervalSyntax.read(cursor));
    } else if (TypeNames.startsLiteral(cursor)) {
      TypeName type = TypeNames.read(cursor);
      out.value(new Cast(literal(cursor.next()), type, false, cursor.since(first)));
    } else {
      nameOrCall();
    }
  }

  private void clock(String function) {
    List<SqlExpression> digits = cursor.at("(") ? Fragments.expressions(cursor.next()) : List.of();
    out.value(Call.of(function, digits, cursor.since(first)));
  }

  private void nameOrCall() {
    if (cursor.peek(1).is("(")) {
      cursor.next();
      Lexeme arguments = cursor.next();
      new CallTokens(out, arguments, cursor.since(first)).write(first.text());
      return;
    }
    Name name = name(cursor);
    out.value(cursor.take(".", "*") ? Stars.read(name.parts(), first, cursor) : name);
  }

  /** Reads a dotted name, short of a final part that is called as a function. */
  static Name name(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    List<Identifier> parts = new ArrayList<>();
    do {
      parts.add(cursor.name());
    } while (cursor.peek(1).isName() && !cursor.peek(2).is("(") && cursor.take("."));
    return new Name(parts, cursor.since(first));
  }
}
