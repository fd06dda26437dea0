package io.flatql.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Refuses writing, and parameters of the types that FlatQL lacks. */
interface ReadOnlyPreparedStatement extends PreparedStatement, ReadOnlyStatement {
  @Override
  default int executeUpdate() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void setBytes(int parameter, byte[] value) throws SQLException {
    throw SqlErrors.unsupported("Binary values");
  }

  @Override
  default void setTime(int parameter, @Nullable Time value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setAsciiStream(int parameter, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("Byte streams");
  }

  @Deprecated
  @Override
  default void setUnicodeStream(int parameter, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("Byte streams");
  }

  @Override
  default void setBinaryStream(int parameter, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("Binary values");
  }

  @Override
  default void addBatch() throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default void setCharacterStream(int parameter, Reader value, int length) throws SQLException {
    throw SqlErrors.unsupported("Character streams");
  }

  @Override
  default void setRef(int parameter, Ref value) throws SQLException {
    throw SqlErrors.unsupported("References");
  }

  @Override
  default void setBlob(int parameter, Blob value) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setClob(int parameter, Clob value) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setTime(int parameter, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        parameter,
        value == null
            ? null
            : LocalTime.ofInstant(
                Instant.ofEpochMilli(value.getTime()), JdbcValues.zoneOf(calendar)));
  }

  @Override
  default void setURL(int parameter, URL value) throws SQLException {
    throw SqlErrors.unsupported("URL values");
  }

  @Override
  default void setRowId(int parameter, RowId value) throws SQLException {
    throw SqlErrors.unsupported("Row ids");
  }

  @Override
  default void setNCharacterStream(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("Character streams");
  }

  @Override
  default void setNClob(int parameter, NClob value) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setClob(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setBlob(int parameter, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setNClob(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setSQLXML(int parameter, SQLXML value) throws SQLException {
    throw SqlErrors.unsupported("XML values");
  }

  @Override
  default void setAsciiStream(int parameter, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("Byte streams");
  }

  @Override
  default void setBinaryStream(int parameter, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("Binary values");
  }

  @Override
  default void setCharacterStream(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("Character streams");
  }

  @Override
  default void setAsciiStream(int parameter, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("Byte streams");
  }

  @Override
  default void setBinaryStream(int parameter, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("Binary values");
  }

  @Override
  default void setCharacterStream(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("Character streams");
  }

  @Override
  default void setNCharacterStream(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("Character streams");
  }

  @Override
  default void setClob(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setBlob(int parameter, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default void setNClob(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default long executeLargeUpdate() throws SQLException {
    throw SqlErrors.readOnly();
  }
}
