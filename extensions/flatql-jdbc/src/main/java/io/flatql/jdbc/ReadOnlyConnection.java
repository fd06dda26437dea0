package io.flatql.jdbc;

import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Map;

/** Refuses what only a database that is written to can offer. */
interface ReadOnlyConnection extends Connection {
  @Override
  default CallableStatement prepareCall(String sql) throws SQLException {
    throw SqlErrors.unsupported("Stored procedures");
  }

  @Override
  default CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    throw SqlErrors.unsupported("Stored procedures");
  }

  @Override
  default void setTypeMap(Map<String, Class<?>> typeMap) throws SQLException {
    throw SqlErrors.unsupported("Type maps");
  }

  @Override
  default Savepoint setSavepoint() throws SQLException {
    throw SqlErrors.unsupported("Savepoints");
  }

  @Override
  default Savepoint setSavepoint(String name) throws SQLException {
    throw SqlErrors.unsupported("Savepoints");
  }

  @Override
  default void rollback(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("Savepoints");
  }

  @Override
  default void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("Savepoints");
  }

  @Override
  default CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    throw SqlErrors.unsupported("Stored procedures");
  }

  @Override
  default PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
    if (keys != Statement.NO_GENERATED_KEYS) {
      throw SqlErrors.readOnly();
    }
    return prepareStatement(sql);
  }

  @Override
  default PreparedStatement prepareStatement(String sql, int[] keys) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default PreparedStatement prepareStatement(String sql, String[] keys) throws SQLException {
    throw SqlErrors.readOnly();
  }

  @Override
  default Clob createClob() throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default Blob createBlob() throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default NClob createNClob() throws SQLException {
    throw SqlErrors.unsupported("Large objects");
  }

  @Override
  default SQLXML createSQLXML() throws SQLException {
    throw SqlErrors.unsupported("XML values");
  }

  @Override
  default Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    throw SqlErrors.unsupported("Struct parameters");
  }
}
