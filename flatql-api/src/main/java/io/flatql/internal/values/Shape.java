package io.flatql.internal.values;

import io.flatql.Interval;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to make and fill a record or a bean, worked out once per class.
 *
 * @param constructor takes an array: a record's components, or nothing for a bean
 */
record Shape(Class<?> type, MethodHandle constructor, List<Property> properties) {
  private static final Pattern SETTER = Pattern.compile("set\\p{Lu}.*");
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return inspect(type);
        }
      };

  /**
   * A component of a record, or a setter or public field of a bean.
   *
   * @param accessor reads a record's component, or writes a bean's property
   */
  record Property(String name, Type type, MethodHandle accessor) {}

  static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  /** Whether the class is a record or could be a bean, rather than the class of a single value. */
  static boolean isComposite(Class<?> type) {
    return type != Interval.class
        && !type.isEnum()
        && !Modifier.isAbstract(type.getModifiers())
        && !type.getName().startsWith("java.");
  }

  /** An object whose given properties have the values. A record is given all its properties. */
  Object create(List<Property> given, @Nullable Object[] values) {
    try {
      if (type.isRecord()) {
        return (Object) constructor.invokeExact(values);
      }
      Object bean = (Object) constructor.invokeExact((Object[]) null);
      for (int i = 0; i < values.length; i++) {
        given.get(i).accessor().invokeExact(bean, values[i]);
      }
      return bean;
    } catch (Throwable failure) {
      throw failed(failure);
    }
  }

  /** A component of a record. */
  @Nullable Object get(Object record, Property component) {
    try {
      return (Object) component.accessor().invokeExact(record);
    } catch (Throwable failure) {
      throw failed(failure);
    }
  }

  private QueryException failed(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return new QueryException(
        ErrorCode.INVALID_VALUE, type.getSimpleName() + " threw " + failure, failure);
  }

  private static Shape inspect(Class<?> type) {
    try {
      Class<?>[] parameters =
          type.isRecord()
              ? Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new)
              : new Class<?>[0];
      MethodHandle constructor =
          LOOKUP
              .unreflectConstructor(opened(type.getDeclaredConstructor(parameters)))
              .asFixedArity()
              .asType(MethodType.genericMethodType(parameters.length))
              .asSpreader(Object[].class, parameters.length);
      return new Shape(type, constructor, type.isRecord() ? components(type) : writable(type));
    } catch (NoSuchMethodException noConstructor) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          type.getName() + " is neither a record nor a class with a constructor without parameters",
          noConstructor);
    } catch (IllegalAccessException | InaccessibleObjectException closed) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          type.getName() + " is not accessible. Open its package to the module io.flatql",
          closed);
    }
  }

  private static List<Property> components(Class<?> type) throws IllegalAccessException {
    List<Property> components = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      MethodHandle getter =
          LOOKUP.unreflect(opened(component.getAccessor())).asType(MethodType.genericMethodType(1));
      components.add(new Property(component.getName(), component.getGenericType(), getter));
    }
    return List.copyOf(components);
  }

  private static List<Property> writable(Class<?> type) throws IllegalAccessException {
    MethodType setting = MethodType.methodType(void.class, Object.class, Object.class);
    Map<String, Property> properties = new LinkedHashMap<>();
    for (Field field : type.getFields()) {
      if (!Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
        MethodHandle setter = LOOKUP.unreflectSetter(opened(field)).asType(setting);
        properties.put(
            field.getName(), new Property(field.getName(), field.getGenericType(), setter));
      }
    }
    // Reflection lists methods in no fixed order, and of several overloads the same must always
    // win.
    for (Method method :
        Arrays.stream(type.getMethods())
            .filter(Shape::isSetter)
            .sorted(
                Comparator.comparing(Method::isBridge).reversed().thenComparing(Method::toString))
            .toList()) {
      String name =
          Character.toLowerCase(method.getName().charAt(3)) + method.getName().substring(4);
      MethodHandle setter = LOOKUP.unreflect(opened(method)).asFixedArity().asType(setting);
      properties.put(name, new Property(name, method.getGenericParameterTypes()[0], setter));
    }
    return List.copyOf(properties.values());
  }

  private static boolean isSetter(Method method) {
    return SETTER.matcher(method.getName()).matches()
        && method.getParameterCount() == 1
        && !Modifier.isStatic(method.getModifiers());
  }

  private static <T extends AccessibleObject> T opened(T member) {
    member.setAccessible(true);
    return member;
  }
}
