package io.flatql.planner.syntax;

import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Finds the tables that a statement names, without binding it. */
public final class TableNames {
  private TableNames() {}

  /** The names as they are written, less any that a common table has anywhere in the statement. */
  public static Set<String> in(SqlStatement statement) {
    Set<String> commonTables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> tables = find(statement, commonTables);
    tables.removeIf(commonTables::contains);
    return tables;
  }

  /** All the names that stand where a table does. */
  static Set<String> withCommonTables(SqlStatement statement) {
    return find(statement, new HashSet<>());
  }

  private static Set<String> find(SqlStatement statement, Set<String> commonTables) {
    Set<String> tables = new LinkedHashSet<>();
    Deque<Object> left = new ArrayDeque<>(List.of(statement));
    while (!left.isEmpty()) {
      Object node = left.remove();
      if (node instanceof SqlTable.Named table) {
        tables.add(table.name().text());
      } else if (node instanceof Chain.From from) {
        tables.add(from.table().text());
      } else if (node instanceof SqlQuery.CommonTable common) {
        commonTables.add(common.name().text());
      } else if (node instanceof Chain.With with) {
        commonTables.add(with.name().text());
      }
      addChildren(node, left);
    }
    return tables;
  }

  /** The syntax tree is made of records and lists, so reflection finds a subquery in any clause. */
  private static void addChildren(Object node, Deque<Object> nodes) {
    if (node instanceof List<?> list) {
      list.stream().filter(Objects::nonNull).forEach(nodes::add);
    } else if (node instanceof Record
        && !(node instanceof Arguments)
        && node.getClass().getPackageName().equals(TableNames.class.getPackageName())) {
      for (RecordComponent component : node.getClass().getRecordComponents()) {
        try {
          Object child = component.getAccessor().invoke(node);
          if (child != null) {
            nodes.add(child);
          }
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }
}
