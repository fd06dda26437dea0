package io.flatql.planner.catalog;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table as one statement sees it. */
public interface Table {
  String name();

  /** The columns that {@code *} lists, in order. */
  List<TableColumn> columns();

  /**
   * The column of that name, dotted or not, including those that {@code *} leaves out. Case does
   * not matter unless two columns differ by case alone.
   */
  Optional<TableColumn> column(String name);

  /**
   * An object whose leaves are columns, as one value. A name means it only if it means nothing
   * else, so that {@code host.name AS host} and a joined table's {@code host} keep their meaning.
   */
  default Optional<TableColumn> object(String name) {
    return Optional.empty();
  }

  /** A BOOLEAN column, never NULL, that says whether the row meets a source's own predicate. */
  default TableColumn predicate(SourcePredicate predicate) {
    throw new QueryException(
        ErrorCode.UNSUPPORTED, predicate + " needs an index, and " + name() + " is not one");
  }

  /**
   * Says that the statement uses a scalar column as a list.
   *
   * @throws ReplanException if the column is a list from now on
   */
  default void requireList(TableColumn column) {}

  /**
   * Says that the statement's meaning depends on whether the column, or a member of it, is a list,
   * as that of {@code len(x)} does. What earlier statements found in it must then not count.
   *
   * @throws ReplanException if the column has another type from now on
   */
  default void ignoreEarlierReads(TableColumn column) {}

  /**
   * The column to unnest in place of a list, so that it stays in step with other lists from the
   * same array of objects. It has a NULL wherever only they have a value.
   *
   * @param beside all the table's lists that are unnested side by side, this one included
   */
  default TableColumn aligned(TableColumn list, List<TableColumn> beside) {
    return list;
  }

  /** A LIST column with the positions, from 1, of the objects that match. It is never NULL. */
  default TableColumn matchingObjects(SourcePredicate.MemberMatch match) {
    throw new QueryException(
        ErrorCode.UNSUPPORTED, match + " needs an index, and " + name() + " is not one");
  }

  /** A LIST column, never NULL, with the fragments of a field that the scan's searches match. */
  default TableColumn highlight(TableColumn field, Map<String, String> options) {
    throw new QueryException(
        ErrorCode.UNSUPPORTED, "highlight needs an index, and " + name() + " is not one");
  }

  /** Whether that member of a column of structs is JSON whose keys can be named. */
  default boolean hasKeys(TableColumn column, String member) {
    return false;
  }

  /**
   * The exact spelling of the name, if {@code member.name} is a multi-field of a struct's member.
   */
  default Optional<String> multiField(TableColumn column, String member, String name) {
    return Optional.empty();
  }

  /** What DESCRIBE says of a column beside its type. */
  default Storage storage(TableColumn column) {
    return new Storage("", "");
  }

  /** How the source stores a column, and which work on it the source can do. */
  record Storage(String mapping, String pushdown) {}
}
