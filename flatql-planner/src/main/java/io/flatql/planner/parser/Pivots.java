package io.flatql.planner.parser;

import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Pivot;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlTable;
import io.flatql.planner.syntax.Unpivot;
import java.util.ArrayList;
import java.util.List;

/** Reads PIVOT and UNPIVOT, both as statements and as the standard's clauses after a table. */
final class Pivots {
  private Pivots() {}

  static boolean startsStatement(LexemeCursor cursor) {
    return (cursor.at("PIVOT") || cursor.at("UNPIVOT"))
        && (cursor.contains("ON") || cursor.contains("USING") || cursor.contains("GROUP"));
  }

  static boolean startsClause(LexemeCursor cursor) {
    return cursor.at("PIVOT", "(")
        || cursor.at("UNPIVOT", "(")
        || (cursor.at("UNPIVOT") && cursor.peek(2).is("NULLS"));
  }

  /** Reads a statement, up to its ORDER BY, LIMIT or OFFSET. */
  static QueryBody statement(LexemeCursor query) {
    LexemeCursor cursor = query.until(rest -> Clause.at(rest) != null && !rest.at("GROUP"));
    Span span = cursor.rest();
    boolean isPivot = cursor.next().is("PIVOT");
    SqlTable source = Fragments.table(cursor.until(rest -> rest.at("ON") || endsAxes(rest)));
    QueryBody body =
        isPivot ? pivotStatement(source, cursor, span) : unpivotStatement(source, cursor, span);
    cursor.expectEnd();
    return body;
  }

  /** Reads the clause that follows a table. */
  static SqlTable clause(SqlTable source, LexemeCursor cursor) {
    boolean isPivot = cursor.next().is("PIVOT");
    boolean includesNulls = !cursor.take("EXCLUDE", "NULLS") && cursor.take("INCLUDE", "NULLS");
    Lexeme group = cursor.expect("(");
    LexemeCursor inside = group.inside();
    Span span = Lexeme.cover(source.span(), group.span());
    QueryBody body =
        isPivot
            ? pivotClause(source, inside, span)
            : unpivotClause(source, inside, includesNulls, span);
    inside.expectEnd();
    return new SqlTable.Derived(SqlQuery.of(body), span);
  }

  private static Pivot pivotStatement(SqlTable source, LexemeCursor cursor, Span span) {
    List<Pivot.Axis> axes = new ArrayList<>();
    if (cursor.take("ON")) {
      for (LexemeCursor entry : cursor.until(Pivots::endsAxes).split()) {
        axes.add(axis(entry));
        entry.expectEnd();
      }
    }
    List<SelectItem> aggregates =
        cursor.take("USING") ? items(cursor.until(Pivots::endsAxes)) : List.of();
    return new Pivot(source, axes, aggregates, groupBy(cursor), span);
  }

  private static Pivot pivotClause(SqlTable source, LexemeCursor cursor, Span span) {
    List<SelectItem> aggregates = items(cursor.until("FOR"));
    cursor.expect("FOR");
    LexemeCursor written = cursor.until(Pivots::endsAxes);
    List<Pivot.Axis> axes = new ArrayList<>();
    do {
      axes.add(axis(written));
    } while (written.hasNext());
    return new Pivot(source, axes, aggregates, groupBy(cursor), span);
  }

  private static boolean endsAxes(LexemeCursor cursor) {
    return cursor.at("USING") || cursor.at("GROUP", "BY");
  }

  private static Pivot.Axis axis(LexemeCursor cursor) {
    SqlExpression key = Fragments.expression(cursor.until("IN"));
    if (!cursor.take("IN")) {
      return new Pivot.Axis(key, List.of(), null);
    }
    Lexeme group = cursor.expect("(");
    if (Keywords.isQuery(group)) {
      return new Pivot.Axis(key, List.of(), Fragments.query(group.inside()));
    }
    boolean isAny = group.inside().at("ANY") && group.children().size() == 1;
    return new Pivot.Axis(key, isAny ? List.of() : items(group.inside()), null);
  }

  private static List<SqlExpression> groupBy(LexemeCursor cursor) {
    return cursor.take("GROUP", "BY")
        ? Items.map(cursor.split(), Fragments::expression)
        : List.of();
  }

  private static Unpivot unpivotStatement(SqlTable source, LexemeCursor cursor, Span span) {
    cursor.expect("ON");
    List<SelectItem> columns = Items.map(cursor.until("INTO").split(), Pivots::column);
    Identifier name = Identifier.of("name");
    List<Identifier> values = List.of(Identifier.of("value"));
    if (cursor.take("INTO")) {
      cursor.expect("NAME");
      name = cursor.name();
      if (!cursor.take("VALUES")) {
        cursor.expect("VALUE");
      }
      values = names(cursor);
    }
    return new Unpivot(source, columns, name, values, false, span);
  }

  private static Unpivot unpivotClause(
      SqlTable source, LexemeCursor cursor, boolean includesNulls, Span span) {
    List<Identifier> values = names(cursor);
    cursor.expect("FOR");
    Identifier name = cursor.name();
    cursor.expect("IN");
    List<SelectItem> columns = Items.map(cursor.expect("(").inside().split(), Pivots::column);
    return new Unpivot(source, columns, name, values, includesNulls, span);
  }

  /** {@code COLUMNS(*)} is the star, and {@code COLUMNS('regex')} a star with a pattern. */
  private static SelectItem column(LexemeCursor cursor) {
    if (!cursor.at("COLUMNS", "(") || cursor.has(2)) {
      return Fragments.selectItem(cursor);
    }
    SqlExpression columns = Fragments.expression(cursor.peek(1).inside());
    if (columns instanceof SqlExpression.StringLiteral regex) {
      Span span = regex.span();
      columns =
          new SqlExpression.Like(
              SqlExpression.PatternKind.SIMILAR_TO,
              SqlExpression.Star.of(span),
              new SqlExpression.StringLiteral(".*(?:" + regex.value() + ").*", span),
              null,
              span);
    }
    return new SelectItem(columns, null);
  }

  private static List<Identifier> names(LexemeCursor cursor) {
    if (cursor.at("(")) {
      return cursor.optionalNames();
    }
    List<Identifier> names = new ArrayList<>();
    do {
      names.add(cursor.name());
    } while (cursor.take(","));
    return names;
  }

  private static List<SelectItem> items(LexemeCursor cursor) {
    return Items.map(cursor.split(), Fragments::selectItem);
  }
}
