package io.flatql.planner.error;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Finds the names that a user may have meant. */
public final class Names {
  private static final int MOST_SUGGESTIONS = 3;

  /** Among more names than this, the closest of the unlike ones is no help. */
  private static final int FEW_NAMES = 30;

  private static final int LONGEST_COMPARED = 256;

  private Names() {}

  /** The few known names that are closest in spelling, best first. */
  public static List<String> nearest(String name, Collection<String> known) {
    record Candidate(String name, int distance) {}
    int[] wanted = letters(name);
    int farthest = Math.max(1, wanted.length * 2 / 5);
    return known.stream()
        .distinct()
        .map(candidate -> new Candidate(candidate, distance(wanted, letters(candidate))))
        .filter(
            candidate ->
                known.size() <= FEW_NAMES
                    || candidate.distance() <= farthest
                    || holds(candidate.name(), name))
        .sorted(Comparator.comparingInt(Candidate::distance).thenComparing(Candidate::name))
        .limit(MOST_SUGGESTIONS)
        .map(Candidate::name)
        .toList();
  }

  /** One letter wrong, missing or extra, or two swapped. */
  public static boolean isOneSlipFrom(String word, String meant) {
    if (Math.abs(word.length() - meant.length()) > 1) {
      return false;
    }
    int distance = editDistance(word.chars().toArray(), meant.chars().toArray(), steps -> {});
    return distance == 1
        || (distance == 2
            && Arrays.equals(word.chars().sorted().toArray(), meant.chars().sorted().toArray()));
  }

  private static boolean holds(String known, String part) {
    return known.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT));
  }

  /** A name that lacks only its beginning, as Berlin does of Europe/Berlin, is one slip away. */
  private static int distance(int[] wanted, int[] known) {
    int start = known.length - wanted.length;
    boolean isEnding =
        wanted.length > 1
            && start > 0
            && Arrays.equals(wanted, 0, wanted.length, known, start, known.length);
    return isEnding ? 1 : editDistance(wanted, known, steps -> {});
  }

  /** The Levenshtein distance between two sequences. Progress is told of the steps as they go. */
  public static int editDistance(int[] left, int[] right, LongConsumer progress) {
    int[] row = IntStream.rangeClosed(0, right.length).toArray();
    for (int i = 0; i < left.length; i++) {
      progress.accept(right.length);
      int diagonal = row[0];
      row[0] = i + 1;
      for (int j = 0; j < right.length; j++) {
        int replaced = diagonal + (left[i] == right[j] ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[right.length];
  }

  private static int[] letters(String name) {
    return name.toLowerCase(Locale.ROOT).codePoints().limit(LONGEST_COMPARED).toArray();
  }
}
