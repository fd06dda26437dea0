package io.flatql.benchmarks.measure;

import java.util.regex.Pattern;

/** Varies the literals of a statement from run to run, so that no cache has seen it. */
public final class Literals {
  private static final Pattern RANGE = Pattern.compile("\\{(\\d+)\\.\\.(\\d+)}");

  private Literals() {}

  /**
   * Replaces each {@code {low..high}} by a number in that range. Equal ranges get equal numbers, so
   * two spellings of a question stay the same question.
   */
  public static String fill(String template, int run) {
    return RANGE
        .matcher(template)
        .replaceAll(
            range -> {
              long low = Long.parseLong(range.group(1));
              long high = Long.parseLong(range.group(2));
              return String.valueOf(low + run % (high - low + 1));
            });
  }
}
