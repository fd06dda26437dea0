package io.flatql.planner.error;

/** The wording of amounts in messages. */
public final class Nouns {
  private Nouns() {}

  /** Such as "1 row" or "2 rows". */
  public static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
