package io.flatql.jdbc;

import io.flatql.FlatQLException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Answers {@link DatabaseMetaData}. Nearly all of its 180 methods ask for a constant, so they are
 * answered from tables, by name.
 */
final class DatabaseDescription implements InvocationHandler {
  /** The questions to which the answer is yes. To any other it is no. */
  private static final Set<String> TRUE =
      Set.of(
          "allTablesAreSelectable",
          "isReadOnly",
          "nullPlusNonNullIsNull",
          "nullsAreSortedAtEnd",
          "storesMixedCaseIdentifiers",
          "storesMixedCaseQuotedIdentifiers",
          "supportsColumnAliasing",
          "supportsCorrelatedSubqueries",
          "supportsExpressionsInOrderBy",
          "supportsFullOuterJoins",
          "supportsGroupBy",
          "supportsGroupByBeyondSelect",
          "supportsGroupByUnrelated",
          "supportsLikeEscapeClause",
          "supportsLimitedOuterJoins",
          "supportsOpenCursorsAcrossCommit",
          "supportsOpenCursorsAcrossRollback",
          "supportsOpenStatementsAcrossCommit",
          "supportsOpenStatementsAcrossRollback",
          "supportsOrderByUnrelated",
          "supportsOuterJoins",
          "supportsSubqueriesInComparisons",
          "supportsSubqueriesInExists",
          "supportsSubqueriesInIns",
          "supportsSubqueriesInQuantifieds",
          "supportsTableCorrelationNames",
          "supportsUnion",
          "supportsUnionAll");

  /** Any other number is 0, for no known limit, and any other text is empty. */
  private static final Map<String, Object> FACTS =
      Map.ofEntries(
          Map.entry("getDatabaseProductName", "FlatQL"),
          Map.entry("getDatabaseProductVersion", FlatQLDriver.VERSION),
          Map.entry("getDatabaseMajorVersion", FlatQLDriver.MAJOR_VERSION),
          Map.entry("getDatabaseMinorVersion", FlatQLDriver.MINOR_VERSION),
          Map.entry("getDriverName", "FlatQL JDBC driver"),
          Map.entry("getDriverVersion", FlatQLDriver.VERSION),
          Map.entry("getDriverMajorVersion", FlatQLDriver.MAJOR_VERSION),
          Map.entry("getDriverMinorVersion", FlatQLDriver.MINOR_VERSION),
          Map.entry("getJDBCMajorVersion", 4),
          Map.entry("getJDBCMinorVersion", 2),
          Map.entry("getIdentifierQuoteString", "\""),
          Map.entry("getSearchStringEscape", "\\"),
          Map.entry("getSQLKeywords", "ANTI,ASOF,EXCLUDE,ILIKE,LIMIT,OFFSET,QUALIFY,SEMI"),
          Map.entry("getNumericFunctions", EscapeFunctions.NUMERIC),
          Map.entry("getStringFunctions", EscapeFunctions.STRING),
          Map.entry("getTimeDateFunctions", EscapeFunctions.TIME_AND_DATE),
          Map.entry("getSystemFunctions", EscapeFunctions.SYSTEM),
          Map.entry("getCatalogSeparator", "."),
          Map.entry("getCatalogTerm", "catalog"),
          Map.entry("getSchemaTerm", "schema"),
          Map.entry("getProcedureTerm", "procedure"),
          Map.entry("getSQLStateType", DatabaseMetaData.sqlStateSQL),
          Map.entry("getDefaultTransactionIsolation", Connection.TRANSACTION_NONE),
          Map.entry("getResultSetHoldability", ResultSet.HOLD_CURSORS_OVER_COMMIT),
          Map.entry("getRowIdLifetime", RowIdLifetime.ROWID_UNSUPPORTED));

  private static final Map<Class<?>, Object> DEFAULTS =
      Map.of(boolean.class, false, int.class, 0, long.class, 0L, String.class, "");

