package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Placeholder.Value;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.And;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Case;
import io.flatql.planner.syntax.SqlExpression.Or;
import io.flatql.planner.syntax.SqlExpression.When;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.jspecify.annotations.Nullable;

/** Converts JSQLParser's expressions, as {@link ExpressionTokens} spelled them, to syntax nodes. */
final class ExpressionConverter {
  private final TokenStream stream;

  ExpressionConverter(TokenStream stream) {
    this.stream = stream;
  }

  SqlExpression expression(Expression node) {
    return value(node).expression();
  }

  @Nullable SqlExpression optional(@Nullable Expression node) {
    return node == null ? null : expression(node);
  }

  List<SqlExpression> expressions(@Nullable List<?> nodes) {
    List<SqlExpression> expressions = new ArrayList<>();
    if (nodes != null) {
      for (Object node : nodes) {
        expressions.add(expression((Expression) node));
      }
    }
    return expressions;
  }

  SelectItem selectItem(Expression node, @Nullable Alias alias) {
    return new SelectItem(
        expression(node),
        alias == null ? null : ((Placeholder.ItemAlias) stream.resolve(alias.getName())).name());
  }

  OrderItem orderItem(OrderByElement key) {
    return new OrderItem(
        expression(key.getExpression()),
        !key.isAsc(),
        key.getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST);
  }

  List<OrderItem> orderItems(@Nullable List<OrderByElement> keys) {
    return keys == null ? List.of() : keys.stream().map(this::orderItem).toList();
  }

  /** The leaf that the node is, or else the node converted to a value. */
  Placeholder leaf(Expression node) {
    if (node instanceof Column column) {
      return stream.resolve(column.getColumnName());
    } else if (node instanceof Addition) {
      Deque<Placeholder> links = new ArrayDeque<>();
      flatten(node).forEach(link -> links.add(leaf(link)));
      return OperatorChain.rank(links);
    } else if (node instanceof AndExpression || node instanceof OrExpression) {
      return connective(node);
    } else if (node instanceof Function call) {
      return call(call);
    } else if (node instanceof CaseExpression choice) {
      return new Value(caseOf(choice));
    }
    throw stream.misread();
  }

  private Value value(Expression node) {
    if (leaf(node) instanceof Value value) {
      return value;
    }
    throw stream.misread();
  }

  private Value connective(Expression node) {
    List<Value> values = flatten(node).stream().map(this::value).toList();
    List<SqlExpression> operands = values.stream().map(Value::expression).toList();
    Span span = Lexeme.cover(values.get(0).span(), values.get(values.size() - 1).span());
    return new Value(
        node instanceof AndExpression ? new And(operands, span) : new Or(operands, span));
  }

  /** The operands of a run of one operator, which may be too long for recursion. */
  private static Deque<Expression> flatten(Expression run) {
    Deque<Expression> operands = new ArrayDeque<>();
    Expression rest = run;
    while (rest.getClass() == run.getClass() && rest instanceof BinaryExpression pair) {
      operands.addFirst(pair.getRightExpression());
      rest = pair.getLeftExpression();
    }
    operands.addFirst(rest);
    return operands;
  }

  private Value call(Function node) {
    Placeholder.Callee callee = (Placeholder.Callee) stream.resolve(node.getName());
    SqlExpression built = callee.maker().make(expressions(node.getParameters()), callee.span());
    List<OrderItem> order = orderItems(node.getOrderByElements());
    if ((node.isDistinct() || !order.isEmpty()) && built instanceof Call call) {
      CallClauses clauses = call.clauses().withDistinctAndOrder(node.isDistinct(), order);
      built = new Call(call.name(), call.arguments(), clauses, call.span());
    }
    return new Value(built, callee.span());
  }

  private Case caseOf(CaseExpression node) {
    List<When> branches = new ArrayList<>();
    for (WhenClause branch : node.getWhenClauses()) {
      branches.add(
          new When(expression(branch.getWhenExpression()), expression(branch.getThenExpression())));
    }
    return new Case(
        optional(node.getSwitchExpression()),
        branches,
        optional(node.getElseExpression()),
        Span.NONE);
  }
}
