package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.TokenStream.Rule;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlQuery.CommonTable;
import io.flatql.planner.syntax.SqlTable;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/**
 * Parses a stretch of lexemes as one kind of thing: token pass, JSQLParser, conversion. Subqueries
 * are parsed apart from what surrounds them, which spares JSQLParser its deepest look-aheads.
 */
final class Fragments {
  private static final Rule<Select> SELECT = new Rule<>(CCJSqlParser::Select);
  private static final Rule<Expression> EXPRESSION = new Rule<>(CCJSqlParser::Expression);
  private static final Rule<net.sf.jsqlparser.statement.select.SelectItem<?>> SELECT_ITEM =
      new Rule<>(CCJSqlParser::SelectItem);
  private static final Rule<OrderByElement> SORT_KEY = new Rule<>(CCJSqlParser::OrderByElement);

  private Fragments() {}

  static SqlQuery query(LexemeCursor cursor) {
    Span span = cursor.rest();
    List<CommonTable> with = cursor.take("WITH") ? commonTables(cursor) : List.of();
    TokenStream stream = new TokenStream();
    QueryTokens tokens = new QueryTokens(stream);
    tokens.write(cursor);
    return stream.parse(
        SELECT, select -> new QueryConverter(stream, tokens).convert(with, select, span));
  }

  static SqlExpression expression(LexemeCursor cursor) {
    TokenStream stream = new TokenStream();
    new ExpressionTokens(stream).whole(cursor);
    SqlExpression value = stream.onlyValue();
    return value != null
        ? value
        : stream.parse(EXPRESSION, new ExpressionConverter(stream)::expression);
  }

  /** The expressions in a pair of brackets, if any. */
  static List<SqlExpression> expressions(Lexeme group) {
    return group.entries().stream().map(Fragments::expression).toList();
  }

  static SelectItem selectItem(LexemeCursor cursor) {
    TokenStream stream = new TokenStream();
    new ExpressionTokens(stream).selectItem(cursor);
    cursor.expectEnd();
    return stream.parse(
        SELECT_ITEM,
        item -> new ExpressionConverter(stream).selectItem(item.getExpression(), item.getAlias()));
  }

  static OrderItem orderItem(LexemeCursor cursor) {
    TokenStream stream = new TokenStream();
    new ExpressionTokens(stream).sortKey(cursor);
    cursor.expectEnd();
    return stream.parse(SORT_KEY, new ExpressionConverter(stream)::orderItem);
  }

  /** {@code ORDER BY} and its keys. */
  static List<OrderItem> orderBy(LexemeCursor cursor) {
    cursor.expect("ORDER");
    cursor.expect("BY");
    return cursor.split().stream().map(Fragments::orderItem).toList();
  }

  /** The joins that a pair of parentheses holds. */
  static SqlTable table(LexemeCursor cursor) {
    TokenStream stream = new TokenStream();
    stream.keyword("SELECT * FROM", cursor.rest());
    new FromTokens(stream, cursor).write();
    return stream.parse(SELECT, select -> new FromConverter(stream).convert((PlainSelect) select));
  }

  /** Reads {@code VALUES} and its rows; JSQLParser cannot tell one row of two from two of one. */
  static QueryBody values(LexemeCursor cursor) {
    Lexeme first = cursor.next();
    List<List<SqlExpression>> rows = new ArrayList<>();
    do {
      rows.add(cursor.expect("(").inside().split().stream().map(Fragments::expression).toList());
    } while (cursor.at(",", "(") && !Keywords.isQuery(cursor.peek(1)) && cursor.take(","));
    if (!cursor.has(1)) {
      cursor.take(",");
    }
    return new QueryBody.Values(rows, cursor.since(first));
  }

  private static List<CommonTable> commonTables(LexemeCursor cursor) {
    boolean recursive = !cursor.peek(1).is("AS") && cursor.take("RECURSIVE");
    List<CommonTable> tables = new ArrayList<>();
    do {
      Identifier name = cursor.name();
      List<Identifier> columns = cursor.optionalNames();
      if (cursor.at("USING", "KEY")) {
        throw SyntaxErrors.unsupported("USING KEY", "use plain recursion", cursor.peek(0).span());
      }
      cursor.expect("AS");
      if (!cursor.take("MATERIALIZED")) {
        cursor.take("NOT", "MATERIALIZED");
      }
      tables.add(new CommonTable(name, columns, query(cursor.expect("(").inside()), recursive));
    } while (cursor.take(",") && !cursor.at("SELECT") && !cursor.at("FROM"));

    return tables;
  }
}
