package io.flatql.engine.expression.cast;

import static io.flatql.planner.type.ScalarType.DATE;
import static io.flatql.planner.type.ScalarType.INTERVAL;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.time.IntervalText;
import io.flatql.engine.data.vector.Blobs;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.time.DateTimeException;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Picks the kernel that converts one type to another, and applies its rule for failures. */
public final class Casts {
  private static final int LONGEST_SHOWN = 100;

  private Casts() {}

  /** The vector in another type, or a {@link QueryException} that names a value that fails. */
  public static Vector convert(Vector source, SqlType type) {
    return convert(source, type, Cast.OnFailure.ERROR);
  }

  public static Vector convert(Vector source, SqlType type, Cast.OnFailure onFailure) {
    if (source.type().equals(type)) {
      return source;
    }
    if (source.type() == ScalarType.JSON && type != VARCHAR) {
      return JsonCasts.fromJson((TextVector) source, type, onFailure);
    }
    if (source.type() == ScalarType.NULL) {
      return Vector.constant(type, null, source.length());
    }
    Vector converted = attempt(source, type, onFailure);
    if (onFailure != Cast.OnFailure.NULL && converted.validity() != source.validity()) {
      for (int i = 0; i < source.length(); i++) {
        if (converted.isNull(i) && !source.isNull(i)) {
          throw failure(source, i, type);
        }
      }
    }
    return converted;
  }

  /** Converts row by row, to a Java value. A row fails by giving null or by throwing. */
  static Vector eachRow(Vector source, SqlType type, IntFunction<@Nullable Object> conversion) {
    VectorBuilder results = VectorBuilder.of(type, source.length());
    for (int i = 0; i < source.length(); i++) {
      results.appendValue(source.isNull(i) ? null : valueOrNull(conversion, i));
    }
    return results.build();
  }

  private static @Nullable Object valueOrNull(IntFunction<@Nullable Object> conversion, int row) {
    try {
      return conversion.apply(row);
    } catch (ArithmeticException | DateTimeException | NumberFormatException e) {
      return null;
    }
  }

  /** Gives NULL for the rows that fail. */
  private static Vector attempt(Vector source, SqlType type, Cast.OnFailure onFailure) {
    if (!Coercions.isCastable(source.type(), type)) {
      return Vector.constant(type, null, source.length());
    }
    if (type == VARCHAR) {
      return source instanceof TextVector json && source.type() != ScalarType.BLOB
          ? json.as(type)
          : eachRow(source, type, row -> ValueText.format(source, row));
    }
    if (type == ScalarType.JSON) {
      return JsonCasts.toJson(source);
    }
    if (type == ScalarType.IP) {
      return eachRow(
          source,
          type,
          row -> Objects.toString(IpAddress.parse(((TextVector) source).string(row)), null));
    }
    if (type instanceof ListType list) {
      return NestedCasts.toList(source, list, onFailure);
    }
    if (type instanceof StructType struct) {
      return NestedCasts.toStruct(source, struct, onFailure);
    }
    if (type == ScalarType.BLOB) {
      return eachRow(source, type, row -> checkedBlob(((TextVector) source).string(row)));
    }
    if (type == ScalarType.TIME) {
      return TimeCasts.toTimeOfDay(source);
    }
    if (type == INTERVAL) {
      return eachRow(source, type, row -> IntervalText.parse(((TextVector) source).string(row)));
    }
    if (type == DATE || type.isTimestamp()) {
      return TimeCasts.convert(source, type, onFailure == Cast.OnFailure.CLAMP);
    }
    return source instanceof TextVector text
        ? eachRow(source, type, row -> NumberText.parse(text.string(row), type))
        : NumberCasts.convert(source, type);
  }

  private static String checkedBlob(String text) {
    var unused = Blobs.parse(text);
    return text;
  }

  static QueryException failure(Vector source, int row, SqlType type) {
    String value = ValueText.format(source, row);
    if (value.length() > LONGEST_SHOWN) {
      value = value.substring(0, LONGEST_SHOWN) + "...";
    }
    if (!source.type().isTextual()) {
      return new QueryException(ErrorCode.OVERFLOW, value + " is out of range for " + type);
    }
    if (type == ScalarType.IP) {
      return new QueryException(ErrorCode.INVALID_VALUE, IpAddress.whyNot(value));
    }
    String form = "";
    if (type == DATE || type.isTimestamp()) {
      form = ", which is written like 2026-10-31" + (type == DATE ? "" : " 14:30:00+02");
      form += type == ScalarType.TIMESTAMP_NS ? " and lies in the years 1678 to 2261" : "";
      form += value.startsWith("now") ? ", or computed like now() - INTERVAL 1 DAY" : "";
    } else if (type == ScalarType.TIME) {
      form = ", which is written like 14:30:00 and lies before 24:00";
    } else if (type == ScalarType.BLOB) {
      form = ", which is ASCII with escapes like \\xFF (encode gives a text's bytes)";
    } else if (type == INTERVAL) {
      form = ", which is written like '2 days 3 hours'";
    } else if (type == ScalarType.JSON) {
      form = ", in which a string has double quotes (json_extract_string gives one without)";
    }
    return new QueryException(
        ErrorCode.INVALID_VALUE,
        "Cannot convert %s to %s%s; TRY_CAST gives NULL instead"
            .formatted(Literal.of(value), type, form));
  }
}
