package io.flatql.internal.values;

import io.flatql.Interval;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.planner.bind.constant.JavaValues;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a vector of Java values, of the narrowest type that holds them all. Collections become
 * lists, records and maps become structs, and other values are read as parameters are.
 *
 * @param path the column's name, for messages
 */
record ObjectVectors(String path) {
  private static final int DEEPEST = 64;

  /** A value of each class from whose declaration a column of NULLs takes its type. */
  private static final List<Object> SAMPLES =
      List.of(
          "",
          ' ',
          new UUID(0, 0),
          false,
          (byte) 0,
          (short) 0,
          0,
          0L,
          0f,
          0d,
          BigInteger.ZERO,
          BigDecimal.ZERO,
          Instant.EPOCH,
          Instant.EPOCH.atOffset(ZoneOffset.UTC),
          Instant.EPOCH.atZone(ZoneOffset.UTC),
          LocalDate.EPOCH,
          LocalTime.MIDNIGHT,
          LocalDate.EPOCH.atStartOfDay(),
          Duration.ZERO,
          Period.ZERO,
          new Interval(0, 0, 0));

  Vector of(List<@Nullable Object> given, Type declared) {
    return of(given, declared, List.of());
  }

  /** {@code owners} are the declared types of the lists and structs that hold the values. */
  private Vector of(List<@Nullable Object> given, Type declared, List<Type> owners) {
    if (GenericTypes.erasure(declared) == Optional.class) {
      return of(given, GenericTypes.argument(declared, 0), owners);
    }
    if (owners.size() > DEEPEST) {
      throw mismatch("is nested more than " + DEEPEST + " deep");
    }
    List<@Nullable Object> values = new ArrayList<>(given.size());
    for (Object value : given) {
      values.add(
          ParameterValues.copy(value instanceof Optional<?> maybe ? maybe.orElse(null) : value));
    }
    Object first = values.stream().filter(Objects::nonNull).findFirst().orElse(null);
    // A record that holds its own kind ends where its values do.
    Class<?> kind =
        first != null
            ? first.getClass()
            : owners.contains(declared) ? Object.class : GenericTypes.erasure(declared);
    List<Type> inside = new ArrayList<>(owners);
    inside.add(declared);
    if (Collection.class.isAssignableFrom(kind)) {
      return lists(values, GenericTypes.argument(declared, 0), inside);
    }
    return first instanceof Map || isRowRecord(kind)
        ? structs(values, kind, inside)
        : scalars(values, kind);
  }

  private static boolean isStruct(@Nullable Object value) {
    return value instanceof Map || (value != null && isRowRecord(value.getClass()));
  }

  private static boolean isRowRecord(Class<?> type) {
    return type.isRecord() && !IntervalConversion.isInterval(type);
  }

  private Vector lists(List<@Nullable Object> values, Type declaredElement, List<Type> owners) {
    long[] validity = validity(values, value -> value instanceof List);
    int[] offsets = new int[values.size() + 1];
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof List<?> list) {
        elements.addAll(list);
      }
      offsets[i + 1] = elements.size();
    }
    return new ListVector(values.size(), offsets, of(elements, declaredElement, owners), validity);
  }

  private Vector structs(List<@Nullable Object> values, Class<?> kind, List<Type> owners) {
    long[] validity = validity(values, ObjectVectors::isStruct);
    Map<String, Type> declared = new LinkedHashMap<>();
    if (kind.isRecord()) {
      ClassBinding.of(kind)
          .properties()
          .forEach(member -> declared.put(member.name(), member.type()));
    }
    Map<String, @Nullable Object[]> members = new LinkedHashMap<>();
    declared.keySet().forEach(name -> members.put(name, new Object[values.size()]));
    for (int i = 0; i < values.size(); i++) {
      int row = i;
      forEachMember(
          values.get(i),
          (name, value) ->
              members.computeIfAbsent(name, absent -> new Object[values.size()])[row] = value);
    }
    List<StructType.Field> fields = new ArrayList<>();
    List<Vector> vectors = new ArrayList<>();
    members.forEach(
        (name, cells) -> {
          Vector vector =
              new ObjectVectors(path + "." + name)
                  .of(Arrays.asList(cells), declared.getOrDefault(name, Object.class), owners);
          fields.add(new StructType.Field(name, vector.type()));
          vectors.add(vector);
        });
    return new StructVector(new StructType(fields), values.size(), vectors, validity);
  }

  private static void forEachMember(
      @Nullable Object owner, BiConsumer<String, @Nullable Object> action) {
    if (owner instanceof Map<?, ?> map) {
      map.forEach((name, value) -> action.accept(String.valueOf(name), value));
    } else if (owner != null) {
      ClassBinding shape = ClassBinding.of(owner.getClass());
      shape.properties().forEach(member -> action.accept(member.name(), shape.get(owner, member)));
    }
  }

  private long[] validity(List<@Nullable Object> values, Predicate<Object> isOfTheKind) {
    long[] validity = Validity.allSet(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value == null) {
        Validity.clear(validity, i);
      } else if (!isOfTheKind.test(value)) {
        throw mismatch(
            "mixes a " + value.getClass().getSimpleName() + " with another kind of value");
      }
    }
    return validity;
  }

  /** Each type's values are cast together, and then put back in their order. */
  private Vector scalars(List<@Nullable Object> values, Class<?> kind) {
    Map<SqlType, VectorBuilder> byType = new LinkedHashMap<>();
    VectorBuilder[] homes = new VectorBuilder[values.size()];
    int[] rows = new int[values.size()];
    for (int i = 0; i < rows.length; i++) {
      Literal literal = literal(values.get(i));
      homes[i] = byType.computeIfAbsent(literal.type(), type -> VectorBuilder.of(type, 0));
      rows[i] = homes[i].length();
      homes[i].appendValue(literal.value());
    }
    SqlType type = byType.keySet().stream().reduce(ScalarType.NULL, this::common);
    if (type == ScalarType.NULL) {
      return Vector.constant(declaredType(kind), null, rows.length);
    }
    Map<VectorBuilder, Vector> cast = new LinkedHashMap<>();
    byType.values().forEach(home -> cast.put(home, Casts.convert(home.build(), type)));
    VectorBuilder column = VectorBuilder.of(type, rows.length);
    for (int i = 0; i < rows.length; i++) {
      column.append(Objects.requireNonNull(cast.get(homes[i])), rows[i]);
    }
    return column.build();
  }

  private Literal literal(@Nullable Object value) {
    if (value instanceof List || isStruct(value)) {
      throw mismatch("mixes single values with lists or structs");
    }
    try {
      return JavaValues.scalar(value);
    } catch (QueryException failure) {
      throw new QueryException(failure.code(), "In " + path + ": " + failure.getMessage(), failure);
    }
  }

  private static SqlType declaredType(Class<?> kind) {
    Class<?> boxed = kind.isEnum() ? String.class : MethodType.methodType(kind).wrap().returnType();
    Object sample =
        SAMPLES.stream().filter(value -> value.getClass() == boxed).findFirst().orElse(null);
    return JavaValues.scalar(ParameterValues.copy(sample)).type();
  }

  private SqlType common(SqlType left, SqlType right) {
    return Coercions.commonType(left, right)
        .orElseThrow(() -> mismatch("mixes " + left + " with " + right));
  }

  private QueryException mismatch(String problem) {
    return new QueryException(ErrorCode.TYPE_MISMATCH, path + " " + problem);
  }
}
