package io.flatql.internal.split;

import io.flatql.engine.split.ByInterval;
import io.flatql.engine.split.IntoParts;
import io.flatql.engine.split.SplitScheme;
import io.flatql.engine.split.TimeGrid;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamConstants;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What can still be read of splits in version 1 of the format, which unfinished exports may hold.
 * That version was Java serialisation of internal classes. The few that say which statement was cut
 * are read into stand-ins with the same fields. The syntax tree and the snapshot are skipped.
 *
 * @param parameters the distinct sets of values of the statement's calls, in the order of the
 *     stream
 */
record Version1Splits(
    String text,
    List<SavedParameters> parameters,
    SplitScheme division,
    Instant now,
    List<StructType.Field> columns) {

  static boolean recognises(byte[] bytes) {
    return bytes.length >= Short.BYTES
        && ByteBuffer.wrap(bytes).getShort() == ObjectStreamConstants.STREAM_MAGIC;
  }

  static Version1Splits read(byte[] bytes) {
    try (StandInStream stream = new StandInStream(bytes)) {
      OldSplits splits = (OldSplits) stream.readObject();
      return new Version1Splits(
          splits.statement.invocation.text,
          distinct(stream.parameters.stream()),
          splits.division,
          splits.statement.now,
          splits.statement.fields);
    } catch (IOException | ClassNotFoundException | ClassCastException failure) {
      throw SplitJson.unreadable(failure.toString());
    }
  }

  boolean isOf(String statement, List<SavedCall> calls) {
    return text.equals(statement) && parameters.equals(distinct(inStreamOrder(calls).stream()));
  }

  /** The stream has the last call first, and a call's input before all but a common table. */
  private static List<SavedParameters> inStreamOrder(List<SavedCall> calls) {
    List<SavedParameters> ordered = new ArrayList<>();
    for (SavedCall call : calls) {
      ordered.addAll(
          call.method().equals("with") ? 0 : ordered.size(), inStreamOrder(call.other()));
      ordered.add(0, call.parameters());
    }
    return ordered;
  }

  private static List<SavedParameters> distinct(Stream<SavedParameters> parameters) {
    return parameters.filter(SavedParameters::hasValues).distinct().toList();
  }

  /** Creates stand-ins and the JDK's values, and no other object. */
  private static final class StandInStream extends ObjectInputStream {
    private static final String TYPES = "io.flatql.planner.type.";
    private static final Map<String, Class<?>> STAND_INS =
        Map.ofEntries(
            Map.entry("io.flatql.Splits$Saved", OldSplits.class),
            Map.entry("io.flatql.FrozenStatement", OldStatement.class),
            Map.entry("io.flatql.Invocation", OldInvocation.class),
            Map.entry("io.flatql.engine.split.ByInterval", OldByInterval.class),
            Map.entry("io.flatql.engine.split.TimeGrid", OldGrid.class),
            Map.entry("io.flatql.engine.split.IntoParts", OldParts.class),
            Map.entry("io.flatql.planner.syntax.Arguments", OldArguments.class),
            Map.entry(TYPES + "Interval", OldInterval.class),
            Map.entry(TYPES + "ScalarType", ScalarType.class),
            Map.entry(TYPES + "DecimalType", OldDecimal.class),
            Map.entry(TYPES + "ListType", OldList.class),
            Map.entry(TYPES + "StructType", OldStruct.class),
            Map.entry(TYPES + "StructType$Field", OldField.class));

    private final List<SavedParameters> parameters = new ArrayList<>();

    StandInStream(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      enableResolveObject(true);
      setObjectInputFilter(
          ObjectInputFilter.Config.createFilter(
              "io.flatql.**;java.lang.*;java.math.*;java.time.*;java.util.*;"
                  + "java.sql.Date;java.sql.Timestamp;!*"));
    }

    @Override
    protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
      ObjectStreamClass written = super.readClassDescriptor();
      Class<?> standIn = STAND_INS.get(written.getName());
      return standIn == null ? written : ObjectStreamClass.lookup(standIn);
    }

    /** The stream skips an object whose class is not found, unless a field needs it. */
    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      if (type.forClass() == null && type.getName().startsWith("io.flatql.")) {
        throw new ClassNotFoundException(type.getName());
      }
      return super.resolveClass(type);
    }

    @Override
    protected Object resolveObject(Object read) {
      if (read instanceof OldArguments values) {
        parameters.add(SavedParameters.of(new Arguments(values.positional(), values.named())));
      }
      return read;
    }
  }

  /** In this class and the next two, a listed field that the class lacks is skipped. */
  @SuppressWarnings({"serial", "NullAway.Init", "UnusedVariable"})
  private static final class OldSplits implements Serializable {
    private static final ObjectStreamField[] serialPersistentFields = {
      new ObjectStreamField("division", SplitScheme.class),
      new ObjectStreamField("shares", Object.class),
      new ObjectStreamField("statement", OldStatement.class)
    };
    SplitScheme division;
    OldStatement statement;
  }

  @SuppressWarnings({"serial", "NullAway.Init", "UnusedVariable"})
  private static final class OldStatement implements Serializable {
    private static final ObjectStreamField[] serialPersistentFields = {
      new ObjectStreamField("fields", List.class),
      new ObjectStreamField("invocation", OldInvocation.class),
      new ObjectStreamField("now", Instant.class),
      new ObjectStreamField("snapshot", Object.class)
    };
    List<StructType.Field> fields;
    OldInvocation invocation;
    Instant now;
  }

  @SuppressWarnings({"serial", "NullAway.Init", "UnusedVariable"})
  private static final class OldInvocation implements Serializable {
    private static final ObjectStreamField[] serialPersistentFields = {
      new ObjectStreamField("arguments", Object.class),
      new ObjectStreamField("statement", Object.class),
      new ObjectStreamField("text", String.class)
    };
    String text;
  }

  private record OldArguments(List<?> positional, Map<String, ?> named) implements Serializable {}

  private record OldGrid(IntervalValue width) implements Serializable {}

  private record OldByInterval(String column, OldGrid grid) implements Serializable {
    private Object readResolve() {
      return new ByInterval(column, new TimeGrid(grid.width()));
    }
  }

  private record OldParts(int count) implements Serializable {
    private Object readResolve() {
      return new IntoParts(count);
    }
  }

  private record OldInterval(int months, int days, long micros) implements Serializable {
    private Object readResolve() {
      return new IntervalValue(months, days, micros);
    }
  }

  private record OldDecimal(int precision, int scale) implements Serializable {
    private Object readResolve() {
      return new DecimalType(precision, scale);
    }
  }

  private record OldList(SqlType element) implements Serializable {
    private Object readResolve() {
      return new ListType(element);
    }
  }

  private record OldStruct(List<StructType.Field> fields) implements Serializable {
    private Object readResolve() {
      return new StructType(fields);
    }
  }

  private record OldField(String name, SqlType type) implements Serializable {
    private Object readResolve() {
      return new StructType.Field(name, type);
    }
  }
}
