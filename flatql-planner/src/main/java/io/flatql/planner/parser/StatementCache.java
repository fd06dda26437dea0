package io.flatql.planner.parser;

import io.flatql.planner.syntax.SqlStatement;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements parsed most recently, by their text. A tree is immutable and holds no data. */
final class StatementCache {
  private static final int LONGEST_TEXT = 8_192;
  private static final int MOST_CHARACTERS = 131_072;

  private final Map<String, SqlStatement> statements = new LinkedHashMap<>(16, 0.75f, true);
  private int characters;

  synchronized @Nullable SqlStatement get(String text) {
    return statements.get(text);
  }

  synchronized void put(String text, SqlStatement statement) {
    if (text.length() > LONGEST_TEXT || statements.put(text, statement) != null) {
      return;
    }
    characters += text.length();
    Iterator<String> leastRecent = statements.keySet().iterator();
    while (characters > MOST_CHARACTERS) {
      characters -= leastRecent.next().length();
      leastRecent.remove();
    }
  }
}
