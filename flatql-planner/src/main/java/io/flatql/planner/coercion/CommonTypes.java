package io.flatql.planner.coercion;

import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the type in which values of two types meet. */
enum CommonTypes {
  /** Branches and list elements: only conversions that are implicit. */
  IMPLICIT,
  /** Ordering comparisons: decimals keep every digit after the point. */
  ORDERING,
  /** Equality: text also converts to the other type, and a boolean to any number. */
  EQUALITY,
  /** Set operations: anything also converts to text, and a boolean to any number. */
  SET_OPERATION;

  @Nullable SqlType of(SqlType left, SqlType right) {
    if (left.equals(right)) {
      return left;
    }
    if (left instanceof ListType first && right instanceof ListType second) {
      SqlType element = of(first.element(), second.element());
      return element == null ? null : new ListType(element);
    }
    if (left instanceof StructType first && right instanceof StructType second) {
      return first.isPositional() || second.isPositional()
          ? byPosition(first, second)
          : byName(first, second);
    }
    if (left.isNumeric() && right.isNumeric()) {
      return ofNumbers(left, right);
    }
    if (left.isTextual() && right.isTextual()) {
      return ScalarType.VARCHAR;
    }
    if (left == ScalarType.JSON || right == ScalarType.JSON) {
      return withJson(left == ScalarType.JSON ? right : left);
    }
    SqlType forward = absorbing(left, right);
    return forward != null ? forward : absorbing(right, left);
  }

  /** JSON is compared as a value of the other type, and otherwise takes that value in. */
  private SqlType withJson(SqlType other) {
    boolean compares = this == ORDERING || this == EQUALITY;
    return compares && other != ScalarType.NULL ? other : ScalarType.JSON;
  }

  private @Nullable SqlType absorbing(SqlType narrow, SqlType wide) {
    boolean forced = this == EQUALITY || this == SET_OPERATION;
    boolean absorbed =
        narrow == ScalarType.NULL
            || (narrow == ScalarType.BOOLEAN && (forced ? wide.isNumeric() : isWhole(wide)))
            || (timeRank(narrow) > 0 && timeRank(narrow) < timeRank(wide))
            || (this == EQUALITY && narrow == ScalarType.VARCHAR && wide != ScalarType.NULL)
            || (this == SET_OPERATION && wide == ScalarType.VARCHAR);
    return absorbed ? wide : null;
  }

  private SqlType ofNumbers(SqlType left, SqlType right) {
    if (left.isFloating() || right.isFloating()) {
      return left == ScalarType.DOUBLE || right == ScalarType.DOUBLE
          ? ScalarType.DOUBLE
          : ScalarType.FLOAT;
    }
    DecimalType first = DecimalType.holding(left);
    DecimalType second = DecimalType.holding(right);
    if (left.isInteger() && right.isInteger()) {
      return first.precision() > second.precision() ? left : right;
    }
    int whole = Math.max(first.wholeDigits(), second.wholeDigits());
    int scale = Math.max(first.scale(), second.scale());
    int precision = Math.min(whole + scale, DecimalType.MAX_PRECISION);
    boolean keepsScale = this == ORDERING || this == EQUALITY || isWhole(left) || isWhole(right);
    return new DecimalType(precision, keepsScale ? scale : precision - whole);
  }

  private @Nullable SqlType byPosition(StructType left, StructType right) {
    if (left.fields().size() != right.fields().size()) {
      return null;
    }
    List<StructType.Field> fields = new ArrayList<>((left.isPositional() ? right : left).fields());
    for (int i = 0; i < fields.size(); i++) {
      SqlType type = of(left.fields().get(i).type(), right.fields().get(i).type());
      if (type == null) {
        return null;
      }
      fields.set(i, new StructType.Field(fields.get(i).name(), type));
    }
    return new StructType(List.copyOf(fields));
  }

  private @Nullable SqlType byName(StructType left, StructType right) {
    List<StructType.Field> fields = new ArrayList<>(left.fields());
    for (StructType.Field field : right.fields()) {
      int index = left.indexOf(field.name());
      if (index < 0) {
        fields.add(field);
        continue;
      }
      SqlType type = of(fields.get(index).type(), field.type());
      if (type == null) {
        return null;
      }
      fields.set(index, new StructType.Field(fields.get(index).name(), type));
    }
    return new StructType(List.copyOf(fields));
  }

  private static boolean isWhole(SqlType type) {
    return type.isInteger() || type.equals(DecimalType.HUGE_INTEGER);
  }

  private static int timeRank(SqlType type) {
    if (!(type instanceof ScalarType scalar)) {
      return 0;
    }
    return switch (scalar) {
      case DATE -> 1;
      case WALL_CLOCK -> 2;
      case TIMESTAMP -> 3;
      case TIMESTAMP_NS -> 4;
      default -> 0;
    };
  }
}
