package io.flatql.internal.values;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;

/** Takes generic types apart. */
final class GenericTypes {
  private GenericTypes() {}

  static Class<?> erasure(Type type) {
    if (type instanceof ParameterizedType generic) {
      return erasure(generic.getRawType());
    }
    if (type instanceof WildcardType wildcard) {
      return erasure(wildcard.getUpperBounds()[0]);
    }
    if (type instanceof TypeVariable<?> variable) {
      return erasure(variable.getBounds()[0]);
    }
    return type instanceof GenericArrayType ? Object[].class : (Class<?>) type;
  }

  /** A type argument, or Object if the type has none. */
  static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }
}
