package io.flatql.es.column;

import io.flatql.es.catalog.TableSchema;
import io.flatql.es.mapping.Wildcards;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The columns that the user has declared to be lists or scalars. A key is a table's name, the name
 * of an index behind it, or a pattern that matches either.
 */
public record ColumnDeclarations(Map<String, Set<String>> lists, Map<String, Set<String>> scalars) {
  public static final ColumnDeclarations NONE = new ColumnDeclarations(Map.of(), Map.of());

  Set<String> listsOf(TableSchema schema) {
    return columnsOf(schema, lists);
  }

  Set<String> scalarsOf(TableSchema schema) {
    return columnsOf(schema, scalars);
  }

  private static Set<String> columnsOf(TableSchema schema, Map<String, Set<String>> declared) {
    Set<String> columns = new HashSet<>();
    declared.forEach(
        (table, names) -> {
          String pattern = table.toLowerCase(Locale.ROOT);
          if (Wildcards.matches(pattern, schema.target().toLowerCase(Locale.ROOT))
              || schema.indices().stream()
                  .anyMatch(index -> Wildcards.matches(pattern, index.name()))) {
            columns.addAll(names);
          }
        });
    return columns;
  }
}
