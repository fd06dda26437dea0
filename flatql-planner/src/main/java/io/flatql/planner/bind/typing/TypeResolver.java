package io.flatql.planner.bind.typing;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.TypeName;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Resolves the names of types, and binds explicit casts to them. */
public final class TypeResolver {
  private static final DecimalType DEFAULT_DECIMAL = new DecimalType(18, 3);
  private static final int MOST_FLOAT_BITS = 24;
  private static final Pattern ENDS_IN_ZONE =
      Pattern.compile(":\\d\\d(\\.\\d*)?\\s*([+-]\\d|[A-Za-z])");
  private static final Map<String, SqlType> BY_NAME = new LinkedHashMap<>();

  static {
    declare(ScalarType.BOOLEAN, "BOOLEAN", "BOOL", "LOGICAL");
    declare(ScalarType.TINYINT, "TINYINT", "INT1");
    declare(ScalarType.SMALLINT, "SMALLINT", "INT2", "INT16", "SHORT");
    declare(ScalarType.INTEGER, "INTEGER", "INT", "INT4", "INT32", "SIGNED");
    declare(ScalarType.BIGINT, "BIGINT", "INT8", "INT64", "LONG");
    declare(DecimalType.HUGE_INTEGER, "HUGEINT", "INT128");
    declare(DEFAULT_DECIMAL, "DECIMAL", "DEC", "NUMERIC");
    declare(DecimalType.HUGE_INTEGER, "NUMBER");
    declare(ScalarType.FLOAT, "FLOAT", "FLOAT4", "REAL");
    declare(ScalarType.DOUBLE, "DOUBLE", "FLOAT8", "DOUBLE PRECISION");
    declare(ScalarType.VARCHAR, "VARCHAR", "TEXT", "STRING", "CHAR", "BPCHAR", "NVARCHAR");
    declare(ScalarType.VARCHAR, "CHARACTER", "CHARACTER VARYING", "CHAR VARYING", "KEYWORD");
    declare(ScalarType.JSON, "JSON", "JSONB");
    declare(ScalarType.IP, "IP", "INET");
    declare(ScalarType.DATE, "DATE");
    declare(ScalarType.TIME, "TIME", "TIME WITHOUT TIME ZONE");
    declare(ScalarType.BLOB, "BLOB", "BYTEA", "BINARY", "VARBINARY");
    declare(ScalarType.FLOAT, "HALF_FLOAT");
    declare(ScalarType.DOUBLE, "SCALED_FLOAT");
    declare(ScalarType.TINYINT, "BYTE");
    declare(new DecimalType(20, 0), "UNSIGNED_LONG");
    declare(ScalarType.WALL_CLOCK, "TIMESTAMP", "DATETIME", "TIMESTAMP_US");
    declare(ScalarType.WALL_CLOCK, "TIMESTAMP WITHOUT TIME ZONE", "TIMESTAMP_NTZ");
    declare(ScalarType.TIMESTAMP, "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP_TZ");
    declare(ScalarType.TIMESTAMP_NS, "TIMESTAMP_NS");
    declare(ScalarType.INTERVAL, "INTERVAL");
  }

  private TypeResolver() {}

  public static Expr cast(Expr operand, TypeName name, boolean lenient) {
    SqlType type = resolve(name);
    if (type == ScalarType.WALL_CLOCK && namesZone(operand)) {
      type = ScalarType.TIMESTAMP;
    }
    // A bare string takes the type of whatever it meets; one cast to VARCHAR no longer does.
    return type == ScalarType.VARCHAR && operand instanceof Literal && operand.type() == type
        ? new Cast(operand, type)
        : Coercions.explicitCast(operand, type, lenient);
  }

  /**
   * The type that a column takes when nothing is left to give its bare NULLs one. A BLOB leaves the
   * statement as its text.
   */
  public static SqlType settled(SqlType type) {
    if (type instanceof ListType list) {
      return new ListType(settled(list.element()));
    }
    if (type instanceof StructType struct) {
      return new StructType(
          Items.map(
              struct.fields(), field -> new StructType.Field(field.name(), settled(field.type()))));
    }
    if (type == ScalarType.BLOB) {
      return ScalarType.VARCHAR;
    }
    return type == ScalarType.NULL ? ScalarType.INTEGER : type;
  }

  /** A value as a condition. */
  public static Expr condition(Expr value) {
    return Coercions.explicitCast(value, ScalarType.BOOLEAN, false);
  }

  private static boolean namesZone(Expr operand) {
    return operand instanceof Literal literal
        && literal.value() instanceof String text
        && ENDS_IN_ZONE.matcher(text).find();
  }

  private static SqlType resolve(TypeName name) {
    if (name instanceof TypeName.ListOf list) {
      return new ListType(resolve(list.element()));
    }
    if (name instanceof TypeName.StructOf struct) {
      return Structs.type(
          Items.map(struct.names(), Identifier::text),
          Items.map(struct.types(), TypeResolver::resolve));
    }
    TypeName.Simple simple = (TypeName.Simple) name;
    SqlType type = BY_NAME.get(withoutOdbcPrefix(simple.name()));
    if (type == null) {
      throw QueryException.unknown(
          ErrorCode.UNSUPPORTED, "type", simple.name(), BY_NAME.keySet(), name.span());
    }
    return simple.arguments().isEmpty() ? type : sized(type, simple);
  }

  /** ODBC, and so Elasticsearch SQL, also calls VARCHAR by the name SQL_VARCHAR. */
  private static String withoutOdbcPrefix(String name) {
    return name.equals("SQL_BIT")
        ? "BOOLEAN"
        : name.startsWith("SQL_") ? name.substring("SQL_".length()) : name;
  }

  private static SqlType sized(SqlType type, TypeName.Simple name) {
    List<Integer> sizes = name.arguments();
    if ((type.equals(DEFAULT_DECIMAL) || name.name().equals("NUMBER")) && sizes.size() <= 2) {
      int precision = sizes.get(0);
      int scale = sizes.size() == 2 ? sizes.get(1) : 0;
      if (precision < 1 || precision > DecimalType.MAX_PRECISION || scale > precision) {
        throw BindErrors.invalid(
            "A DECIMAL has 1 to 38 digits, and no more than that after the point", name.span());
      }
      return new DecimalType(precision, scale);
    }
    if (type == ScalarType.FLOAT && sizes.size() == 1) {
      return sizes.get(0) <= MOST_FLOAT_BITS ? ScalarType.FLOAT : ScalarType.DOUBLE;
    }
    if (type == ScalarType.VARCHAR
        || ((type.isTimestamp() || type == ScalarType.TIME) && sizes.equals(List.of(6)))) {
      return type;
    }
    throw BindErrors.unsupported("A size for the type " + name.name(), name.span());
  }

  private static void declare(SqlType type, String... names) {
    for (String name : names) {
      BY_NAME.put(name, type);
    }
  }
}
