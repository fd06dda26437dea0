package io.flatql.jdbc;

import io.flatql.ColumnType;
import java.sql.ResultSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The shape of one of the result sets that {@link DatabaseMetaData} prescribes. */
enum Listing {
  CATALOGS("TABLE_CAT"),
  SCHEMAS("TABLE_SCHEM TABLE_CATALOG"),
  TABLE_TYPES("TABLE_TYPE"),
  TABLES(
      "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME"
          + " SELF_REFERENCING_COL_NAME REF_GENERATION"),
  COLUMNS(
      "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE"
          + " #BUFFER_LENGTH #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF"
          + " #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE"
          + " SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE IS_AUTOINCREMENT"
          + " IS_GENERATEDCOLUMN"),
  TYPES(
      "TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE"
          + " ?CASE_SENSITIVE #SEARCHABLE ?UNSIGNED_ATTRIBUTE ?FIXED_PREC_SCALE ?AUTO_INCREMENT"
          + " LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE #SQL_DATA_TYPE #SQL_DATETIME_SUB"
          + " #NUM_PREC_RADIX"),
  PRIMARY_KEYS("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #KEY_SEQ PK_NAME"),
  FOREIGN_KEYS(
      "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME"
          + " FKCOLUMN_NAME #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY"),
  INDEXES(
      "TABLE_CAT TABLE_SCHEM TABLE_NAME ?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE"
          + " #ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC #CARDINALITY #PAGES FILTER_CONDITION"),
  PROCEDURES(
      "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS"
          + " #PROCEDURE_TYPE SPECIFIC_NAME"),
  FUNCTIONS("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME"),
  USER_TYPES("TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME #DATA_TYPE REMARKS #BASE_TYPE"),
  TABLE_PRIVILEGES("TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE"),
  COLUMN_PRIVILEGES(
      "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE"),
  SPECIAL_COLUMNS(
      "#SCOPE COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS"
          + " #PSEUDO_COLUMN"),
  CLIENT_PROPERTIES("NAME #MAX_LEN DEFAULT_VALUE DESCRIPTION");

  private final List<JdbcColumn> columns;

  /** A name that starts with # is an INTEGER, one with ? a BOOLEAN, and any other a VARCHAR. */
  Listing(String header) {
    columns = Stream.of(header.split(" ")).map(Listing::column).toList();
  }

  ResultSet empty() {
    return of(List.of());
  }

  /** Rows that give their cells by column name; the others are NULL. */
  ResultSet of(List<? extends Map<String, ?>> rows) {
    return JdbcResultSet.of(
        columns,
        rows.stream()
            .map(row -> columns.stream().map(column -> row.get(column.name())).toList())
            .toList());
  }

  private static JdbcColumn column(String name) {
    return switch (name.charAt(0)) {
      case '#' -> new JdbcColumn(name.substring(1), JdbcType.of(ColumnType.Kind.INTEGER));
      case '?' -> new JdbcColumn(name.substring(1), JdbcType.of(ColumnType.Kind.BOOLEAN));
      default -> new JdbcColumn(name, JdbcType.of(ColumnType.Kind.VARCHAR));
    };
  }
}