  /** Listings of things that FlatQL has none of. */
  private static final Map<String, Listing> EMPTY =
      Map.ofEntries(
          Map.entry("getCatalogs", Listing.CATALOGS),
          Map.entry("getSchemas", Listing.SCHEMAS),
          Map.entry("getPrimaryKeys", Listing.PRIMARY_KEYS),
          Map.entry("getImportedKeys", Listing.FOREIGN_KEYS),
          Map.entry("getExportedKeys", Listing.FOREIGN_KEYS),
          Map.entry("getCrossReference", Listing.FOREIGN_KEYS),
          Map.entry("getIndexInfo", Listing.INDEXES),
          Map.entry("getProcedures", Listing.PROCEDURES),
          Map.entry("getProcedureColumns", Listing.PROCEDURE_COLUMNS),
          Map.entry("getFunctionColumns", Listing.FUNCTION_COLUMNS),
          Map.entry("getPseudoColumns", Listing.PSEUDO_COLUMNS),
          Map.entry("getSuperTables", Listing.SUPER_TABLES),
          Map.entry("getSuperTypes", Listing.SUPER_TYPES),
          Map.entry("getAttributes", Listing.ATTRIBUTES),
          Map.entry("getUDTs", Listing.USER_TYPES),
          Map.entry("getTablePrivileges", Listing.TABLE_PRIVILEGES),
          Map.entry("getColumnPrivileges", Listing.COLUMN_PRIVILEGES),
          Map.entry("getBestRowIdentifier", Listing.SPECIAL_COLUMNS),
          Map.entry("getVersionColumns", Listing.SPECIAL_COLUMNS),
          Map.entry("getClientInfoProperties", Listing.CLIENT_PROPERTIES));

  private final JdbcConnection connection;
  private final String url;
  private final String user;

  private DatabaseDescription(JdbcConnection connection, String url, String user) {
    this.connection = connection;
    this.url = url;
    this.user = user;
  }

  static DatabaseMetaData of(JdbcConnection connection, String url, String user) {
    return (DatabaseMetaData)
        Proxy.newProxyInstance(
            DatabaseDescription.class.getClassLoader(),
            new Class<?>[] {DatabaseMetaData.class},
            new DatabaseDescription(connection, url, user));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws SQLException {
    try {
      return switch (method.getName()) {
        case "getConnection" -> connection;
        case "getURL", "toString" -> url;
        case "getUserName" -> user;
        case "getTableTypes" -> SchemaBrowser.tableTypes();
        case "getTypeInfo" -> SchemaBrowser.types();
        case "getTables" -> browser().tables((String) arguments[2], (String[]) arguments[3]);
        case "getColumns" -> browser().columns((String) arguments[2], (String) arguments[3]);
        case "getFunctions" -> browser().functions((String) arguments[2]);
        case "supportsResultSetType" -> arguments[0].equals(ResultSet.TYPE_FORWARD_ONLY);
        case "supportsResultSetConcurrency" ->
            List.of(arguments)
                .equals(List.of(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY));
        case "supportsResultSetHoldability" ->
            arguments[0].equals(ResultSet.HOLD_CURSORS_OVER_COMMIT);
        case "supportsTransactionIsolationLevel" ->
            arguments[0].equals(Connection.TRANSACTION_NONE);
        case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(proxy);
        case "unwrap" -> SelfWrapper.unwrap(proxy, (Class<?>) arguments[0]);
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> hashCode();
        default -> constant(method);
      };
    } catch (FlatQLException failure) {
      throw SqlErrors.of(failure);
    }
  }

  private SchemaBrowser browser() throws SQLException {
    return new SchemaBrowser(connection.flatql());
  }

  private static Object constant(Method method) throws SQLException {
    String name = method.getName();
    if (TRUE.contains(name)) {
      return true;
    }
    Listing listing = EMPTY.get(name);
    if (listing != null) {
      return listing.empty();
    }
    Object answer = FACTS.getOrDefault(name, DEFAULTS.get(method.getReturnType()));
    if (answer == null) {
      throw SqlErrors.unsupported("The listings of " + name);
    }
    return answer;
  }
}
