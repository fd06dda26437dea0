package io.flatql.jdbc;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement as a JDBC caller wrote it, with escapes such as <code>{d '2026-03-01'}</code>
 * replaced by their plain forms. A STRUCT literal has a colon after its first word, so it is never
 * taken for an escape.
 *
 * @param parameters how many values the statement takes
 */
record JdbcSql(String text, int parameters) {
  /** An escape's start, a parameter, a comment, quoted text, a word, or any other character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
            \\{ \\s*+ (?<escape> (?: ts | t | d | fn | oj | limit | escape | call ) \\b | \\? \\s*+ = ) (?! \\s*+ : )
          | [?$] (?<number> [1-9] \\d{0,5} )
          | (?<comment> --[^\\r\\n]*+ | /\\* )
          | e' (?: [^'\\\\]++ | \\\\. | '' )*+ '?+ | '[^']*+'?+ | "[^"]*+"?+ | `[^`]*+`?+
          | (?<tag> \\$ (?: [a-z_] \\w*+ )? \\$ ) .*? (?: \\k<tag> | \\z )
          | \\w [\\w$]*+ | .""",
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");
  private static final int DEEPEST_NESTING = 200;

  static JdbcSql of(String sql) throws SQLException {
    Deque<Escape> enclosing = new ArrayDeque<>();
    Escape current = new Escape("");
    int parameters = 0;
    Matcher token = TOKEN.matcher(sql);
    int end = 0;
    while (token.find(end)) {
      String text = token.group();
      end = text.equals("/*") ? endOfComment(sql, token.start()) : token.end();
      if (token.group("escape") != null) {
        if (enclosing.size() == DEEPEST_NESTING) {
          throw new SQLException("Escapes are nested over " + DEEPEST_NESTING + " deep", "54001");
        }
        enclosing.push(current);
        current = new Escape(token.group("escape").toLowerCase(Locale.ROOT));
      } else if (text.equals("}") && current.depth == 0 && !enclosing.isEmpty()) {
        String plain = current.plainForm();
        current = enclosing.pop();
        current.body.append(' ').append(plain).append(' ');
      } else if (token.group("comment") != null) {
        current.body.append(enclosing.isEmpty() ? sql.substring(token.start(), end) : " ");
      } else {
        if (token.group("number") != null) {
          parameters = Math.max(parameters, Integer.parseInt(token.group("number")));
        } else if (text.equals("?")) {
          parameters++;
        }
        current.add(text);
      }
    }
    if (!enclosing.isEmpty()) {
      throw new SQLSyntaxErrorException(
          "The escape {" + current.keyword + " is never closed", "42000");
    }
    return new JdbcSql(current.body.toString(), parameters);
  }

  /** The plain form alone. A statement without a brace is not scanned. */
  static String plain(String sql) throws SQLException {
    return sql.indexOf('{') < 0 ? sql : of(sql).text();
  }

  /** Block comments nest. */
  private static int endOfComment(String sql, int start) {
    Matcher mark = COMMENT_MARK.matcher(sql).region(start, sql.length());
    int depth = 0;
    while (mark.find()) {
      depth += mark.group().equals("/*") ? 1 : -1;
      if (depth == 0) {
        return mark.end();
      }
    }
    return sql.length();
  }

  /** The text of one escape so far, or with no keyword, that of the whole statement. */
  private static final class Escape {
    final String keyword;
    final StringBuilder body = new StringBuilder();

    /** Where the outermost brackets open and close, and where the commas between them are. */
    final List<Integer> separators = new ArrayList<>();

    int depth;

    Escape(String keyword) {
      this.keyword = keyword;
    }

    void add(String token) {
      boolean separates =
          switch (token) {
            case "(", "[", "{" -> depth++ == 0;
            case ")", "]", "}" -> --depth == 0;
            case "," -> depth == 1;
            default -> false;
          };
      if (separates) {
        separators.add(body.length());
      }
      body.append(token);
    }

    String plainForm() throws SQLException {
      return switch (keyword) {
        case "d" -> "DATE " + body;
        case "t" -> "TIME " + body;
        case "ts" -> "TIMESTAMP " + body;
        case "limit" -> "LIMIT " + body;
        case "escape" -> "ESCAPE " + body;
        case "oj" -> "(" + body + ")";
        case "fn" -> "(" + function() + ")";
        default -> throw SqlErrors.unsupported("Stored procedures");
      };
    }

    private String function() {
      if (separators.size() < 2
          || !body.substring(separators.get(separators.size() - 1) + 1).isBlank()) {
        return body.toString();
      }
      List<String> arguments = new ArrayList<>();
      for (int i = 1; i < separators.size(); i++) {
        arguments.add(body.substring(separators.get(i - 1) + 1, separators.get(i)).strip());
      }
      arguments.remove("");
      return EscapeFunctions.translate(body.substring(0, separators.get(0)).strip(), arguments)
          .orElseGet(body::toString);
    }
  }
}
