package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.parser.Lexeme.Kind;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.LambdaFunction;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Cast;
import io.flatql.planner.syntax.SqlExpression.Exists;
import io.flatql.planner.syntax.SqlExpression.Name;
import io.flatql.planner.syntax.SqlExpression.Row;
import io.flatql.planner.syntax.SqlExpression.StringLiteral;
import io.flatql.planner.syntax.SqlExpression.Struct;
import io.flatql.planner.syntax.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The token pass over the arguments of a call. Special forms become plain argument lists. */
final class CallTokens {
  /** Functions to which other dialects pass a date part as a bare word. */
  private static final Set<String> TAKE_DATE_PART =
      Set.of(
          "date_trunc",
          "date_part",
          "date_diff",
          "datediff",
          "dateadd",
          "date_add",
          "datepart",
          "datetrunc",
          "date_sub",
          "datesub",
          "timestampadd",
          "timestamp_add",
          "timestampdiff",
          "timestamp_diff");

  private static final Set<String> SHORT_DATE_PARTS =
      Set.of("YYYY", "YY", "QQ", "MM", "DY", "DD", "HH", "MI", "SS", "MS", "MCS");

  private final ExpressionTokens out;
  private final Lexeme group;
  private final LexemeCursor arguments;
  private final Span span;

  CallTokens(ExpressionTokens out, Lexeme group, Span span) {
    this.out = out;
    this.group = group;
    this.arguments = group.inside();
    this.span = span;
  }

  void write(String written) {
    String name = written.toLowerCase(Locale.ROOT);
    switch (name) {
      case "cast", "try_cast" -> cast("AS", name.equals("try_cast"));
      case "convert" -> cast(",", false);
      case "exists" -> out.value(new Exists(Fragments.query(arguments), span));
      case "row" -> out.call(Row::new, span, group);
      case "struct_pack" -> struct(":=");
      case "columns" -> throw SyntaxErrors.unsupported("COLUMNS", "use * EXCLUDE (...)", span);
      default -> {
        if (!specialForm(name)) {
          plain(name);
        }
      }
    }
  }

  private boolean specialForm(String name) {
    if (name.equals("array") && Keywords.isQuery(group)) {
      out.value(new SqlExpression.ListSubquery(Fragments.query(arguments), span));
    } else if (name.equals("extract") && arguments.peek(1).is("FROM")) {
      extract();
    } else if (LambdaFunction.named(name).isPresent()) {
      out.value(Call.of(name, Lambdas.arguments(arguments, 1), span));
    } else if (startsWithBareDatePart(name)) {
      datePart(name);
    } else if (name.equals("position") && arguments.contains("IN")) {
      LexemeCursor needle = arguments.until("IN");
      arguments.next();
      // In a cursor of its own, a text in parentheses is not taken for the list of an IN.
      LexemeCursor text = arguments.until(rest -> false);
      out.call(Operators.call("instr"), span, List.of(text, needle));
    } else if (name.equals("substring")
        && (arguments.contains("FROM") || arguments.contains("FOR"))) {
      substring();

    } else if (name.equals("score") && !arguments.hasNext()) {
      out.value(new Name(List.of(new Identifier("_score", false, span)), span));
    } else if (name.equals("trim")) {
      trim();
    } else {
      return false;
    }
    return true;
  }

  /**
   * In {@code date_add(day, INTERVAL 1 HOUR)}, which has no third argument, the word is a column.
   */
  private boolean startsWithBareDatePart(String name) {
    boolean mayTakeColumn = name.endsWith("add") || name.endsWith("sub");
    return TAKE_DATE_PART.contains(name)
        && (IntervalSyntax.isUnit(arguments.peek(0))
            || SHORT_DATE_PARTS.contains(arguments.peek(0).key()))
        && arguments.peek(1).is(",")
        && (!mayTakeColumn || group.entries().size() > 2);
  }

  /** A call, with {@code DISTINCT} and {@code ORDER BY} as JSQLParser reads them. */
  private void plain(String name) {
    if (Keywords.startsQuery(arguments)) {
      throw SyntaxErrors.syntax(
          "A subquery needs parentheses of its own to be an argument", group.span());
    }
    if (arguments.at("ALL") && arguments.has(1) && !arguments.peek(1).is(",")) {
      arguments.next();
    }
    LexemeCursor values = arguments.until(CallTokens::endsValues);
    boolean ignoredEarly = takeNullHandling(arguments);
    LexemeCursor order = arguments.until(CallTokens::atNullHandling);
    boolean ignoreNulls = ignoredEarly || takeNullHandling(arguments);
    arguments.expectEnd();
    CallClauses clauses = ignoreNulls ? CallClauses.NONE.withIgnoreNulls() : CallClauses.NONE;
    if (!values.hasNext()) {
      // JSQLParser wants an argument before ORDER BY, and rank(ORDER BY x) has none.
      List<OrderItem> keys = order.hasNext() ? Fragments.orderBy(order) : List.of();
      out.value(new Call(name, List.of(), clauses.withDistinctAndOrder(false, keys), span));
      return;
    }
    out.call(
        (operands, place) -> new Call(name, operands, clauses, place),
        span,
        () -> {
          out.keyword(values, "DISTINCT");
          out.list(values, out::expression);
          if (out.keyword(order, "ORDER BY")) {
            out.list(order, out::sortKey);
          }
          order.expectEnd();
        });
  }

