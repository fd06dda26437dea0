package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.QueryBody.NamedWindow;
import io.flatql.planner.syntax.QueryBody.SetOperator;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Star;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlTable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The token pass over one query, without its subqueries. It writes clauses in the order that
 * JSQLParser wants, and keeps aside what JSQLParser would misplace or cannot read.
 */
final class QueryTokens {
  /** What is kept aside for one operand of the set operations, and how it joins the one before. */
  record Block(
      SetOperator operator, boolean all, boolean byName, List<NamedWindow> windows, Span span) {}

  private final TokenStream out;
  private final ExpressionTokens expressions;
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable SqlExpression limit;
  private @Nullable SqlExpression offset;

  QueryTokens(TokenStream out) {
    this.out = out;
    this.expressions = new ExpressionTokens(out);
  }

  List<Block> blocks() {
    return blocks;
  }

  /** Kept aside, since JSQLParser gives the limit of a {@code UNION} to its last operand. */
  @Nullable SqlExpression limit() {
    return limit;
  }

  @Nullable SqlExpression offset() {
    return offset;
  }

  void write(LexemeCursor cursor) {
    block(cursor, SetOperator.UNION, false, false);
    while (cursor.hasNext()) {
      Lexeme word = cursor.next();
      boolean all = !cursor.take("DISTINCT") && cursor.take("ALL");
      boolean byName = word.is("UNION") && cursor.take("BY", "NAME");
      out.keyword("UNION", word.span());
      block(
          cursor,
          word.is("MINUS") ? SetOperator.EXCEPT : SetOperator.valueOf(word.key()),
          all,
          byName);
    }
  }

  private void block(LexemeCursor query, SetOperator operator, boolean all, boolean byName) {
    LexemeCursor cursor = query.until(Clause::atSetOperator);
    Lexeme first = cursor.peek(0);
    Span span = cursor.rest();
    QueryBody body = Clause.at(cursor) == null ? body(cursor) : null;
    Map<Clause, LexemeCursor> clauses = clauses(cursor, body != null);
    boolean combined = query.hasNext() || !blocks.isEmpty();

    out.keyword("SELECT", first.span());
    if (body != null) {
      out.leaf(new Placeholder.Body(body, body.span()));
    } else if (clauses.containsKey(Clause.SELECT)) {
      selectList(clauses.get(Clause.SELECT), combined);
    } else if (clauses.containsKey(Clause.FROM)) {
      expressions.value(Star.of(first.span()));
    } else {
      throw SyntaxErrors.unexpected(first);
    }
    clauses.forEach((clause, content) -> clause(clause, content, query.hasNext()));
    LexemeCursor windows = clauses.get(Clause.WINDOW);
    blocks.add(
        new Block(
            operator, all, byName, windows == null ? List.of() : Windows.clause(windows), span));
  }

  private static QueryBody body(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    if (cursor.at("(")) {
      return Fragments.query(cursor.next().inside());
    } else if (cursor.at("VALUES")) {
      return Fragments.values(cursor);
    } else if (cursor.at("PIVOT") || cursor.at("UNPIVOT")) {
      return Pivots.statement(cursor);
    } else if (cursor.take("TABLE")) {
      Identifier name = FromTokens.tableName(cursor);
      SqlTable table = new SqlTable.Named(name, name.span());
      return SqlQuery.selecting(Star.of(first.span()), table, cursor.since(first));
    }
    SqlStatements.refuseUnlessQuery(cursor);
    throw cursor.expected("SELECT");
  }

  /** Cuts a block into its clauses, and checks their order. */
  private static Map<Clause, LexemeCursor> clauses(LexemeCursor cursor, boolean afterBody) {
    Map<Clause, LexemeCursor> clauses = new EnumMap<>(Clause.class);
    Clause latest = afterBody ? Clause.QUALIFY : null;
    while (cursor.hasNext()) {
      Clause clause = Clause.at(cursor);
      if (clause == null || clauses.containsKey(clause) || !mayFollow(clause, latest, afterBody)) {
        throw cursor.unexpected();
      }
      cursor.take(clause.phrase().split(" ", -1));
      clauses.put(clause, cursor.until(rest -> Clause.at(rest) != null));
      latest = clause;
    }
    return clauses;
  }

