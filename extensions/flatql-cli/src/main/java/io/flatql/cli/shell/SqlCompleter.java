package io.flatql.cli.shell;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.cli.session.KnownNames;
import io.flatql.cli.text.TerminalText;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/**
 * Offers tables where one is due, and elsewhere the columns of the statement's tables, and
 * functions.
 */
final class SqlCompleter implements Completer {
  private static final Pattern BEFORE_TABLE =
      Pattern.compile("(?i)(\\b(from|join|describe|table)|\\\\(d|columns))\\s+$");

  /** The alias is only looked at, since it may be the JOIN that starts the next match. */
  private static final Pattern TABLE_REFERENCE =
      Pattern.compile(
          "(?i)\\b(?:from|join)\\s+(?:\"(?<quoted>[^\"]+)\"|(?<plain>[\\w.*-]+))"
              + "(?=\\s+(?:as\\s+)?(?<alias>\\w+)|)");

  private static final List<String> KEYWORDS =
      List.of(
          """
          SELECT DISTINCT FROM JOIN LEFT ASOF USING WHERE BETWEEN GROUP HAVING QUALIFY ORDER LIMIT
          PARTITION INTERVAL UNION WITH EXPLAIN ANALYZE DESCRIBE SHOW TABLES"""
              .split("\\s"));

  private final KnownNames names;

  SqlCompleter(KnownNames names) {
    this.names = names;
  }

  @Override
  public void complete(LineReader reader, ParsedLine input, List<Candidate> candidates) {
    String word = input.word();
    String before = input.line().substring(0, input.cursor() - word.length());
    if (word.startsWith("\\")) {
      Stream.of(ShellCommand.values())
          .forEach(command -> candidates.add(new Candidate(command.spelling())));
    } else if (BEFORE_TABLE.matcher(before).find()) {
      for (KnownNames.Entry table : orNone(names::tables)) {
        candidates.add(candidate(tableSpelling(table, word), "tables"));
      }
    } else {
      addColumns(input.line(), word, candidates);
      orNone(names::functions).forEach(name -> candidates.add(candidate(name + "(", "functions")));
      KEYWORDS.forEach(keyword -> candidates.add(candidate(keyword, "keywords")));
    }
  }

  /** A table such as logs-2026.10 needs no quotes, and people type it without them. */
  private static String tableSpelling(KnownNames.Entry table, String word) {
    if (word.startsWith("\"")) {
      return FlatQL.quote(table.name());
    }
    return table.name().matches("[a-z]\\w*-[\\w.-]*\\w") ? table.name() : table.sql();
  }

  private void addColumns(String sql, String word, List<Candidate> candidates) {
    Matcher reference = TABLE_REFERENCE.matcher(sql);
    while (reference.find()) {
      String table =
          Objects.requireNonNullElse(reference.group("quoted"), reference.group("plain"));
      String qualifier =
          Stream.of(reference.group("alias"), table)
              .filter(Objects::nonNull)
              .map(name -> name + ".")
              .filter(prefix -> word.regionMatches(true, 0, prefix, 0, prefix.length()))
              .findFirst()
              .orElse("");
      for (KnownNames.Entry column : orNone(() -> names.columns(table))) {
        candidates.add(candidate(qualifier + column.sql(), "columns"));
      }
    }
  }

  private static Candidate candidate(String sql, String group) {
    String text = TerminalText.escaped(sql);
    boolean addsSpace = !group.equals("functions") && !group.equals("columns");
    return new Candidate(text, text, group, null, null, null, addsSpace);
  }

  /** A half-typed statement names tables that do not exist, and Tab is no place for an error. */
  private static <T> List<T> orNone(Supplier<List<T>> names) {
    try {
      return names.get();
    } catch (FlatQLException unknown) {
      return List.of();
    }
  }
}
