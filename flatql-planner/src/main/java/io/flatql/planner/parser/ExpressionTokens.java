package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Placeholder.Fixity;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Case;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The token pass over expressions.
 *
 * <p>JSQLParser lacks some operators, ranks others wrongly and cannot chain predicates. So all that
 * binds tighter than {@code AND} reaches it as one sum of operands and operator leaves ({@code a ||
 * b} as {@code a + t1 + b}), which {@link OperatorChain} ranks afterwards.
 */
final class ExpressionTokens {
  private static final List<String> SORT_WORDS =
      List.of("ASC", "DESC", "NULLS FIRST", "NULLS LAST");

  private final TokenStream out;

  ExpressionTokens(TokenStream out) {
    this.out = out;
  }

  /** Writes the expression at the cursor, and stops at the first lexeme that is no part of it. */
  void expression(LexemeCursor cursor) {
    chain(cursor);
    while (keyword(cursor, "AND") || keyword(cursor, "OR")) {
      chain(cursor);
    }
  }

  /** Writes an expression that must take up the rest of the cursor. */
  void whole(LexemeCursor cursor) {
    expression(cursor);
    cursor.expectEnd();
  }

  /** Writes the rest of the cursor as a comma list, each entry with the given writer. */
  void list(LexemeCursor cursor, Consumer<LexemeCursor> entry) {
    entry.accept(cursor);
    while (cursor.take(",") && cursor.hasNext()) {
      out.keyword(",", cursor.peek(0).span());
      entry.accept(cursor);
    }
    cursor.expectEnd();
  }

  void sortKey(LexemeCursor cursor) {
    expression(cursor);
    SORT_WORDS.forEach(phrase -> keyword(cursor, phrase));
  }

  void selectItem(LexemeCursor cursor) {
    Identifier alias = null;
    if (cursor.peek(0).isName() && cursor.peek(1).is(":")) {
      alias = prefixAlias(cursor);
    }
    expression(cursor);
    alias = alias == null ? optionalAlias(cursor) : alias;
    if (alias != null) {
      out.keyword("AS", alias.span());
      out.leaf(new Placeholder.ItemAlias(alias, alias.span()));
    }
  }

  /** Reads {@code alias:}, unless it looks like a path into JSON as Snowflake writes it. */
  private static Identifier prefixAlias(LexemeCursor cursor) {
    Identifier alias = cursor.name();
    Lexeme colon = cursor.next();
    if (cursor.peek(0).isName() && colon.touches(cursor.peek(0)) && !cursor.peek(1).is("(")) {
      throw SyntaxErrors.unsupported(
          "A path with a colon", "use dots, or json_extract_string", colon.span());
    }
    return alias;
  }

  static @Nullable Identifier optionalAlias(LexemeCursor cursor) {
    if (cursor.take("AS")) {
      return cursor.peek(0).kind() == Lexeme.Kind.STRING
          ? cursor.next().identifier()
          : cursor.name();
    }
    return cursor.peek(0).isName() && !Keywords.isReserved(cursor.peek(0)) ? cursor.name() : null;
  }

  /** Copies the phrase if it comes next. */
  boolean keyword(LexemeCursor cursor, String phrase) {
    Lexeme first = cursor.peek(0);
    boolean found = phrase.startsWith(first.key()) && cursor.take(phrase.split(" ", -1));
    if (found) {
      out.keyword(phrase, cursor.since(first));
    }
    return found;
  }

  /** Writes a call whose arguments the given action writes. */
  void call(Placeholder.NodeMaker maker, Span span, Runnable arguments) {
    out.leaf(new Placeholder.Callee(maker, span));
    out.keyword("(", span);
    arguments.run();
    out.keyword(")", span);
  }

  /** Writes a call with one argument for each cursor. */
  void call(Placeholder.NodeMaker maker, Span span, List<LexemeCursor> arguments) {
    if (arguments.stream().allMatch(OperandTokens::isOnlyLiteral)) {
      // A long IN list has no structure to find.
      List<SqlExpression> literals =
          arguments.stream().map(LexemeCursor::next).map(OperandTokens::literal).toList();
      out.leaf(new Placeholder.Value(maker.make(literals, span), span));
      return;
    }
    call(
        maker,
        span,
        () -> {
          for (int i = 0; i < arguments.size(); i++) {
            if (i > 0) {
              out.keyword(",", span);
            }
            whole(arguments.get(i));
          }
        });
  }

  /** Writes a call with one argument for each entry of the group, which may be empty. */
  void call(Placeholder.NodeMaker maker, Span span, Lexeme group) {
    call(maker, span, group.entries());
  }

  void value(SqlExpression value) {
    out.leaf(new Placeholder.Value(value));
  }

  /** Writes operands and the operators between them, up to an {@code AND} or {@code OR}. */
  void chain(LexemeCursor cursor) {
    int openBetweens = 0;
    operand(cursor);
    while (cursor.hasNext()) {
      Lexeme first = cursor.peek(0);
      if ((openBetweens > 0 && cursor.take("AND")) || cursor.take("ESCAPE")) {
        openBetweens -= first.is("AND") ? 1 : 0;
        link(new Placeholder.Continuation(first.span()));
        linkOperand(cursor);
        continue;
      }
      Placeholder.Operator operator = Operators.afterOperand(cursor);
      if (operator == null) {
        break;
      }
      openBetweens += cursor.follows("BETWEEN") && operator.fixity() == Fixity.TERNARY ? 1 : 0;
      link(operator);
      if (operator.fixity() != Fixity.POSTFIX) {
        linkOperand(cursor);
      }
    }
    if (openBetweens > 0) {
      throw cursor.expected("the AND of BETWEEN");
    }
  }

  private void operand(LexemeCursor cursor) {
    Placeholder.Operator prefix;
    while ((prefix = Operators.beforeOperand(cursor)) != null) {
      out.leaf(prefix);
      out.keyword("+", prefix.span());
    }
    new OperandTokens(this, cursor).write();
  }

  private void linkOperand(LexemeCursor cursor) {
    out.keyword("+", cursor.peek(0).span());
    operand(cursor);
  }

  private void link(Placeholder leaf) {
    out.keyword("+", leaf.span());
    out.leaf(leaf);
  }

  /** Writes {@code CASE ... END} inside a call, which gives it a span. */
  void caseGroup(Lexeme group) {
    LexemeCursor cursor = group.inside();
    call(
        (operands, span) -> withSpan((Case) operands.get(0), span),
        group.span(),
        () -> {
          out.keyword("CASE", group.span());
          if (!cursor.at("WHEN")) {
            expression(cursor);
          }
          do {
            out.keyword("WHEN", cursor.expect("WHEN").span());
            expression(cursor);
            out.keyword("THEN", cursor.expect("THEN").span());
            expression(cursor);
          } while (cursor.at("WHEN"));
          if (keyword(cursor, "ELSE")) {
            expression(cursor);
          }
          cursor.expectEnd();
          out.keyword("END", group.span());
        });
  }

  private static Case withSpan(Case node, Span span) {
    return new Case(node.operand(), node.branches(), node.otherwise(), span);
  }
}
