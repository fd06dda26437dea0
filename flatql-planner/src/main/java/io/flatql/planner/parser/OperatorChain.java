package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Placeholder.Fixity;
import io.flatql.planner.parser.Placeholder.Operator;
import io.flatql.planner.parser.Placeholder.Rank;
import io.flatql.planner.parser.Placeholder.Value;
import io.flatql.planner.syntax.SqlExpression;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Turns a flat run of operands and operators into a tree, by the operators' ranks. */
final class OperatorChain {
  private final Deque<Placeholder> links;

  private OperatorChain(Deque<Placeholder> links) {
    this.links = links;
  }

  static Value rank(Deque<Placeholder> links) {
    Value value = new OperatorChain(links).atLeast(Rank.NOT);
    if (!links.isEmpty()) {
      throw SyntaxErrors.syntax(
          "Syntax error: add parentheses to show what this belongs to", links.getFirst().span());
    }
    return value;
  }

  /** Reads an operand with all following operators of the given rank or tighter. */
  private Value atLeast(Rank loosest) {
    Value left = operand();
    boolean compared = false;
    while (links.peekFirst() instanceof Operator operator
        && operator.rank().compareTo(loosest) >= 0) {
      if (compared && operator.rank() == Rank.COMPARISON) {
        throw SyntaxErrors.syntax(
            "Comparisons cannot be chained: join them with AND, or add parentheses",
            operator.span());
      }
      compared = operator.rank() == Rank.COMPARISON && operator.rightRank() != Rank.OPERAND;
      links.removeFirst();
      List<Value> operands = new ArrayList<>(List.of(left));
      if (operator.fixity() != Fixity.POSTFIX) {
        operands.add(atLeast(operator.rightRank()));
      }
      if (operator.fixity() == Fixity.TERNARY
          && links.peekFirst() instanceof Placeholder.Continuation) {
        links.removeFirst();
        operands.add(atLeast(operator.rightRank()));
      }
      left = apply(operator, operands, Lexeme.cover(left.span(), operator.span()));
    }
    return left;
  }

  private Value operand() {
    Placeholder first = links.removeFirst();
    if (first instanceof Operator prefix) {
      return apply(prefix, List.of(atLeast(prefix.rightRank())), prefix.span());
    }
    return (Value) first;
  }

  private static Value apply(Operator operator, List<Value> operands, Span start) {
    Span span = Lexeme.cover(start, operands.get(operands.size() - 1).span());
    List<SqlExpression> expressions = operands.stream().map(Value::expression).toList();
    return new Value(operator.maker().make(expressions, span), span);
  }
}