  private static boolean mayFollow(Clause clause, @Nullable Clause latest, boolean afterBody) {
    return latest == null
        || clause.compareTo(latest) > 0
        || (clause == Clause.SELECT && latest == Clause.FROM)
        || (clause == Clause.WINDOW && latest == Clause.QUALIFY && !afterBody)
        || (clause == Clause.LIMIT && latest == Clause.OFFSET)
        || (clause == Clause.OFFSET && latest == Clause.FETCH);
  }

  private void selectList(LexemeCursor cursor, boolean combined) {
    if (cursor.at("DISTINCT", "ON", "(")) {
      expressions.keyword(cursor, "DISTINCT ON");
      Lexeme keys = cursor.next();
      out.keyword("(", keys.span());
      expressions.list(keys.inside(), expressions::expression);
      out.keyword(")", keys.span());
    } else if (!expressions.keyword(cursor, "DISTINCT")
        && cursor.has(1)
        && !cursor.peek(1).is(",")) {
      cursor.take("ALL");
    }
    if (cursor.at("TOP") && cursor.peek(1).kind() == Lexeme.Kind.NUMBER) {
      Lexeme top = cursor.next();
      if (combined || cursor.peek(1).is("PERCENT")) {
        throw SyntaxErrors.unsupported(
            "TOP with PERCENT or a set operation", "use LIMIT", top.span());
      }
      setLimit(cursor.next(1));
    }
    expressions.list(cursor, expressions::selectItem);
  }

  private void clause(Clause clause, LexemeCursor content, boolean moreBlocks) {
    if (moreBlocks && clause.compareTo(Clause.ORDER_BY) >= 0) {
      throw SyntaxErrors.syntax(
          "Put a query with " + clause.phrase() + " in parentheses to combine it with another",
          content.rest());
    }
    if (clause.compareTo(Clause.LIMIT) < 0 && clause != Clause.SELECT && clause != Clause.WINDOW) {
      out.keyword(clause.phrase(), content.peek(0).span());
    }
    switch (clause) {
      case FROM -> new FromTokens(out, content).write();
      case WHERE, HAVING, QUALIFY -> expressions.whole(content);
      case GROUP_BY -> expressions.list(content, expressions::expression);
      case ORDER_BY -> expressions.list(content, expressions::sortKey);
      case LIMIT -> limitClause(content);
      case OFFSET -> offsetClause(content);
      case FETCH -> fetchClause(content);
      case SELECT, WINDOW -> {}
    }
  }

  private void limitClause(LexemeCursor cursor) {
    if (cursor.contains("BY") || (cursor.contains("%") && !cursor.has(2))) {
      throw SyntaxErrors.unsupported(
          "LIMIT with BY or %",
          "give a number of rows, or use QUALIFY row_number() OVER (PARTITION BY key) <= n",
          cursor.rest());
    } else if (cursor.take("ALL")) {
      cursor.expectEnd();
      return;
    } else if (cursor.contains(",")) {
      offset = Fragments.expression(cursor.until(","));
      cursor.next();
    }
    setLimit(cursor);
  }

  private void offsetClause(LexemeCursor cursor) {
    if (offset != null) {
      throw SyntaxErrors.syntax("The offset is given twice", cursor.rest());
    }
    offset = Fragments.expression(beforeRows(cursor));
    cursor.expectEnd();
  }

  private void fetchClause(LexemeCursor cursor) {
    Lexeme first = cursor.next();
    LexemeCursor count = beforeRows(cursor);
    setLimit(count.hasNext() ? count : LexemeCursor.number("1", first.span()));
    cursor.take("ONLY");
    cursor.expectEnd();
  }

  private static LexemeCursor beforeRows(LexemeCursor cursor) {
    LexemeCursor count = cursor.until(rest -> rest.at("ROW") || rest.at("ROWS"));
    if (cursor.hasNext()) {
      cursor.next();
    }
    return count;
  }

  private void setLimit(LexemeCursor count) {
    if (limit != null) {
      throw SyntaxErrors.syntax("The limit is given twice", count.rest());
    }
    limit = Fragments.expression(count);
  }
}
