package io.flatql.es.column;

import io.flatql.es.catalog.TableSchema;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The indices that give a table's columns their types in one statement. These are all of them,
 * unless they disagree on a column: an index that the time filters rule out then has no say.
 *
 * <p>The filters are known only once the statement is bound, and binding needs the types. So if
 * binding fails, the scope guesses each of the rival types in turn, and the first scan replaces the
 * guess by the indices that are really in range. Thread-safe.
 */
public final class TypeScope {
  private static final int MOST_GUESSES = 8;

  private final Set<Set<String>> guessed = new HashSet<>();

  /** Null stands for all. */
  private @Nullable Set<String> indices;

  private boolean isGuess;

  /** The scope with these indices, or with all if there are none. */
  public static TypeScope of(Set<String> indices) {
    TypeScope scope = new TypeScope();
    scope.indices = indices.isEmpty() ? null : indices;
    return scope;
  }

  /** Whether the indices that have a column give it different types. */
  public static boolean isDisputed(TableSchema schema, String column) {
    List<MappedField> fields = schema.fields(column);
    return fields.size() > 1 && fields.stream().map(TypeScope::typeOf).distinct().count() > 1;
  }

  /** The names of its indices; none if it has all. */
  public synchronized Set<String> indices() {
    return indices == null ? Set.of() : indices;
  }

  public synchronized List<ConcreteIndex> indicesOf(TableSchema schema) {
    Set<String> names = indices;
    return names == null
        ? schema.indices()
        : schema.indices().stream().filter(index -> names.contains(index.name())).toList();
  }

  /** The ways in which the indices in scope map a column, or all ways if none of them has it. */
  public synchronized List<MappedField> fields(TableSchema schema, String column) {
    if (indices == null || !isDisputed(schema, column)) {
      return schema.fields(column);
    }
    List<MappedField> fields =
        indicesOf(schema).stream()
            .map(index -> index.mapping().field(column))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return fields.isEmpty() ? schema.fields(column) : fields;
  }

  /** Adds the indices that a scan reads, in place of any guess. */
  public synchronized void include(List<ConcreteIndex> inRange) {
    // With nothing to read any type will do, so the present one stays.
    if (!inRange.isEmpty()) {
      Set<String> names = new HashSet<>(isGuess || indices == null ? Set.of() : indices);
      names.addAll(Items.map(inRange, ConcreteIndex::name));
      indices = names;
    }
    isGuess = false;
  }

  /**
   * Moves to the next guess after binding has failed, and after the last back to all indices, so
   * that the failure is reported as it first was.
   *
   * @return whether the scope has changed
   */
  public synchronized boolean guessAgain(TableSchema schema, Collection<String> columns) {
    if (indices != null && !isGuess) {
      return false;
    }
    for (String column : columns) {
      for (Set<String> rival : rivals(schema, column)) {
        if (guessed.size() < MOST_GUESSES && guessed.add(rival)) {
          indices = rival;
          isGuess = true;
          return true;
        }
      }
    }
    return dropGuess();
  }

  /** Gives up a guess that no scan has settled, and says whether there was one. */
  public synchronized boolean dropGuess() {
    boolean wasGuess = isGuess;
    if (wasGuess) {
      indices = null;
      isGuess = false;
    }
    return wasGuess;
  }

  /**
   * The indices that have a disputed column, by type. The last in order are likeliest the newest.
   */
  private static Collection<Set<String>> rivals(TableSchema schema, String column) {
    if (!isDisputed(schema, column)) {
      return List.of();
    }
    List<ConcreteIndex> newestFirst = new ArrayList<>(schema.indices());
    Collections.reverse(newestFirst);
    Map<Object, Set<String>> byType = new LinkedHashMap<>();
    for (ConcreteIndex index : newestFirst) {
      MappedField field = index.mapping().field(column);
      if (field != null) {
        byType.computeIfAbsent(typeOf(field), type -> new HashSet<>()).add(index.name());
      }
    }
    return byType.values();
  }

  /** Equal for fields that give a column the same type. */
  private static Object typeOf(MappedField field) {
    return field.members().isEmpty() ? field.type().sqlType() : field.type();
  }
}
