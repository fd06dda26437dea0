package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.JoinWords.Form;
import io.flatql.planner.parser.Placeholder.Source;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlTable;
import io.flatql.planner.syntax.SqlTable.Criteria;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/**
 * Converts JSQLParser's flat list of joins to a tree. A comma binds less tightly than {@code JOIN},
 * and a condition belongs to the nearest join that has none yet.
 */
final class FromConverter {
  private final TokenStream stream;
  private final ExpressionConverter expressions;

  /** Tables that are not joined yet, the latest on top. */
  private final Deque<Source> open = new ArrayDeque<>();

  FromConverter(TokenStream stream) {
    this.stream = stream;
    this.expressions = new ExpressionConverter(stream);
  }

  SqlTable convert(PlainSelect select) {
    open.push(source(select.getFromItem()));
    for (Join join : select.getJoins() == null ? List.<Join>of() : select.getJoins()) {
      Source source = source(join.getFromItem());
      if (source.words().form() == Form.COMMA) {
        closeAll();
      }
      open.push(source);
      if (source.words().form() == Form.CROSS) {
        close(new Criteria.None(), null, source.span());
      } else if (source.words().form() == Form.NATURAL) {
        close(new Criteria.Natural(), null, source.span());
      }
      conditions(join.getOnExpressions());
    }
    closeAll();
    return open.pop().table();
  }

  private void conditions(Collection<Expression> nodes) {
    Deque<Placeholder> conditions = new ArrayDeque<>();
    nodes.forEach(node -> conditions.add(expressions.leaf(node)));
    while (!conditions.isEmpty()) {
      Placeholder condition = conditions.removeFirst();
      JoinWords words = open.getFirst().words();
      if (words.form() != Form.CONDITION) {
        throw SyntaxErrors.syntax(
            "This condition belongs to no JOIN that takes one", condition.span());
      }
      SqlExpression match = null;
      if (condition instanceof Placeholder.MatchCondition matchCondition) {
        if (!words.asOf()) {
          throw SyntaxErrors.syntax("MATCH_CONDITION needs an ASOF JOIN", condition.span());
        }
        match = matchCondition.condition();
        if (!conditions.isEmpty()
            && !(conditions.getFirst() instanceof Placeholder.MatchCondition)) {
          condition = conditions.removeFirst();
        }
      }
      close(criteria(condition), match, condition.span());
    }
  }

  private static Criteria criteria(Placeholder condition) {
    if (condition instanceof Placeholder.Value value) {
      return new Criteria.On(value.expression());
    }
    return condition instanceof Placeholder.Using using
        ? new Criteria.Using(using.columns())
        : new Criteria.None();
  }

  private void closeAll() {
    while (open.size() > 1) {
      Source last = open.getFirst();
      if (last.words().form() != Form.COMMA) {
        throw SyntaxErrors.syntax(
            "This JOIN needs ON or USING; for all pairs of rows, write CROSS JOIN", last.span());
      }
      close(new Criteria.None(), null, last.span());
    }
  }

  /** Joins the two latest tables. */
  private void close(Criteria criteria, @Nullable SqlExpression match, Span end) {
    Source right = open.pop();
    Source left = open.pop();
    JoinWords words = right.words();
    Span span = Lexeme.cover(left.span(), end);
    SqlTable join =
        new SqlTable.Join(
            words.kind(), left.table(), right.table(), criteria, words.asOf(), match, span);
    open.push(new Source(join, left.words(), span));
  }

  private Source source(FromItem item) {
    if (item instanceof Table table && stream.resolve(table.getName()) instanceof Source source) {
      return source;
    }
    throw stream.misread();
  }
}
