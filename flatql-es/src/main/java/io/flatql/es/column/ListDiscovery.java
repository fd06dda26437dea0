package io.flatql.es.column;

import io.flatql.es.catalog.TableSchema;
import io.flatql.es.decode.FoundArray;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Marks a field as a list when a read finds an array in it, and then restarts or fails the
 * statement.
 */
public final class ListDiscovery {
  private final TableSchema schema;
  private final ColumnTypes types;
  private final Set<String> statementLists;

  public ListDiscovery(TableSchema schema, ColumnTypes types, Set<String> statementLists) {
    this.statementLists = statementLists;
    this.schema = schema;
    this.types = types;
  }

  /** The advice for a user whose statement cannot start again, because it has handed out rows. */
  public static String howToDeclare(String field) {
    return ". It is a LIST from now on, so run the statement again; for len(x) or x[1] it must"
        + " be declared. To declare it one, use the listColumns option, or add \"%s\" to _meta.flatql.lists in the mapping"
            .formatted(field);
  }

  /**
   * Returns what to throw.
   *
   * @param isFrozen whether splits share the schema, so that it cannot change
   */
  public QueryException learn(IndexGroup group, List<FoundArray> arrays, boolean isFrozen) {
    for (FoundArray array : arrays) {
      if (types.isDeclaredScalar(array.field())) {
        return new QueryException(
            ErrorCode.UNREADABLE_FIELD, describe(array) + ", but is declared scalar");
      }
    }
    FoundArray first = arrays.get(0);
    if (isFrozen) {
      return new QueryException(
          ErrorCode.SCHEMA_CHANGED,
          describe(first)
              + ", which the sample missed. Declare it a list, and split the statement again");
    }
    boolean isNew = false;
    for (FoundArray array : arrays) {
      String field = array.field().name();
      String name = array.isMember() ? ColumnTypes.asMember(field) : field;
      isNew |= statementLists.add(name);
      for (ConcreteIndex index : group.indices()) {
        if (array.index() == null || index.name().equals(array.index())) {
          schema.notes(index).listsFoundByReads().add(name);
        }
      }
    }
    String reason = describe(first) + howToDeclare(first.field().name());
    return isNew ? ReplanException.forNewList(reason) : new ReplanException(reason);
  }

  private String describe(FoundArray array) {
    return "%s has several values in %s of %s"
        .formatted(
            array.field().name(),
            array.id() == null ? "a document" : "document \"" + array.id() + "\"",
            Objects.requireNonNullElse(array.index(), schema.target()));
  }
}
