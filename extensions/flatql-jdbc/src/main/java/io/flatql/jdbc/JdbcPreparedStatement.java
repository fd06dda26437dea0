package io.flatql.jdbc;

import io.flatql.FlatQLException;
import io.flatql.Relation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement with {@code ?} parameters, which are bound as values each time it runs. */
final class JdbcPreparedStatement extends JdbcStatement
    implements ReadOnlyPreparedStatement, SettersByObject {
  /** The ways in which a statement may refuse a NULL in place of a value. */
  private static final Set<FlatQLException.Code> NULL_REFUSALS =
      Set.of(
          FlatQLException.Code.INVALID_PARAMETER,
          FlatQLException.Code.INVALID_VALUE,
          FlatQLException.Code.INVALID_STATEMENT,
          FlatQLException.Code.TYPE_MISMATCH,
          FlatQLException.Code.UNSUPPORTED);

  private final String sql;
  private final Map<Integer, @Nullable Object> parameters = new HashMap<>();

  JdbcPreparedStatement(JdbcConnection connection, String sql) {
    super(connection);
    this.sql = sql;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return run(relation(sql, values()));
  }

  @Override
  public ResultSet executeQuery(String other) throws SQLException {
    throw SqlErrors.misuse("A prepared statement runs only its own SQL");
  }

  @Override
  public boolean execute() throws SQLException {
    executeQuery();
    return true;
  }

  /**
   * A parameter that is not set counts as NULL. If the statement needs its value to have columns at
   * all, there is no answer yet.
   */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    int count = JdbcSql.of(sql).parameters();
    Relation relation = relation(sql, firstValues(count));
    try {
      return new JdbcResultSetMetaData(JdbcColumn.of(relation.columns()));
    } catch (FlatQLException failure) {
      if (firstUnset() <= count && NULL_REFUSALS.contains(failure.code())) {
        return null;
      }
      throw SqlErrors.of(failure);
    }
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    throw SqlErrors.unsupported("Descriptions of parameters");
  }

  @Override
  public void setObject(int parameter, @Nullable Object value) throws SQLException {
    if (parameter < 1) {
      throw new SQLException("Parameters are counted from 1", "07009");
    }
    parameters.put(parameter, plain(value));
  }

  /**
   * Converts to a type of text, truth or number; times are understood as they are, but for DATE.
   */
  @Override
  public void setObject(int parameter, @Nullable Object value, int type) throws SQLException {
    Class<?> target =
        Stream.of(JDBCType.values())
            .filter(code -> code.getVendorTypeNumber() == type)
            .<Class<?>>map(JdbcType::javaType)
            .findFirst()
            .orElse(Object.class);
    if (target == Date.class && value != null) {
      setObject(parameter, day(value));
      return;
    }
    boolean converts =
        target == String.class || target == Boolean.class || Number.class.isAssignableFrom(target);
    setObject(parameter, value != null && converts ? JdbcValues.convert(value, target) : value);
  }

  @Override
  public void setObject(int parameter, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(parameter, value, type);
    if (parameters.get(parameter) instanceof BigDecimal decimal
        && (type == Types.DECIMAL || type == Types.NUMERIC)) {
      setObject(parameter, decimal.setScale(scale, RoundingMode.HALF_UP));
    }
  }

  @Override
  public void setObject(int parameter, @Nullable Object value, SQLType type) throws SQLException {
    setObject(parameter, value, type.getVendorTypeNumber());
  }

  @Override
  public void setNull(int parameter, int type) throws SQLException {
    setObject(parameter, null);
  }

  @Override
  public void setNull(int parameter, int type, String typeName) throws SQLException {
    setObject(parameter, null);
  }

  @Override
  public void setDate(int parameter, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        parameter,
        value == null || calendar == null
            ? value
            : LocalDate.ofInstant(
                Instant.ofEpochMilli(value.getTime()), JdbcValues.zoneOf(calendar)));
  }

  /** A TIMESTAMP is an instant, so it needs no calendar. */
  @Override
  public void setTimestamp(int parameter, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void clearParameters() {
    parameters.clear();
  }

  /** Mutable values are taken as they are now, not as they are when the statement runs. */
  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value instanceof JdbcArray array) {
      return array.elements();
    }
    if (value instanceof Array array) {
      return array.getArray();
    }
    if (value instanceof Date date) {
      return date.toLocalDate();
    }
    return value instanceof Timestamp timestamp ? timestamp.toInstant() : value;
  }

  /** The day that a time shows. An instant shows none, and has that of UTC. */
  private static Object day(Object value) throws SQLException {
    if (value instanceof Instant) {
      return JdbcValues.convert(value, LocalDate.class);
    }
    Object shown = value instanceof Timestamp time ? time.toLocalDateTime() : value;
    return shown instanceof TemporalAccessor time && time.isSupported(ChronoField.EPOCH_DAY)
        ? LocalDate.from(time)
        : shown;
  }

  private int firstUnset() {
    int parameter = 1;
    while (parameters.containsKey(parameter)) {
      parameter++;
    }
    return parameter;
  }

  private @Nullable Object[] values() throws SQLException {
    int unset = firstUnset();
    if (unset <= parameters.size()) {
      throw new SQLDataException("Parameter " + unset + " has no value", "22023");
    }
    return firstValues(unset - 1);
  }

  private @Nullable Object[] firstValues(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(parameters::get).toArray();
  }
}
