package io.flatql.planner.syntax;

import io.flatql.planner.collect.Items;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** How names are compared: without regard to case, except that an exact spelling wins. */
public final class Identifiers {
  private Identifiers() {}

  public static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The position of the name, or -1. */
  public static int indexOf(List<String> names, String name) {
    int exact = names.indexOf(name);
    for (int i = 0; exact < 0 && i < names.size(); i++) {
      if (names.get(i).equalsIgnoreCase(name)) {
        return i;
      }
    }
    return exact;
  }

  public static String dotted(List<Identifier> parts) {
    return String.join(".", Items.map(parts, Identifier::text));
  }

  /**
   * The names, with a number added to each repetition: {@code a, a_1}.
   *
   * @param caseCounts the positions of names that may differ from another by case alone
   */
  public static List<String> madeUnique(List<String> names, IntPredicate caseCounts) {
    Set<String> unique = new LinkedHashSet<>();
    Set<String> folded = new HashSet<>();
    Map<String, Integer> repetitions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String candidate = name;
      while (caseCounts.test(i) ? unique.contains(candidate) : folded.contains(folded(candidate))) {
        candidate = name + "_" + repetitions.merge(folded(name), 1, Integer::sum);
      }
      unique.add(candidate);
      folded.add(folded(candidate));
    }
    return List.copyOf(unique);
  }
}
