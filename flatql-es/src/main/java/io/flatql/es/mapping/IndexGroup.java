package io.flatql.es.mapping;

import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Indices that map the columns of a scan alike, so that one request can serve them all. */
public record IndexGroup(List<ConcreteIndex> indices) {
  /** Splits the indices by how they map the columns. */
  public static List<IndexGroup> of(List<ConcreteIndex> indices, Collection<TableColumn> columns) {
    if (indices.size() == 1) {
      return List.of(new IndexGroup(indices));
    }
    Map<List<@Nullable MappedField>, List<ConcreteIndex>> byFields = new LinkedHashMap<>();
    IdentityHashMap<IndexMapping, List<ConcreteIndex>> byMapping = new IdentityHashMap<>();
    for (ConcreteIndex index : indices) {
      byMapping
          .computeIfAbsent(
              index.mapping(),
              mapping ->
                  byFields.computeIfAbsent(fields(mapping, columns), key -> new ArrayList<>()))
          .add(index);
    }
    return byFields.values().stream().map(IndexGroup::new).toList();
  }

  /**
   * The field that holds a column of the scan; null if these indices lack it, so that it is NULL,
   * or if the column is a predicate.
   */
  public @Nullable MappedField field(TableColumn column) {
    return field(indices.get(0).mapping(), column);
  }

  /** Whether a document of these indices may have several values in the field. */
  public boolean canHoldArray(MappedField field) {
    return field.type().canBeList()
        && !indices.stream().allMatch(index -> index.mapping().refusesArrays(field));
  }

  public int shards() {
    return indices.stream().mapToInt(ConcreteIndex::shards).sum();
  }

  public List<String> names() {
    return indices.stream().map(ConcreteIndex::name).toList();
  }

  /** The strictest of the indices' limits, such as {@link ConcreteIndex#maxResultWindow}. */
  public int least(ToIntFunction<ConcreteIndex> limit) {
    return indices.stream().mapToInt(limit).min().orElseThrow();
  }

  private static List<@Nullable MappedField> fields(
      IndexMapping mapping, Collection<TableColumn> columns) {
    List<@Nullable MappedField> fields = new ArrayList<>(columns.size());
    columns.forEach(column -> fields.add(field(mapping, column)));
    return fields;
  }

  /** The same, in the indices with that mapping. */
  public static @Nullable MappedField field(IndexMapping mapping, TableColumn column) {
    if (column.handle() instanceof ObjectMember member) {
      MappedField object = field(mapping, member.object());
      return object == null ? null : object.member(member.path());
    }
    if (column.handle() instanceof AlignedLeaf leaf) {
      return leaf.in(mapping);
    }
    MappedField field = column.handle() instanceof String name ? mapping.field(name) : null;
    SqlType element = column.type() instanceof ListType list ? list.element() : column.type();
    // Where another index has a leaf of that name, an index with an object there lacks the column.
    boolean isShadowed =
        field != null
            && field.type() == FieldType.OBJECT
            && !(element instanceof StructType)
            && element != ScalarType.JSON;
    return isShadowed ? null : field;
  }
}
