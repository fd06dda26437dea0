package io.flatql.planner.parser;

import io.flatql.planner.parser.Lexeme.Kind;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlTable;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The token pass over a {@code FROM} clause. Each table becomes a leaf. */
final class FromTokens {
  private static final Set<String> NAME_SYMBOLS = Set.of("-", ".", "*", "**", "+", ":");

  private final TokenStream out;
  private final LexemeCursor cursor;
  private boolean joined;

  FromTokens(TokenStream out, LexemeCursor cursor) {
    this.out = out;
    this.cursor = cursor;
  }

  void write() {
    source(JoinWords.COMMA);
    while (cursor.hasNext()) {
      Lexeme first = cursor.peek(0);
      if (cursor.take(",")) {
        if (cursor.hasNext()) {
          join(JoinWords.COMMA, first);
        }
      } else if (JoinWords.startAt(cursor)) {
        join(JoinWords.read(cursor), first);
      } else if (joined) {
        condition(first);
      } else {
        throw cursor.unexpected();
      }
    }
  }

  private void join(JoinWords words, Lexeme first) {
    joined = true;
    out.keyword("JOIN", cursor.since(first));
    source(words);
  }

  private void condition(Lexeme first) {
    out.keyword("ON", first.span());
    if (cursor.take("ON")) {
      new ExpressionTokens(out).expression(cursor);
    } else if (cursor.at("USING") && !cursor.at("USING", "SAMPLE")) {
      cursor.next();
      List<Identifier> columns = cursor.at("(") ? cursor.optionalNames() : List.of(cursor.name());
      out.leaf(new Placeholder.Using(columns, cursor.since(first)));
    } else if (cursor.take("MATCH_CONDITION")) {
      SqlExpression condition = Fragments.expression(cursor.expect("(").inside());
      out.leaf(new Placeholder.MatchCondition(condition, cursor.since(first)));
    } else {
      throw cursor.unexpected();
    }
  }

  private void source(JoinWords words) {
    Lexeme first = cursor.peek(0);
    if (cursor.has(1) && (cursor.peek(1).is("(") || cursor.peek(2).is("("))) {
      cursor.take("LATERAL");
    }
    SqlTable table = withAlias(table(), first);
    while (Pivots.startsClause(cursor)) {
      table = withAlias(Pivots.clause(table, cursor), first);
    }
    out.leaf(new Placeholder.Source(table, words, cursor.since(first)));
  }

  private SqlTable withAlias(SqlTable table, Lexeme first) {
    Identifier alias =
        JoinWords.startAt(cursor) || Pivots.startsClause(cursor) || cursor.at("MATCH_CONDITION")
            ? null
            : ExpressionTokens.optionalAlias(cursor);
    if (alias != null) {
      if (!alias.quoted() && cursor.at("(") && !isNameList(cursor.peek(0))) {
        throw cursor.unexpected();
      }
      return new SqlTable.Aliased(table, alias, cursor.optionalNames(), cursor.since(first));
    }
    return table;
  }

  /** Tells the columns of an alias from the arguments of a clause such as {@code TABLESAMPLE}. */
  private static boolean isNameList(Lexeme group) {
    return group.children().stream()
        .allMatch(child -> child.isName() || child.is(",") || child.kind() == Kind.STRING);
  }

  private SqlTable table() {
    Lexeme first = cursor.peek(0);
    if (Keywords.isQuery(first)) {
      return new SqlTable.Derived(Fragments.query(cursor.next().inside()), first.span());
    } else if (first.is("(")) {
      return Fragments.table(cursor.next().inside());
    } else if (cursor.at("VALUES", "(")) {
      QueryBody values = Fragments.values(cursor);
      return new SqlTable.Derived(SqlQuery.of(values), values.span());
    } else if (first.isName() && cursor.peek(1).is("(")) {
      String name = cursor.next().text().toLowerCase(Locale.ROOT);
      List<SqlExpression> arguments = Fragments.expressions(cursor.next());
      boolean ordinality = cursor.take("WITH", "ORDINALITY");
      return new SqlTable.Function(name, arguments, ordinality, cursor.since(first));
    }
    Identifier name = tableName(cursor);
    return new SqlTable.Named(name, name.span());
  }

  /**
   * Reads all that stands together without a space, such as {@code logs-2026.10.*}, as one name.
   */
  static Identifier tableName(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    if (!isNamePart(first) || (Keywords.isReserved(first) && !first.touches(cursor.peek(1)))) {
      throw cursor.expected("a table");
    }
    StringBuilder name = new StringBuilder();
    boolean quoted = false;
    Lexeme part;
    do {
      part = cursor.next();
      quoted |= isQuoted(part);
      name.append(isQuoted(part) ? part.text() : part.span().text());
    } while (continues(part, cursor.peek(0)));
    return new Identifier(name.toString(), quoted, cursor.since(first));
  }

  private static boolean continues(Lexeme part, Lexeme next) {
    boolean dotted = part.is(".") || next.is(".");
    return part.touches(next)
        && isNamePart(next)
        && (dotted || !(isQuoted(part) || isQuoted(next)));
  }

  private static boolean isNamePart(Lexeme lexeme) {
    return lexeme.isName()
        || isQuoted(lexeme)
        || lexeme.kind() == Kind.NUMBER
        || NAME_SYMBOLS.contains(lexeme.key());
  }

  private static boolean isQuoted(Lexeme lexeme) {
    return lexeme.kind() == Kind.QUOTED_NAME || lexeme.kind() == Kind.STRING;
  }
}
