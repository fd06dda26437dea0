package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.SqlTable.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The words that join a table to those before it. JSQLParser knows only some of their combinations
 * and takes others for an alias, so it is given a bare {@code JOIN} and they travel with the table.
 */
record JoinWords(Form form, JoinKind kind, boolean asOf) {
  static final JoinWords COMMA = new JoinWords(Form.COMMA, JoinKind.INNER, false);

  private static final Set<String> WORDS =
      Set.of(
          "GLOBAL",
          "NATURAL",
          "ASOF",
          "CROSS",
          "INNER",
          "LEFT",
          "RIGHT",
          "FULL",
          "OUTER",
          "SEMI",
          "ANTI",
          "ALL",
          "ANY",
          "ARRAY",
          "POSITIONAL",
          "PASTE");
  private static final int MOST_WORDS = 5;

  /** Where the pairing of rows comes from. */
  enum Form {
    COMMA,
    CROSS,
    NATURAL,
    CONDITION
  }

  static boolean startAt(LexemeCursor cursor) {
    int ahead = 0;
    while (ahead < MOST_WORDS && WORDS.contains(cursor.peek(ahead).key())) {
      ahead++;
    }
    return cursor.peek(ahead).is("JOIN");
  }

  /** Reads up to and including {@code JOIN}. */
  static JoinWords read(LexemeCursor cursor) {
    Lexeme first = cursor.peek(0);
    List<String> words = new ArrayList<>();
    while (!cursor.take("JOIN")) {
      words.add(cursor.next().key());
    }
    Span span = cursor.since(first);
    words.removeAll(List.of("GLOBAL", "ALL"));
    boolean asOf = words.remove("ASOF");
    Form form =
        !asOf && words.remove("NATURAL")
            ? Form.NATURAL
            : !asOf && words.equals(List.of("CROSS")) ? Form.CROSS : Form.CONDITION;
    return new JoinWords(form, form == Form.CROSS ? JoinKind.INNER : kind(words, span), asOf);
  }

  private static JoinKind kind(List<String> words, Span span) {
    String spelling = String.join(" ", words);
    return switch (spelling) {
      case "", "INNER" -> JoinKind.INNER;
      case "LEFT", "LEFT OUTER" -> JoinKind.LEFT;
      case "RIGHT", "RIGHT OUTER" -> JoinKind.RIGHT;
      case "FULL", "FULL OUTER" -> JoinKind.FULL;
      case "SEMI", "LEFT SEMI", "SEMI LEFT" -> JoinKind.SEMI;
      case "ANTI", "LEFT ANTI", "ANTI LEFT" -> JoinKind.ANTI;
      default -> throw SyntaxErrors.unsupported(spelling + " JOIN", wayOut(words), span);
    };
  }

  private static String wayOut(List<String> words) {
    if (words.contains("ARRAY")) {
      return "use CROSS JOIN UNNEST(list) AS t(element)";
    } else if (words.contains("ANY")) {
      return "use a SEMI JOIN, or join to a subquery with DISTINCT ON (key)";
    } else if (words.contains("SEMI") || words.contains("ANTI")) {
      return "swap the tables and use SEMI JOIN or ANTI JOIN";
    }
    return "use an INNER, LEFT, RIGHT, FULL, CROSS, SEMI, ANTI or ASOF join";
  }
}
