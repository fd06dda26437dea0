package io.flatql.planner.parser;

import io.flatql.planner.expression.Frame.BoundKind;
import io.flatql.planner.expression.Frame.Exclusion;
import io.flatql.planner.expression.Frame.Unit;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.QueryBody.NamedWindow;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.WindowSpec;
import io.flatql.planner.syntax.WindowSpec.Bound;
import io.flatql.planner.syntax.WindowSpec.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.WindowElement;
import net.sf.jsqlparser.expression.WindowOffset;
import net.sf.jsqlparser.parser.CCJSqlParser;

/** Window definitions. JSQLParser reads each one apart, less the name of the window it extends. */
final class Windows {
  private static final List<String> UNITS = List.of("ROWS", "RANGE", "GROUPS");
  private static final List<String> EXCLUSIONS =
      List.of("EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES", "EXCLUDE NO OTHERS");
  private static final TokenStream.Rule<WindowDefinition> DEFINITION =
      new TokenStream.Rule<>(CCJSqlParser::windowDefinition);

  private final TokenStream stream = new TokenStream();
  private final ExpressionTokens tokens = new ExpressionTokens(stream);
  private final ExpressionConverter converter = new ExpressionConverter(stream);

  private Windows() {}

  /** Reads the name of a window, or a definition in parentheses. */
  static WindowSpec read(LexemeCursor cursor) {
    if (cursor.at("(")) {
      return new Windows().definition(cursor.next());
    }
    Identifier name = cursor.name();
    return new WindowSpec(name, List.of(), List.of(), null, name.span());
  }

  /** Reads the entries of a {@code WINDOW} clause. */
  static List<NamedWindow> clause(LexemeCursor cursor) {
    List<NamedWindow> windows = new ArrayList<>();
    for (LexemeCursor entry : cursor.split()) {
      Identifier name = entry.name();
      entry.expect("AS");
      windows.add(new NamedWindow(name, new Windows().definition(entry.expect("("))));
      entry.expectEnd();
    }
    return windows;
  }

  private WindowSpec definition(Lexeme group) {
    LexemeCursor cursor = group.inside();
    boolean named =
        cursor.peek(0).isName()
            && !cursor.peek(1).is("BY")
            && !UNITS.contains(cursor.peek(0).key());
    Identifier base = named ? cursor.name() : null;
    stream.keyword("(", group.span());
    keys(cursor, "PARTITION BY", tokens::expression);
    keys(cursor, "ORDER BY", tokens::sortKey);
    if (anyKeyword(cursor, UNITS)) {
      writeFrame(cursor);
    }
    cursor.expectEnd();
    stream.keyword(")", group.span());
    return stream.parse(
        DEFINITION,
        window ->
            new WindowSpec(
                base,
                converter.expressions(window.getPartitionExpressionList()),
                converter.orderItems(window.getOrderByElements()),
                window.getWindowElement() == null ? null : frame(window.getWindowElement()),
                group.span()));
  }

  private void keys(LexemeCursor cursor, String phrase, Consumer<LexemeCursor> key) {
    if (tokens.keyword(cursor, phrase)) {
      do {
        key.accept(cursor);
      } while (tokens.keyword(cursor, ","));
    }
  }

  private void writeFrame(LexemeCursor cursor) {
    boolean between = tokens.keyword(cursor, "BETWEEN");
    writeBound(cursor);
    if (between) {
      stream.keyword("AND", cursor.expect("AND").span());
      writeBound(cursor);
    }
    anyKeyword(cursor, EXCLUSIONS);
  }

  private void writeBound(LexemeCursor cursor) {
    if (tokens.keyword(cursor, "CURRENT ROW")) {
      return;
    }
    if (!tokens.keyword(cursor, "UNBOUNDED")) {
      tokens.chain(cursor);
    }
    if (!anyKeyword(cursor, List.of("PRECEDING", "FOLLOWING"))) {
      throw cursor.expected("PRECEDING or FOLLOWING");
    }
  }

  private boolean anyKeyword(LexemeCursor cursor, List<String> phrases) {
    return phrases.stream().anyMatch(phrase -> tokens.keyword(cursor, phrase));
  }

  private Frame frame(WindowElement frame) {
    boolean between = frame.getRange() != null;
    return new Frame(
        Unit.valueOf(frame.getType().name()),
        bound(between ? frame.getRange().getStart() : frame.getOffset()),
        between ? bound(frame.getRange().getEnd()) : new Bound(BoundKind.CURRENT_ROW, null),
        frame.getExclusion() == null
            ? Exclusion.NO_OTHERS
            : Exclusion.valueOf(frame.getExclusion().name()));
  }

  private Bound bound(WindowOffset bound) {
    SqlExpression offset = converter.optional(bound.getExpression());
    BoundKind kind =
        switch (bound.getType()) {
          case CURRENT -> BoundKind.CURRENT_ROW;
          case PRECEDING -> offset == null ? BoundKind.UNBOUNDED_PRECEDING : BoundKind.PRECEDING;
          case FOLLOWING -> offset == null ? BoundKind.UNBOUNDED_FOLLOWING : BoundKind.FOLLOWING;
          case EXPR -> throw stream.misread();
        };
    return new Bound(kind, offset);
  }
}
