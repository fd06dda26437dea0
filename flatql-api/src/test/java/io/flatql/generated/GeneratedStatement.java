package io.flatql.generated;

/**
 * A statement in both spellings. They differ only where FlatQL compares a list with a scalar.
 *
 * @param ordered whether its ORDER BY fixes the order of all rows
 */
public record GeneratedStatement(String flatql, String duckDb, boolean ordered) {
  static GeneratedStatement of(String text, boolean ordered) {
    String either = "«([^¦]*)¦([^»]*)»";
    return new GeneratedStatement(
        text.replaceAll(either, "$1"), text.replaceAll(either, "$2"), ordered);
  }

  static String spelt(String inFlatql, String inDuckDb) {
    return "«" + inFlatql + "¦" + inDuckDb + "»";
  }
}
