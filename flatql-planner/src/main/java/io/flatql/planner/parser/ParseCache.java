package io.flatql.planner.parser;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The trees that were parsed most recently, by their text. Nobody may change a tree. */
final class ParseCache<T> {
  /** No one text may take more than this share of the cache. */
  private static final int FEWEST_TEXTS = 16;

  private final Map<String, T> trees = new LinkedHashMap<>(16, 0.75f, true);
  private final int mostCharacters;
  private int characters;

  ParseCache(int mostCharacters) {
    this.mostCharacters = mostCharacters;
  }

  /** The tree of the text. The parser runs outside the lock, so statements do not wait for it. */
  T get(String text, Supplier<T> parser) {
    T tree = find(text);
    if (tree == null) {
      tree = parser.get();
      put(text, tree);
    }
    return tree;
  }

  private synchronized @Nullable T find(String text) {
    return trees.get(text);
  }

  private synchronized void put(String text, T tree) {
    if (text.length() > mostCharacters / FEWEST_TEXTS || trees.put(text, tree) != null) {
      return;
    }
    characters += text.length();
    Iterator<String> leastRecent = trees.keySet().iterator();
    while (characters > mostCharacters) {
      characters -= leastRecent.next().length();
      leastRecent.remove();
    }
  }
}
