package io.flatql.jdbc;

import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every typed getter, as a conversion of the cell. NULL is null, zero or false. */
interface TypedGetters extends ResultSet {
  @Override
  <T> @Nullable T getObject(int column, Class<T> type) throws SQLException;

  @Override
  @Nullable Object getObject(int column) throws SQLException;

  @Override
  default @Nullable Object getObject(int column, Map<String, Class<?>> typeMap)
      throws SQLException {
    return getObject(column);
  }

  @Override
  default @Nullable String getString(int column) throws SQLException {
    return getObject(column, String.class);
  }

  @Override
  default @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  default @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  default @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  default boolean getBoolean(int column) throws SQLException {
    Boolean value = getObject(column, Boolean.class);
    return value != null && value;
  }

  @Override
  default byte getByte(int column) throws SQLException {
    Byte value = getObject(column, Byte.class);
    return value == null ? 0 : value;
  }

  @Override
  default short getShort(int column) throws SQLException {
    Short value = getObject(column, Short.class);
    return value == null ? 0 : value;
  }

  @Override
  default int getInt(int column) throws SQLException {
    Integer value = getObject(column, Integer.class);
    return value == null ? 0 : value;
  }

  @Override
  default long getLong(int column) throws SQLException {
    Long value = getObject(column, Long.class);
    return value == null ? 0 : value;
  }

  @Override
  default float getFloat(int column) throws SQLException {
    Float value = getObject(column, Float.class);
    return value == null ? 0 : value;
  }

  @Override
  default double getDouble(int column) throws SQLException {
    Double value = getObject(column, Double.class);
    return value == null ? 0 : value;
  }

  @Override
  default @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return getObject(column, BigDecimal.class);
  }

  @Override
  default @Nullable Array getArray(int column) throws SQLException {
    return getObject(column, Array.class);
  }

  @Override
  default @Nullable Date getDate(int column) throws SQLException {
    return getObject(column, Date.class);
  }

  @Override
  default @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    LocalDate day = getObject(column, LocalDate.class);
    return day == null
        ? null
        : new Date(day.atStartOfDay(JdbcValues.zoneOf(calendar)).toInstant().toEpochMilli());
  }

  @Override
  default @Nullable Time getTime(int column) throws SQLException {
    return getObject(column, Time.class);
  }

  @Override
  default @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    LocalTime time = getObject(column, LocalTime.class);
    if (time == null) {
      return null;
    }
    ZonedDateTime onFirstDay = time.atDate(LocalDate.EPOCH).atZone(JdbcValues.zoneOf(calendar));
    return new Time(onFirstDay.toInstant().toEpochMilli());
  }

  @Override
  default @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getObject(column, Timestamp.class);
  }

  /** A TIMESTAMP is an instant, so only a DATE needs the calendar. */
  @Override
  default @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    return calendar != null && getObject(column) instanceof Date day
        ? Timestamp.from(day.toLocalDate().atStartOfDay(JdbcValues.zoneOf(calendar)).toInstant())
        : getTimestamp(column);
  }
}
