package io.flatql;

/**
 * A column of a result, or a member of a STRUCT.
 *
 * <pre>{@code
 * for (Column column : flatql.from("employees").columns()) {
 *   System.out.println(column.name() + " " + column.type());
 * }
 * }</pre>
 *
 * @param name its name, which other columns of the result may share
 * @param type its SQL type
 */
public record Column(String name, ColumnType type) {
  @Override
  public String toString() {
    return name + " " + type;
  }
}
