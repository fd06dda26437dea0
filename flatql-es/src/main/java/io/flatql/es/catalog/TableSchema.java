package io.flatql.es.catalog;

import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The indices and fields of a table at one moment, shared between statements. Thread-safe. */
public final class TableSchema {
  private final String target;
  private final List<ConcreteIndex> indices;
  private final Map<String, IndexVersion> versions;
  private final Map<String, IndexNotes> notes = new HashMap<>();
  private final IndexExpression expression;
  private final boolean isSmall;
  private final long loadedAt = System.nanoTime();
  private final Object rowsKey;
  private final LiveSearches liveSearches;
  private final List<IndexMapping> mappings;
  private final List<String> listedNames;

  /** Every name that is spelled out in a mapping, by its lower case. */
  private final Map<String, List<String>> spellings = new HashMap<>();

  private final Map<String, List<MappedField>> variants = new ConcurrentHashMap<>();

  /**
   * Gathers the indices' columns.
   *
   * @param isSmall whether their description is short enough to ask for with every statement
   */
  public TableSchema(
      String target,
      List<ConcreteIndex> indices,
      Map<String, IndexVersion> versions,
      boolean isSmall,
      SchemaCache cache) {
    this.target = target;
    this.indices = indices;
    this.versions = versions;
    this.isSmall = isSmall;
    this.expression = IndexExpression.of(target);
    this.liveSearches = new LiveSearches(target, indices, versions);
    boolean showsAll =
        versions.entrySet().stream()
            .allMatch(index -> index.getValue().isShownWhole(index.getKey(), expression));
    this.rowsKey = showsAll ? indices.stream().map(ConcreteIndex::uuid).toList() : target;
    indices.forEach(index -> notes.put(index.name(), cache.notes(index.uuid())));
    this.mappings = indices.stream().map(ConcreteIndex::mapping).distinct().toList();
    Set<String> names = new HashSet<>();
    mappings.forEach(mapping -> names.addAll(mapping.listed().keySet()));
    this.listedNames = names.stream().sorted(CodePoints.ORDER).toList();
    mappings.forEach(mapping -> names.addAll(mapping.unlisted().keySet()));
    mappings.forEach(mapping -> names.addAll(mapping.objectNames()));
    names.addAll(IndexMapping.METADATA.keySet());
    for (String name : names) {
      spellings.computeIfAbsent(lower(name), key -> new ArrayList<>(1)).add(name);
    }
  }

  /** The name to search. */
  public String target() {
    return target;
  }

  public List<ConcreteIndex> indices() {
    return indices;
  }

  /** The distinct mappings. */
  public List<IndexMapping> mappings() {
    return mappings;
  }

  public Map<String, IndexVersion> versions() {
    return versions;
  }

  public IndexVersion version(ConcreteIndex index) {
    return Objects.requireNonNull(versions.get(index.name()));
  }

  /** Whether documents have shown something, since these fields were read, that changes them. */
  public boolean isContradicted() {
    return indices.stream()
        .anyMatch(
            index ->
                !notes(index)
                    .correct(index.mapping().settings())
                    .equals(index.mapping().settings()));
  }

  public IndexNotes notes(ConcreteIndex index) {
    return Objects.requireNonNull(notes.get(index.name()));
  }

  public boolean isSmall() {
    return isSmall;
  }

  public Duration age() {
    return Duration.ofNanos(System.nanoTime() - loadedAt);
  }

  public IndexExpression expression() {
    return expression;
  }

  /** Equal for tables that show the same rows: the same indices, with no filter. */
  public Object rowsKey() {
    return rowsKey;
  }

  public LiveSearches liveSearches() {
    return liveSearches;
  }

  /** The columns of {@code *}, in order. */
  public List<String> listedNames() {
    return listedNames;
  }

  /** The columns that a name may mean: the one spelled so, or else all that differ by case. */
  public List<String> resolve(String name) {
    List<String> found = spellings.getOrDefault(lower(name), List.of());
    if (!found.isEmpty()) {
      return found.contains(name) ? List.of(name) : found;
    }
    for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
      String key = name.substring(dot);
      List<String> keys =
          spellings.getOrDefault(lower(name.substring(0, dot)), List.of()).stream()
              .map(root -> root + key)
              .filter(column -> fields(column).stream().anyMatch(TableSchema::isPartOfLeaf))
              .toList();
      if (!keys.isEmpty()) {
        return keys.contains(name) ? List.of(name) : keys;
      }
    }
    return List.of();
  }

  /** The different ways in which the indices that have a column map it. */
  public List<MappedField> fields(String column) {
    return spellings.containsKey(lower(column))
        ? variants.computeIfAbsent(column, this::findFields)
        : findFields(column);
  }

  private List<MappedField> findFields(String column) {
    Set<MappedField> fields = new LinkedHashSet<>();
    for (IndexMapping mapping : mappings) {
      MappedField field = mapping.field(column);
      if (field != null) {
        fields.add(field);
      }
    }
    return List.copyOf(fields);
  }

  /** The members of a nested field are reached by UNNEST, and are not columns. */
  private static boolean isPartOfLeaf(MappedField field) {
    return field.type() == FieldType.FLATTENED_KEY || field.type().isCoordinate();
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