  private static boolean endsValues(LexemeCursor cursor) {
    return cursor.at("ORDER", "BY") || atNullHandling(cursor);
  }

  private static boolean atNullHandling(LexemeCursor cursor) {
    return cursor.at("IGNORE", "NULLS") || cursor.at("RESPECT", "NULLS");
  }

  /** Reads {@code IGNORE NULLS} or {@code RESPECT NULLS}, and tells whether it was the former. */
  private static boolean takeNullHandling(LexemeCursor cursor) {
    return !cursor.take("RESPECT", "NULLS") && cursor.take("IGNORE", "NULLS");
  }

  private void cast(String beforeType, boolean lenient) {
    LexemeCursor operand = arguments.until(beforeType);
    arguments.expect(beforeType);
    TypeName type = TypeNames.read(arguments);
    arguments.expectEnd();
    out.call(
        (operands, place) -> new Cast(operands.get(0), type, lenient, place),
        span,
        List.of(operand));
  }

  /**
   * Elasticsearch SQL extracts by the name of a function, as in {@code EXTRACT(DAY_OF_WEEK FROM
   * t)}.
   */
  private void extract() {
    if (arguments.peek(0).key().contains("_OF_")) {
      String function = arguments.next().text().toLowerCase(Locale.ROOT);
      arguments.next();
      out.call(Operators.call(function), span, List.of(arguments));
    } else {
      datePart("date_part");
    }
  }

  /** A call whose first argument is a date part, written as a word or a string. */
  private void datePart(String name) {
    Lexeme part = arguments.next();
    if (!part.isName() && part.kind() != Kind.STRING) {
      throw SyntaxErrors.unexpected(part);
    }
    arguments.next();
    SqlExpression text = new StringLiteral(part.text().toLowerCase(Locale.ROOT), part.span());
    out.call(
        (operands, place) -> Call.of(name, Operators.prepend(text, operands), place),
        span,
        arguments.split());
  }

  private void substring() {
    LexemeCursor text = arguments.until(cursor -> cursor.at("FROM") || cursor.at("FOR"));
    LexemeCursor start = arguments.take("FROM") ? arguments.until("FOR") : null;
    LexemeCursor length = arguments.take("FOR") ? arguments.until("FROM") : null;
    start = start == null && arguments.take("FROM") ? arguments.until("FOR") : start;
    arguments.expectEnd();
    List<LexemeCursor> parts = new ArrayList<>(List.of(text));
    parts.add(start != null ? start : LexemeCursor.number("1", span));
    if (length != null) {
      parts.add(length);
    }
    out.call(Operators.call("substring"), span, parts);
  }

  private void trim() {
    String name = "trim";
    if (arguments.has(1) && !arguments.peek(1).is(",") && !arguments.take("BOTH")) {
      name = arguments.take("LEADING") ? "ltrim" : arguments.take("TRAILING") ? "rtrim" : name;
    }
    LexemeCursor characters = arguments.contains("FROM") ? arguments.until("FROM") : null;
    arguments.take("FROM");
    List<LexemeCursor> parts = arguments.split();
    if (characters != null && characters.hasNext()) {
      parts.add(characters);
    }
    out.call(Operators.call(name), span, parts);
  }

  /** A list of names and values with the given symbol between each name and its value. */
  void struct(String separator) {
    List<Identifier> names = new ArrayList<>();
    List<LexemeCursor> values = arguments.split();
    for (LexemeCursor value : values) {
      Lexeme name = value.peek(0);
      if (!name.isName() && name.kind() != Kind.STRING) {
        throw value.expected("the name of a field");
      }
      names.add(name.identifier());
      boolean namedAfterColumn = group.is("(") && !value.has(1);
      if (!namedAfterColumn) {
        value.next();
        value.expect(separator);
      }
    }
    out.call((operands, place) -> new Struct(names, operands, place), span, values);
  }
}
