package io.flatql.internal.values;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch._types.query_dsl.QueryVariant;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.syntax.Arguments;
import java.lang.reflect.Array;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies parameter values, so that a caller who changes a collection changes no statement. */
public final class ParameterValues {
  private ParameterValues() {}

  /** The values of {@code ?}. Java passes a lone null argument as a null array. */
  public static Arguments positional(@Nullable Object @Nullable [] values) {
    return new Arguments(members(values == null ? new Object[1] : values), Map.of());
  }

  /** The values of {@code :name}. */
  public static Arguments named(Map<String, ?> values) {
    Map<String, @Nullable Object> copies = new LinkedHashMap<>();
    values.forEach((name, value) -> copies.put(name, copy(value)));
    return new Arguments(List.of(), copies);
  }

  /** The value, with a collection or an array as a new list, and none of the caller's classes. */
  static @Nullable Object copy(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    if (value instanceof ZoneId zone) {
      return zone.getId();
    }
    if (value instanceof Optional<?> maybe) {
      return copy(maybe.orElse(null));
    }
    if (value instanceof Query query) {
      return new SourcePredicate.Native(query);
    }
    if (value instanceof QueryVariant variant) {
      return copy(variant._toQuery());
    }
    if (value instanceof CharSequence text) {
      return text.toString();
    }
    if (value instanceof Collection<?> collection) {
      return members(collection.toArray());
    }
    boolean isArray = value.getClass().isArray() && !(value instanceof byte[]);
    return isArray ? members(value) : IntervalConversion.toInternal(value);
  }

  private static List<@Nullable Object> members(Object array) {
    List<@Nullable Object> members = new ArrayList<>();
    for (int i = 0; i < Array.getLength(array); i++) {
      members.add(copy(Array.get(array, i)));
    }
    return members;
  }
}
