package io.flatql.es.pushdown;

import io.flatql.engine.source.ScanRequest;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps queries from naming a field that a strict index does not map. An index can be set to fail
 * any search that names such a field. A search reaches every index of its table, so such a field
 * must not be named even for the indices that have it.
 */
public final class UnmappedFields {
  private static final Set<Capability> NAMING_COLUMNS =
      Set.of(Capability.SORTS, Capability.AGGREGATIONS, Capability.DOC_VALUES, Capability.ESQL);

  private UnmappedFields() {}

  /** The capabilities, less those that would name such a field among the columns of the scan. */
  public static Set<Capability> restrict(
      Set<Capability> capabilities, List<ConcreteIndex> table, ScanRequest scan) {
    if (table.stream().noneMatch(index -> index.profile().refusesUnmappedFields())) {
      return capabilities;
    }
    boolean anyRefused =
        table.stream()
            .map(ConcreteIndex::mapping)
            .distinct()
            .anyMatch(
                mapping ->
                    scan.columns().values().stream()
                        .anyMatch(
                            column ->
                                column.handle() instanceof String name
                                    && areRefused(mapping.field(name), table)));
    Set<Capability> left = EnumSet.noneOf(Capability.class);
    left.addAll(capabilities);
    left.removeIf(capability -> anyRefused && NAMING_COLUMNS.contains(capability));
    return left;
  }

  /** Whether some index refuses the name of the field, or of one of its multi-fields or members. */
  static boolean areRefused(@Nullable MappedField field, List<ConcreteIndex> table) {
    return field != null
        && table.stream()
            .anyMatch(index -> index.profile().refusesUnmappedFields() && !maps(index, field));
  }

  private static boolean maps(ConcreteIndex index, MappedField field) {
    MappedField own = index.mapping().field(field.name());
    return own != null
        && own.members().keySet().containsAll(field.members().keySet())
        && field.subFields().stream().allMatch(subField -> maps(index, subField));
  }
}
