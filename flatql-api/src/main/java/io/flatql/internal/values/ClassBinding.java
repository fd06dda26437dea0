package io.flatql.internal.values;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.Interval;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to make and fill a record or a bean, worked out once per class.
 *
 * @param constructor takes an array: a record's components, or nothing for a bean
 */
record ClassBinding(Class<?> type, MethodHandle constructor, List<Property> properties) {
  private static final Pattern SETTER = Pattern.compile("set\\p{Lu}.*");
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final ClassValue<ClassBinding> SHAPES =
      new ClassValue<>() {
        @Override
        protected ClassBinding computeValue(Class<?> type) {
          return inspect(type);
        }
      };

  /**
   * A component of a record, or a setter or a field of a bean.
   *
   * @param aliases the names that Jackson's annotations give it
   * @param accessor reads a record's component, or writes a bean's property
   */
  record Property(String name, List<String> aliases, Type type, MethodHandle accessor) {}

  static ClassBinding of(Class<?> type) {
    return SHAPES.get(type);
  }

  /** Whether the class is a record, or a bean with a constructor without parameters. */
  static boolean isComposite(Class<?> type) {
    return type != Interval.class
        && !type.isEnum()
        && !Modifier.isAbstract(type.getModifiers())
        && !type.getName().startsWith("java.")
        && !JsonNode.class.isAssignableFrom(type)
        && (type.isRecord()
            || Arrays.stream(type.getDeclaredConstructors())
                .anyMatch(each -> each.getParameterCount() == 0));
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

  private static ClassBinding inspect(Class<?> type) {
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
      return new ClassBinding(
          type, constructor, type.isRecord() ? components(type) : writable(type));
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
      components.add(
          new Property(
              component.getName(),
              aliases(Stream.of(component.getAccessor())),
              component.getGenericType(),
              getter));
    }
    return List.copyOf(components);
  }

  private static List<Property> writable(Class<?> type) throws IllegalAccessException {
    MethodType setting = MethodType.methodType(void.class, Object.class, Object.class);
    Map<String, Property> properties = new LinkedHashMap<>();
    Map<String, Field> fields = fields(type);
    for (Field field : fields.values()) {
      if (isWritable(field, type)) {
        MethodHandle setter = LOOKUP.unreflectSetter(opened(field)).asType(setting);
        properties.put(
            field.getName(),
            new Property(
                field.getName(), aliases(Stream.of(field)), field.getGenericType(), setter));
      }
    }
    // Reflection lists methods in no fixed order, and of several overloads the same must always
    // win.
    for (Method method :
        Arrays.stream(type.getMethods())
            .filter(ClassBinding::isSetter)
            .sorted(
                Comparator.comparing(Method::isBridge).reversed().thenComparing(Method::toString))
            .toList()) {
      String name =
          Character.toLowerCase(method.getName().charAt(3)) + method.getName().substring(4);
      MethodHandle setter = LOOKUP.unreflect(opened(method)).asFixedArity().asType(setting);
      List<String> aliases =
          aliases(Stream.concat(Stream.of(method), Stream.ofNullable(fields.get(name))));
      properties.put(
          name, new Property(name, aliases, method.getGenericParameterTypes()[0], setter));
    }
    return List.copyOf(properties.values());
  }

  /** The fields of a class and of its superclasses, by name. */
  private static Map<String, Field> fields(Class<?> type) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      Arrays.stream(owner.getDeclaredFields())
          .forEach(field -> fields.putIfAbsent(field.getName(), field));
    }
    return fields;
  }

  /** As for Jackson, a field that is not public counts if it has a getter or is annotated. */
  private static boolean isWritable(Field field, Class<?> type) {
    Pattern getter = Pattern.compile("(?:get|is)(?i)" + Pattern.quote(field.getName()));
    return (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0
        && (Modifier.isPublic(field.getModifiers())
            || field.isAnnotationPresent(JsonProperty.class)
            || (!field.getDeclaringClass().getName().startsWith("java.")
                && Arrays.stream(type.getMethods())
                    .map(Method::getName)
                    .anyMatch(getter.asMatchPredicate())));
  }

  private static List<String> aliases(Stream<AnnotatedElement> members) {
    return members
        .flatMap(
            member ->
                Stream.concat(
                    Stream.ofNullable(member.getAnnotation(JsonProperty.class))
                        .map(JsonProperty::value),
                    Stream.ofNullable(member.getAnnotation(JsonAlias.class))
                        .flatMap(alias -> Stream.of(alias.value()))))
        .toList();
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
