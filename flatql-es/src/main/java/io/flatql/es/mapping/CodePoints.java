package io.flatql.es.mapping;

import java.util.Comparator;

/** The order of names and keywords, which differs from that of {@link String#compareTo}. */
public final class CodePoints {
  public static final Comparator<String> ORDER =
      (left, right) -> {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
          if (left.charAt(i) != right.charAt(i)) {
            return Integer.compare(left.codePointAt(i), right.codePointAt(i));
          }
        }
        return Integer.compare(left.length(), right.length());
      };

  private CodePoints() {}

  /**
   * Whether any text compares with this one the same by UTF-16 units, as a runtime field compares
   * them, and by code points. The two orders agree below the surrogates.
   */
  public static boolean ordersAsUtf16(String text) {
    return text.chars().allMatch(unit -> unit < Character.MIN_SURROGATE);
  }
}
