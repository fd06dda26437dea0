package io.flatql.jdbc;

import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;

/** Refuses scrolling, changes to rows, and the types that FlatQL lacks. */
interface ForwardOnlyResultSet extends NoUpdatesByPosition, NoUpdatesByLabel {
  @Deprecated
  @Override
  default BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    throw SqlErrors.unsupported("Rounding getters");
  }

  @Override
  default byte[] getBytes(int column) throws SQLException {
    throw SqlErrors.unsupported("Binary values");
  }

  @Override
  default InputStream getAsciiStream(int column) throws SQLException {
    throw SqlErrors.unsupported("Byte streams");
  }

  @Deprecated
  @Override
  default InputStream getUnicodeStream(int column) throws SQLException {
    throw SqlErrors.unsupported("Byte streams");
  }

  @Override
  default InputStream getBinaryStream(int column) throws SQLException {
    throw SqlErrors.unsupported("Binary values");
  }

  @Override
  default Ref getRef(int column) throws SQLException {
    throw SqlErrors.unsupported("References");
  }

  @Override
  default Blob getBlob(int column) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default Clob getClob(int column) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default URL getURL(int column) throws SQLException {
    throw SqlErrors.unsupported("URL values");
  }

  @Override
  default RowId getRowId(int column) throws SQLException {
    throw SqlErrors.unsupported("Row ids");
  }

  @Override
  default NClob getNClob(int column) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default SQLXML getSQLXML(int column) throws SQLException {
    throw SqlErrors.unsupported("XML values");
  }

  @Override
  default String getCursorName() throws SQLException {
    throw SqlErrors.unsupported("Named cursors");
  }

  @Override
  default void beforeFirst() throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default void afterLast() throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default boolean first() throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default boolean last() throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default boolean absolute(int rows) throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default boolean relative(int rows) throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default boolean previous() throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default boolean rowUpdated() {
    return false;
  }

  @Override
  default boolean rowInserted() {
    return false;
  }

  @Override
  default boolean rowDeleted() {
    return false;
  }

  @Override
  default void insertRow() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void updateRow() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void deleteRow() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void refreshRow() throws SQLException {
    throw SqlErrors.unsupported("Scrollable results");
  }

  @Override
  default void cancelRowUpdates() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void moveToInsertRow() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void moveToCurrentRow() throws SQLException {
    throw SqlErrors.readOnly();
  }
}
