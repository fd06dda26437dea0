package io.flatql.internal.values;

import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Prepares the reader of one column for one Java type, or says why there is none.
 *
 * @param column the column's name, for messages
 * @param destination what is to hold the value, such as {@code long Order.total}, for messages
 */
public record CellReaders(String column, String destination, ClientMapper mapper) {

  /** The reader, or a failure if no value of the SQL type could be one of the Java type. */
  public CellReader of(SqlType type, Type target) {
    Class<?> raw = GenericTypes.erasure(target);
    if (raw.isPrimitive()) {
      return notNull(of(type, MethodType.methodType(raw).wrap().returnType()));
    }
    if (raw == Optional.class) {
      CellReader present = of(type, GenericTypes.argument(target, 0));
      return (cells, row) -> Optional.ofNullable(present.read(cells, row));
    }
    UnaryOperator<Object> conversion = Conversions.between(type, raw);
    if (conversion != null) {
      return converting(conversion);
    }
    CellReader nested = nested(type, target, raw);
    if (isObject(type, raw)) {
      return (cells, row) -> isAbsent((StructVector) cells, row) ? null : nested.read(cells, row);
    }
    return nullable(nested);
  }

  private static CellReader nullable(CellReader present) {
    return (cells, row) -> cells.isNull(row) ? null : present.read(cells, row);
  }

  private static boolean isObject(SqlType type, Class<?> raw) {
    return type instanceof StructType && ClassBinding.isComposite(raw);
  }

  /** In SQL, the row of an outer join's unmatched side is not NULL, but a struct of NULLs. */
  private static boolean isAbsent(StructVector structs, int row) {
    return structs.isNull(row) || structs.fields().stream().allMatch(field -> field.isNull(row));
  }

  private CellReader converting(UnaryOperator<Object> conversion) {
    if (conversion == Conversions.UNCHANGED) {
      return Vector::get;
    }
    return (cells, row) -> {
      Object value = cells.get(row);
      try {
        return value == null ? null : conversion.apply(value);
      } catch (ArithmeticException | IllegalArgumentException lossy) {
        throw mismatch("holds " + value + ", which does not fit " + destination);
      }
    };
  }

  private CellReader notNull(CellReader boxed) {
    return (cells, row) -> {
      if (cells.isNull(row)) {
        throw mismatch("holds NULL, which does not fit " + destination + ". Use its wrapper class");
      }
      return boxed.read(cells, row);
    };
  }

  /** The reader of a cell that is not NULL, and is or becomes a list or a struct. */
  private CellReader nested(SqlType type, Type target, Class<?> raw) {
    if (raw == String.class) {
      CellReader plain = of(type, Object.class);
      return (cells, row) -> String.valueOf(plain.read(cells, row));
    }
    if (type == ScalarType.JSON || (type.isTextual() && isCollectionOfOtherThanText(target, raw))) {
      return mapped(target);
    }
    if (raw == Set.class) {
      CellReader list = list(type, GenericTypes.argument(target, 0));
      return (cells, row) -> asSet(list.read(cells, row));
    }
    if (raw.isAssignableFrom(List.class) && (raw != Object.class || type instanceof ListType)) {
      return list(type, GenericTypes.argument(target, 0));
    }
    if (type instanceof StructType struct && raw.isAssignableFrom(Map.class)) {
      return map(struct, GenericTypes.argument(target, 1));
    }
    if (type instanceof StructType struct && ClassBinding.isComposite(raw)) {
      RowReader members = new RowReaders(struct.fields(), column + ".", mapper).of(raw);
      return (cells, row) -> members.read(((StructVector) cells).fields(), row);
    }
    if (isWrapper(raw, type)) {
      ClassBinding shape = ClassBinding.of(raw);
      CellReader only = of(type, shape.properties().get(0).type());
      return (cells, row) -> shape.create(shape.properties(), new Object[] {only.read(cells, row)});
    }
    if (!Conversions.isStrict(raw)) {
      return mapped(target);
    }
    SqlType shown = type == ScalarType.WALL_CLOCK ? ScalarType.TIMESTAMP : type;
    throw mismatch("is " + shown + ", which cannot be read as " + destination);
  }

  private CellReader mapped(Type target) {
    return (cells, row) ->
        mapper.read(PlainValues.text(cells, row), target, "Column \"" + column + "\"", destination);
  }

  /**
   * Such a collection is filled from the JSON in a text, as {@code List<Float>} is from a vector.
   */
  private static boolean isCollectionOfOtherThanText(Type target, Class<?> raw) {
    Class<?> element = GenericTypes.erasure(GenericTypes.argument(target, 0));
    return Collection.class.isAssignableFrom(raw)
        && Conversions.between(ScalarType.VARCHAR, element) == null
        && !isWrapper(element, ScalarType.VARCHAR);
  }

  /** Whether the class is a record round one such value, like a typed id. */
  private static boolean isWrapper(Class<?> raw, SqlType type) {
    if (!raw.isRecord() || raw.getRecordComponents().length != 1) {
      return false;
    }
    Class<?> component = raw.getRecordComponents()[0].getType();
    return Conversions.between(type, MethodType.methodType(component).wrap().returnType()) != null;
  }

  /** A field in which no array has been seen is not a LIST, so a lone value is a list of one. */
  private CellReader list(SqlType type, Type elementTarget) {
    if (!(type instanceof ListType listType)) {
      CellReader only = of(type, elementTarget);
      return (cells, row) -> Collections.singletonList(only.read(cells, row));
    }
    // An element exists even if all its fields are NULL.
    Class<?> raw = GenericTypes.erasure(elementTarget);
    CellReader element =
        isObject(listType.element(), raw)
            ? nullable(nested(listType.element(), elementTarget, raw))
            : of(listType.element(), elementTarget);
    return (cells, row) -> {
      ListVector lists = (ListVector) cells;
      List<@Nullable Object> values = new ArrayList<>(lists.size(row));
      for (int i = lists.start(row); i < lists.start(row) + lists.size(row); i++) {
        values.add(element.read(lists.elements(), i));
      }
      return Collections.unmodifiableList(values);
    };
  }

  private static Set<?> asSet(@Nullable Object list) {
    return Collections.unmodifiableSet(new LinkedHashSet<>((Collection<?>) list));
  }

  private CellReader map(StructType struct, Type valueTarget) {
    RowReader members = RowReaders.toMap(struct.fields(), field -> of(field.type(), valueTarget));
    return (cells, row) -> members.read(((StructVector) cells).fields(), row);
  }

  private QueryException mismatch(String problem) {
    return new QueryException(ErrorCode.TYPE_MISMATCH, "Column \"" + column + "\" " + problem);
  }
}
