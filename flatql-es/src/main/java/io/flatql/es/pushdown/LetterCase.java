package io.flatql.es.pushdown;

import io.flatql.engine.expression.text.Characters;
import io.flatql.planner.collect.Items;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is done to the case of a text before it is compared. Each maps one character to one. */
enum LetterCase {
  KEPT,
  LOWER,
  UPPER,
  /** At least as much as any way of ignoring case takes for the same letter. */
  FOLDED;

  /** No later code point has a case. */
  private static final int LAST_CASED = 0x1FFFF;

  /** For each result, the other characters that give it. It is built on first use. */
  private static final class Inverses {
    static final Map<LetterCase, Map<Integer, List<Integer>>> ALL =
        Stream.of(LOWER, UPPER, FOLDED).collect(Collectors.toMap(rule -> rule, Inverses::of));

    static Map<Integer, List<Integer>> of(LetterCase rule) {
      return IntStream.rangeClosed(0, LAST_CASED)
          .filter(character -> rule.apply(character) != character)
          .boxed()
          .collect(Collectors.groupingBy(rule::apply));
    }
  }

  /** The characters of a text that compare as equal to this character of a pattern. */
  List<Integer> sourcesOf(int character) {
    if (this == KEPT) {
      return List.of(character);
    }
    int result = this == FOLDED ? apply(character) : character;
    return Items.concat(
        apply(result) == result ? List.of(result) : List.<Integer>of(),
        Objects.requireNonNull(Inverses.ALL.get(this)).getOrDefault(result, List.of()));
  }

  private int apply(int character) {
    return switch (this) {
      case KEPT -> character;
      case LOWER -> Character.toLowerCase(character);
      case UPPER -> Characters.upper(character);
      case FOLDED -> Character.toLowerCase(Characters.upper(character));
    };
  }
}
