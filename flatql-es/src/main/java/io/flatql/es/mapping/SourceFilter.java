package io.flatql.es.mapping;

import java.util.List;

/** The {@code includes} and {@code excludes} of a mapping's {@code _source}. */
record SourceFilter(List<String> includes, List<String> excludes) {
  /** Whether {@code _source} keeps the field, or some part of it. */
  boolean keeps(String name) {
    boolean isIncluded =
        includes.isEmpty()
            || covers(includes, name)
            || includes.stream().anyMatch(pattern -> pattern.startsWith(name + "."));
    return isIncluded && !covers(excludes, name);
  }

  /** Whether a pattern names the field or an object that holds it. */
  private static boolean covers(List<String> patterns, String name) {
    return patterns.stream()
        .anyMatch(
            pattern -> Wildcards.matches(pattern, name) || Wildcards.matches(pattern + ".*", name));
  }
}
