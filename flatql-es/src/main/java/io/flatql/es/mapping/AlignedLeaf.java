package io.flatql.es.mapping;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The handle of a column that holds a leaf of an array of objects, padded with NULLs so that it
 * stays in step with the other leaves that are unnested beside it.
 *
 * @param leaves all those leaves, which share the first part of their names
 */
public record AlignedLeaf(String name, List<String> leaves) {
  /** The field that is read in an index. Its first member is the leaf itself. */
  @Nullable MappedField in(IndexMapping mapping) {
    MappedField own = mapping.field(name);
    if (own == null || !canAlign(own)) {
      return own;
    }
    String object = topObject(own.name());
    Map<String, MappedField> members = new LinkedHashMap<>(Map.of(own.name(), own));
    for (String leaf : leaves) {
      MappedField field = mapping.field(leaf);
      if (field != null && canAlign(field) && topObject(field.name()).equals(object)) {
        members.putIfAbsent(field.name(), field);
      }
    }
    return members.size() == 1
        ? own
        : MappedField.composite(object, FieldType.ALIGNED_LEAF, own.origin(), members);
  }

  /** The outermost object that holds a field, or the field itself if there is none. */
  public static String topObject(String field) {
    return field.split("\\.", 2)[0];
  }

  private static boolean canAlign(MappedField field) {
    FieldType type = field.type();
    return field.origin().isInSource()
        && type.canBeList()
        && type != FieldType.OBJECT
        && !type.isCoordinate();
  }
}
