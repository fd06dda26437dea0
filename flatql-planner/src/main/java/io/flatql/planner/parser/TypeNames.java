package io.flatql.planner.parser;

import io.flatql.planner.parser.Lexeme.Kind;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Cast;
import io.flatql.planner.syntax.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the name of a type, and leaves it to the binder to know it. */
final class TypeNames {
  private static final List<String> LATER_WORDS =
      List.of("PRECISION", "VARYING", "WITH TIME ZONE", "WITHOUT TIME ZONE");

  private TypeNames() {}

  /** Whether the cursor is at a typed literal, such as {@code DATE '2026-10-01'}. */
  static boolean startsLiteral(LexemeCursor cursor) {
    boolean zoned =
        (cursor.peek(1).is("WITH") || cursor.peek(1).is("WITHOUT"))
            && cursor.peek(2).is("TIME")
            && cursor.peek(3).is("ZONE");
    return cursor.peek(zoned ? 4 : cursor.at("DOUBLE", "PRECISION") ? 2 : 1).kind() == Kind.STRING;
  }

  static TypeName read(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    TypeName type =
        cursor.at("STRUCT", "(") || cursor.at("ROW", "(") ? struct(cursor) : simple(cursor);
    while (cursor.at("[") || cursor.at("ARRAY")) {
      // The size of an array, as in FLOAT[3], is not checked: it is a list.
      cursor.next();
      type = new TypeName.ListOf(type, cursor.since(first));
    }
    return type;
  }

  static SqlExpression cast(SqlExpression operand, String type) {
    return new Cast(
        operand, new TypeName.Simple(type, List.of(), operand.span()), false, operand.span());
  }

  private static TypeName simple(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    if (!first.isName()) {
      throw cursor.expected("a type");
    }
    String name = cursor.next().text().toUpperCase(Locale.ROOT) + laterWords(cursor);
    List<LexemeCursor> parts = cursor.at("(") ? cursor.next().entries() : List.of();
    List<Integer> arguments = parts.stream().map(part -> argument(part, first)).toList();
    return new TypeName.Simple(name + laterWords(cursor), arguments, cursor.since(first));
  }

  private static String laterWords(LexemeCursor cursor) {
    for (String words : LATER_WORDS) {
      if (cursor.take(words.split(" ", -1))) {
        return " " + words;
      }
    }
    return "";
  }

  private static int argument(LexemeCursor cursor, Lexeme type) {
    Lexeme argument = cursor.next();
    if (argument.kind() != Kind.NUMBER
        || !argument.text().matches("\\d{1,9}")
        || cursor.hasNext()) {
      throw SyntaxErrors.unsupported(
          "The type " + type.text() + " with these arguments",
          "a type takes only a precision and a scale",
          argument.span());
    }
    return Integer.parseInt(argument.text());
  }

  private static TypeName struct(LexemeCursor cursor) {
    Lexeme first = cursor.next();
    List<Identifier> names = new ArrayList<>();
    List<TypeName> types = new ArrayList<>();
    for (LexemeCursor field : cursor.next().inside().split()) {
      names.add(field.name());
      types.add(read(field));
      field.expectEnd();
    }
    return new TypeName.StructOf(names, types, cursor.since(first));
  }
}
