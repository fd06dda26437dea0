package io.flatql.engine.expression;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Dictionary;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A dictionary's rows with a hash table over their keys. Any number of threads may read it. */
public final class HashedDictionary implements Dictionary {
  private final String name;
  private final List<StructType.Field> attributes;
  private final int keyAttribute;
  private final Batch rows;
  private final Batch keys;
  private final GroupTable table;

  /**
   * Indexes the rows. One whose key is NULL could never be found, and is left out.
   *
   * @throws QueryException if two rows have the same key
   */
  public HashedDictionary(String name, List<String> names, Batch loaded, int keyAttribute) {
    this.name = name;
    this.keyAttribute = keyAttribute;
    Vector givenKeys = loaded.column(keyAttribute);
    List<Vector> columns = new ArrayList<>(loaded.columns());
    if (givenKeys.type().isInteger()) {
      // So that a column of any integer type can be looked up.
      columns.set(keyAttribute, Casts.convert(givenKeys, ScalarType.BIGINT));
    }
    int[] keyed = IntStream.range(0, loaded.rowCount()).filter(i -> !givenKeys.isNull(i)).toArray();
    Batch all = new Batch(columns, loaded.rowCount());
    rows = keyed.length == all.rowCount() ? all : all.gather(keyed, keyed.length);
    attributes =
        IntStream.range(0, names.size())
            .mapToObj(i -> new StructType.Field(names.get(i), rows.column(i).type()))
            .toList();
    keys = rows.select(new int[] {keyAttribute});
    table = GroupTable.of(List.of(keys.column(0).type()));
    int[] ids = new int[keyed.length];
    table.add(keys, ids);
    for (int row = 0; row < ids.length; row++) {
      if (ids[row] != row) {
        throw new QueryException(
            ErrorCode.INVALID_VALUE, "Several rows have the key " + key(keys, row));
      }
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<StructType.Field> attributes() {
    return attributes;
  }

  @Override
  public int keyAttribute() {
    return keyAttribute;
  }

  @Override
  public List<Expr> keysWhere(Expr condition, Symbol key) {
    int[] selected = new int[keys.rowCount()];
    int count =
        selected.length == 0
            ? 0
            : Selection.compile(condition, List.of(key)).select(keys, selected);
    return IntStream.range(0, count).mapToObj(i -> key(keys, selected[i])).toList();
  }

  /** An attribute for each of the keys. A key's id is its row, and gathering ABSENT gives NULL. */
  Vector lookUp(int attribute, Vector wanted) {
    int[] ids = new int[wanted.length()];
    table.find(new Batch(List.of(wanted), ids.length), ids);
    return rows.column(attribute).gather(ids, ids.length);
  }

  private static Expr key(Batch keys, int row) {
    return new Literal(keys.column(0).get(row), keys.column(0).type());
  }
}
