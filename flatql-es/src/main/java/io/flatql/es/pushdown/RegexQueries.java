package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;

/** Writes {@code regexp} queries that are small enough for the cluster to accept. */
final class RegexQueries {
  /** Each class or wildcard can double the automaton that the cluster builds. */
  private static final int MOST_CLASSES = 7;

  private static final int MOST_LETTERS = 128;

  /** Each clause walks the field's terms, unless its pattern starts with letters. */
  private static final int MOST_CLAUSES = 32;

  private RegexQueries() {}

  /** The documents in which a term of the field matches. */
  static GradedQuery translate(String field, ValueTest.Matches test, IndexLimits limits) {
    boolean isExact = test.isExact();
    List<String> patterns = new ArrayList<>();
    boolean lastIsPlain = false;
    for (RegexTree option : test.options()) {
      if (option.equals(RegexTree.Choice.NOTHING)) {
        continue;
      }
      RegexTree tree = isSmall(option) ? option : loosened(option);
      String pattern = tree.syntax();
      isExact &= tree.equals(option);
      if (!isExact && tree.count(RegexTree.Letter.class) == 0) {
        return GradedQuery.notPushed("the pattern has no text to search for");
      }
      // Options without classes add up, and do not multiply, so they can share a clause.
      boolean isPlain = tree.count(RegexTree.CharacterClass.class) == 0;
      int last = patterns.size() - 1;
      if (isPlain
          && lastIsPlain
          && patterns.get(last).length() + pattern.length() < limits.maxRegexLength()) {
        patterns.set(last, patterns.get(last) + "|" + pattern);
      } else {
        patterns.add(pattern);
      }
      lastIsPlain = isPlain;
      if (patterns.size() > MOST_CLAUSES
          || pattern.length() > limits.maxRegexLength()
          || !KeywordQueries.isWellFormed(pattern)) {
        return GradedQuery.notPushed("the pattern is too long for the cluster");
      }
    }
    JsonNode query = Dsl.or(Items.map(patterns, (String pattern) -> Dsl.regexp(field, pattern)));
    return isExact
        ? GradedQuery.exact(query)
        : GradedQuery.superset(query, "the cluster matches a wider pattern");
  }

  private static boolean isSmall(RegexTree tree) {
    return tree.count(RegexTree.CharacterClass.class) + tree.count(RegexTree.Choice.class)
            <= MOST_CLASSES
        && tree.count(RegexTree.Letter.class) <= MOST_LETTERS;
  }

  /** As many of the letters that every match has as fit, with any text in place of the rest. */
  private static RegexTree loosened(RegexTree tree) {
    RegexTree fitting = RegexTree.Repeat.ANY_TEXT;
    List<RegexTree> kept = new ArrayList<>();
    for (RegexTree part :
        tree instanceof RegexTree.Sequence sequence ? sequence.parts() : List.of(tree)) {
      kept.add(part instanceof RegexTree.Letter ? part : RegexTree.Repeat.ANY_TEXT);
      RegexTree longer = RegexTree.sequence(Items.concat(kept, List.of(RegexTree.Repeat.ANY_TEXT)));
      if (!isSmall(longer)) {
        break;
      }
      fitting = longer;
    }
    return fitting;
  }
}
