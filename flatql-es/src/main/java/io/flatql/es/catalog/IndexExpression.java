package io.flatql.es.catalog;

import io.flatql.es.mapping.Wildcards;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.Arrays;
import java.util.List;

/**
 * A table's name as the cluster reads it: names, patterns, date math and exclusions.
 *
 * @param parts what stands between the commas
 */
public record IndexExpression(List<String> parts) {
  static IndexExpression of(String name) {
    return new IndexExpression(Arrays.stream(name.split(",")).map(String::strip).toList());
  }

  /** Refuses a name that reaches beyond the cluster's own indices. */
  IndexExpression requireLocal() {
    for (String part : parts) {
      if (!isDateMath(part) && part.contains("::")) {
        throw new QueryException(
            ErrorCode.UNSUPPORTED,
            "\"%s\" has a selector, which is not supported. Name the data stream alone, or the"
                    .formatted(part)
                + " indices of its failure store (.fs-*)");
      }
      if (!isDateMath(part) && part.contains(":")) {
        throw new QueryException(
            ErrorCode.UNSUPPORTED,
            "\"" + part + "\" names a remote cluster, and cross-cluster search is not supported");
      }
    }
    return this;
  }

  /** The parts that add indices. */
  List<String> inclusions() {
    return parts.stream().filter(part -> !part.startsWith("-")).toList();
  }

  /** The same without its exclusion of that name, which may be given with or without the minus. */
  IndexExpression withoutExclusion(String name) {
    String exclusion = name.startsWith("-") ? name : "-" + name;
    return new IndexExpression(parts.stream().filter(part -> !part.equals(exclusion)).toList());
  }

  /** Whether it means the same when it is joined to other expressions, and at any time. */
  public boolean isComposable() {
    return parts.stream()
        .noneMatch(part -> part.startsWith("-") || part.equals("_all") || isDateMath(part));
  }

  /** Whether an index, alias or data stream of that name may be among those that it names. */
  boolean mayName(String name) {
    return namePatterns().stream().anyMatch(pattern -> Wildcards.matches(pattern, name));
  }

  /** Whether it surely names that index or data stream itself, and not only an alias of it. */
  boolean surelyNames(String name) {
    return isComposable()
        && parts.stream()
            // A pattern skips hidden indices, whose names start with a dot.
            .anyMatch(
                part -> name.startsWith(".") ? part.equals(name) : Wildcards.matches(part, name));
  }

  /** Patterns that between them match every name that it includes. */
  List<String> namePatterns() {
    return inclusions().stream()
        .map(part -> part.equals("_all") || isDateMath(part) ? "*" : part)
        .toList();
  }

  @Override
  public String toString() {
    return String.join(",", parts);
  }

  private static boolean isDateMath(String part) {
    return part.startsWith("<") || part.startsWith("-<");
  }
}
