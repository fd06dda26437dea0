package io.flatql.jdbc;

import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The names and types of a result's columns. */
record JdbcResultSetMetaData(List<JdbcColumn> columns) implements ResultSetMetaData, SelfWrapper {
  /** Tools allocate or pad to the display size, so text claims no more than this. */
  private static final int WIDEST_DISPLAY = 255;

  private static final int SIGN_POINT_AND_EXPONENT = 7;

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return column(column).name();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return getColumnName(column);
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return type(column).number();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return type(column).name();
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return type(column).javaType().getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return type(column).precision();
  }

  @Override
  public int getScale(int column) throws SQLException {
    return type(column).scale();
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    JdbcType type = type(column);
    return switch (type.code()) {
      case BOOLEAN -> "false".length();
      case DATE, TIME, TIMESTAMP -> type.precision();
      default -> type.isNumeric() ? type.precision() + SIGN_POINT_AND_EXPONENT : WIDEST_DISPLAY;
    };
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return type(column).isNumeric();
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return type(column).code() == JDBCType.VARCHAR;
  }

  @Override
  public int isNullable(int column) {
    return columnNullable;
  }

  @Override
  public boolean isSearchable(int column) {
    return true;
  }

  @Override
  public boolean isAutoIncrement(int column) {
    return false;
  }

  @Override
  public boolean isCurrency(int column) {
    return false;
  }

  @Override
  public boolean isReadOnly(int column) {
    return true;
  }

  @Override
  public boolean isWritable(int column) {
    return false;
  }

  @Override
  public boolean isDefinitelyWritable(int column) {
    return false;
  }

  @Override
  public String getCatalogName(int column) {
    return "";
  }

  @Override
  public String getSchemaName(int column) {
    return "";
  }

  @Override
  public String getTableName(int column) {
    return "";
  }

  private JdbcColumn column(int position) throws SQLException {
    return columns.get(SqlErrors.index("column", position, columns.size()));
  }

  private JdbcType type(int position) throws SQLException {
    return column(position).type();
  }
}
