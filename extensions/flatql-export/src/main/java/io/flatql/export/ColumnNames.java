package io.flatql.export;

import io.flatql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Names for formats in which a column is found by its name alone. */
public final class ColumnNames {
  private ColumnNames() {}

  /**
   * The columns' names, with {@code _1}, {@code _2} and so on after those that repeat an earlier
   * one in any case.
   */
  public static List<String> distinct(List<Column> columns) {
    Set<String> reserved = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach(column -> reserved.add(column.name()));
    Map<String, Integer> suffixes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (Column column : columns) {
      String name = column.name();
      if (suffixes.putIfAbsent(name, 0) != null) {
        do {
          name = column.name() + "_" + suffixes.merge(column.name(), 1, Integer::sum);
        } while (!reserved.add(name));
      }
      names.add(name);
    }
    return names;
  }
}
