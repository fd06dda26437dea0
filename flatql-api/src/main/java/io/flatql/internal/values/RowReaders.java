package io.flatql.internal.values;

import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Names;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Matches columns to the properties of a record or a bean, by name and once per result.
 *
 * @param path what stands before the columns' names in messages
 */
public record RowReaders(List<StructType.Field> fields, String path, ClientMapper mapper) {
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

  /**
   * The reader of a result's rows: as objects made of the columns, or as the only column's value.
   */
  public static RowReader ofResult(
      List<StructType.Field> fields, Class<?> target, ClientMapper mapper) {
    RowReaders columns = new RowReaders(fields, "", mapper);
    if (fields.size() == 1 && columns.isWholeValue(fields.get(0), target)) {
      CellReader only =
          new CellReaders(fields.get(0).name(), target.getSimpleName(), mapper)
              .of(fields.get(0).type(), target);
      return (vectors, row) -> only.read(vectors.get(0), row);
    }
    if (ClassBinding.isComposite(target)) {
      return columns.of(target);
    }
    if (target == Map.class) {
      return columns.asMap();
    }
    if (isValue(target)) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "A row of %d columns cannot be read as %s. Select one column, or use a record"
              .formatted(fields.size(), target.getSimpleName()));
    }
    RowReader json = columns.asJson();
    return (vectors, row) ->
        mapper.read(
            PlainValues.text(json.read(vectors, row)), target, "A row", target.getSimpleName());
  }

  /** The reader of a row as a map of its cells, in the order of the columns. */
  private RowReader asMap() {
    requireDistinctNames();
    return toMap(
        fields,
        field -> new CellReaders(field.name(), "Object", mapper).of(field.type(), Object.class));
  }

  static RowReader toMap(
      List<StructType.Field> fields, Function<StructType.Field, CellReader> readers) {
    List<CellReader> cells = Items.map(fields, readers);
    return (columns, row) -> {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < cells.size(); i++) {
        values.put(fields.get(i).name(), cells.get(i).read(columns.get(i), row));
      }
      return Collections.unmodifiableMap(values);
    };
  }

  /** The reader of a row as a map of {@link PlainValues}. */
  public RowReader asJson() {
    requireDistinctNames();
    return (columns, row) -> PlainValues.of(fields, columns, row);
  }

  /** Whether a result's only column is the object itself, rather than one property of it. */
  private boolean isWholeValue(StructType.Field only, Class<?> target) {
    boolean isObject = only.type() instanceof StructType || only.type() == ScalarType.JSON;
    if (!ClassBinding.isComposite(target)) {
      return isObject || isValue(target);
    }
    boolean isProperty =
        ClassBinding.of(target).properties().stream()
            .anyMatch(
                property ->
                    property.aliases().contains(only.name())
                        || letters(property.name()).equals(letters(only.name())));
    return isObject && (only.name().equals("_source") || !isProperty);
  }

  /** Whether the class holds one cell, and could not be made of a row's columns. */
  private static boolean isValue(Class<?> target) {
    return target.isPrimitive()
        || target.isArray()
        || Conversions.isStrict(target)
        || (target.getName().startsWith("java.") && !Map.class.isAssignableFrom(target));
  }

  private void requireDistinctNames() {
    Set<String> seen = new HashSet<>();
    for (String name : names()) {
      if (!seen.add(name)) {
        throw new QueryException(
            ErrorCode.AMBIGUOUS_NAME,
            "Several result columns are called \"" + name + "\". Name them apart with AS");
      }
    }
  }

  RowReader of(Class<?> target) {
    ClassBinding shape = ClassBinding.of(target);
    List<ClassBinding.Property> given = new ArrayList<>();
    List<RowReader> found = new ArrayList<>();
    for (ClassBinding.Property property : shape.properties()) {
      String name = target.getSimpleName() + "." + property.name();
      Optional<RowReader> reader = ofColumn(property, name).or(() -> ofObject(property));
      if (reader.isPresent()) {
        given.add(property);
        found.add(reader.get());
      } else if (target.isRecord()) {
        throw noColumn(name, Names.nearest(property.name(), names()));
      }
    }
    if (found.isEmpty()) {
      throw noColumn("any property of " + target.getSimpleName(), names());
    }
    RowReader[] readers = found.toArray(RowReader[]::new);
    return (columns, row) -> {
      @Nullable Object[] values = new Object[readers.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = readers[i].read(columns, row);
      }
      return shape.create(given, values);
    };
  }

  private Optional<RowReader> ofColumn(ClassBinding.Property property, String name) {
    int[] matches = positions(property.aliases()::contains);
    if (matches.length == 0) {
      matches = positions(property.name()::equals);
    }
    if (matches.length == 0) {
      matches = positions(column -> letters(column).equals(letters(property.name())));
    }
    if (matches.length > 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "The columns %s all match %s. Name them apart with AS"
              .formatted(Arrays.stream(matches).mapToObj(names()::get).toList(), name));
    }
    if (matches.length == 0) {
      return Optional.empty();
    }
    int position = matches[0];
    StructType.Field field = fields.get(position);
    String destination = GenericTypes.erasure(property.type()).getSimpleName() + " " + name;
    CellReader cell =
        new CellReaders(path + field.name(), destination, mapper).of(field.type(), property.type());
    return Optional.of((columns, row) -> cell.read(columns.get(position), row));
  }

  /** The leaves of a mapped object are dotted columns. The object is null if all of them are. */
  private Optional<RowReader> ofObject(ClassBinding.Property property) {
    Class<?> declared = GenericTypes.erasure(property.type());
    boolean isOptional = declared == Optional.class;
    Class<?> target =
        isOptional ? GenericTypes.erasure(GenericTypes.argument(property.type(), 0)) : declared;
    int[] leaves =
        positions(
            column ->
                column.contains(".")
                    && letters(column.substring(0, column.indexOf('.')))
                        .equals(letters(property.name())));
    if (leaves.length == 0) {
      return Optional.empty();
    }
    if (!ClassBinding.isComposite(target)) {
      String leaf = fields.get(leaves[0]).name();
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "Columns such as \"%s\" cannot fill %s %s. Select the whole object, as in SELECT *, %s, or select _source"
              .formatted(
                  path + leaf,
                  target.getSimpleName(),
                  property.name(),
                  leaf.substring(0, leaf.indexOf('.'))));
    }
    List<StructType.Field> members =
        Arrays.stream(leaves).mapToObj(fields::get).map(RowReaders::withoutOwner).toList();
    RowReader object = new RowReaders(members, path + property.name() + ".", mapper).of(target);
    return Optional.of(
        (columns, row) -> {
          List<Vector> cells = new ArrayList<>(leaves.length);
          boolean isPresent = false;
          for (int leaf : leaves) {
            cells.add(columns.get(leaf));
            isPresent |= !columns.get(leaf).isNull(row);
          }
          Object value = isPresent ? object.read(cells, row) : null;
          return isOptional ? Optional.ofNullable(value) : value;
        });
  }

  private static StructType.Field withoutOwner(StructType.Field leaf) {
    return new StructType.Field(leaf.name().substring(leaf.name().indexOf('.') + 1), leaf.type());
  }

  private int[] positions(Predicate<String> isMeant) {
    return IntStream.range(0, fields.size())
        .filter(i -> isMeant.test(fields.get(i).name()))
        .toArray();
  }

  private List<String> names() {
    return Items.map(fields, field -> path + field.name());
  }

  /** What {@code unit_price}, {@code unitPrice} and {@code unit.price} have in common. */
  private static String letters(String name) {
    return PUNCTUATION.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private static QueryException noColumn(String wanted, List<String> nearest) {
    return new QueryException(
        ErrorCode.UNKNOWN_COLUMN,
        "No column matches "
            + wanted
            + (nearest.isEmpty() ? "" : ". The nearest are " + String.join(", ", nearest)));
  }
}
