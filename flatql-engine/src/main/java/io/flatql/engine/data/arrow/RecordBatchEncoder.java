package io.flatql.engine.data.arrow;

import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ScalarType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Lays vectors out as the nodes and buffers of an Arrow record batch. */
final class RecordBatchEncoder {
  private static final int ALIGNMENT = 8;

  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ByteBuffer> buffers = new ArrayList<>();

  private RecordBatchEncoder() {}

  /** Copies a batch into one allocation. The fields are those that {@link ArrowTypes} makes. */
  static ArrowRecordBatch encode(Batch batch, List<Field> fields, BufferAllocator allocator) {
    RecordBatchEncoder encoder = new RecordBatchEncoder();
    for (int i = 0; i < fields.size(); i++) {
      encoder.add(batch.column(i), fields.get(i));
    }
    return encoder.copyTo(allocator, batch.rowCount());
  }

  private ArrowRecordBatch copyTo(BufferAllocator allocator, int rowCount) {
    long size = buffers.stream().mapToLong(RecordBatchEncoder::paddedSize).sum();
    try (ArrowBuf body = allocator.buffer(size)) {
      List<ArrowBuf> slices = new ArrayList<>();
      long at = 0;
      for (ByteBuffer buffer : buffers) {
        body.setBytes(at, buffer.array(), buffer.arrayOffset(), buffer.capacity());
        slices.add(body.slice(at, buffer.capacity()));
        at += paddedSize(buffer);
      }
      return new ArrowRecordBatch(rowCount, nodes, slices);
    }
  }

  private static long paddedSize(ByteBuffer buffer) {
    return (buffer.capacity() + ALIGNMENT - 1L) & -ALIGNMENT;
  }

  private void add(Vector vector, Field field) {
    int count = vector.length();
    ArrowType type = field.getType();
    if (type instanceof ArrowType.Null) {
      nodes.add(new ArrowFieldNode(count, count));
      return;
    }
    boolean printedAsText = vector instanceof WideVector || vector.type() == ScalarType.BLOB;
    if (printedAsText && type instanceof ArrowType.Utf8) {
      add(printed(vector), field);
      return;
    }
    addValidity(vector);
    if (vector instanceof LongVector longs) {
      addLongs(longs.values(), count, type);
    } else if (vector instanceof DoubleVector doubles) {
      addDoubles(doubles.values(), count, (ArrowType.FloatingPoint) type);
    } else if (vector instanceof WideVector wide) {
      addWide(wide, type);
    } else if (vector instanceof TextVector texts) {
      int[] offsets = texts.offsets();
      addOffsets(offsets, count);
      buffers.add(ByteBuffer.wrap(texts.bytes()).slice(offsets[0], offsets[count] - offsets[0]));
    } else if (vector instanceof ListVector lists) {
      ListVector list = lists.unshared();
      int[] offsets = list.offsets();
      addOffsets(offsets, count);
      add(
          list.elements().slice(offsets[0], offsets[count] - offsets[0]),
          field.getChildren().get(0));
    } else {
      List<Vector> members = ((StructVector) vector).fields();
      for (int i = 0; i < members.size(); i++) {
        add(members.get(i).slice(0, count), field.getChildren().get(i));
      }
    }
  }

  /** Arrow has no type for addresses, so the application is given their text. */
  private static Vector printed(Vector addresses) {
    VectorBuilder texts = new TextVector.Builder(addresses.length());
    for (int row = 0; row < addresses.length(); row++) {
      texts.appendValue(addresses.get(row));
    }
    return texts.build();
  }

  private void addValidity(Vector vector) {
    long[] validity = vector.validity();
    int nulls = validity == null ? 0 : vector.length() - Validity.count(validity, vector.length());
    nodes.add(new ArrowFieldNode(vector.length(), nulls));
    if (validity == null || nulls == 0) {
      newBuffer(0, 0);
    } else {
      addWords(validity, Validity.words(vector.length()));
    }
  }

  private void addLongs(long[] values, int count, ArrowType type) {
    if (type instanceof ArrowType.Bool) {
      long[] bits = Validity.pack(values, count);
      addWords(bits, bits.length);
    } else if (type instanceof ArrowType.Decimal) {
      ByteBuffer buffer = newBuffer(count, 2 * Long.BYTES);
      for (int row = 0; row < count; row++) {
        buffer.putLong(values[row]).putLong(values[row] >> 63);
      }
    } else if (type instanceof ArrowType.Int integer) {
      addIntegers(values, count, integer.getBitWidth());
    } else {
      addIntegers(values, count, type instanceof ArrowType.Date ? Integer.SIZE : Long.SIZE);
    }
  }

  private void addIntegers(long[] values, int count, int bits) {
    if (bits == Long.SIZE) {
      addWords(values, count);
      return;
    }
    ByteBuffer buffer = newBuffer(count, bits / Byte.SIZE);
    for (int row = 0; row < count; row++) {
      switch (bits) {
        case Byte.SIZE -> buffer.put((byte) values[row]);
        case Short.SIZE -> buffer.putShort((short) values[row]);
        default -> buffer.putInt((int) values[row]);
      }
    }
  }

  private void addDoubles(double[] values, int count, ArrowType.FloatingPoint type) {
    if (type.getPrecision() == FloatingPointPrecision.DOUBLE) {
      newBuffer(count, Double.BYTES).asDoubleBuffer().put(values, 0, count);
      return;
    }
    ByteBuffer buffer = newBuffer(count, Float.BYTES);
    for (int row = 0; row < count; row++) {
      buffer.putFloat((float) values[row]);
    }
  }

  private void addWide(WideVector vector, ArrowType type) {
    if (!(type instanceof ArrowType.Interval)) {
      addWords(vector.words(), 2 * vector.length());
      return;
    }
    ByteBuffer buffer = newBuffer(vector.length(), 2 * Long.BYTES);
    try {
      for (int row = 0; row < vector.length(); row++) {
        buffer.putLong(vector.low(row));
        buffer.putLong(vector.isNull(row) ? 0 : Math.multiplyExact(vector.high(row), Micros.NANOS));
      }
    } catch (ArithmeticException e) {
      throw new QueryException(
          ErrorCode.OVERFLOW,
          "The hours of an interval are too many for Arrow, which counts them in nanoseconds; cast it to VARCHAR",
          e);
    }
  }

  private void addOffsets(int[] offsets, int count) {
    ByteBuffer buffer = newBuffer(count + 1, Integer.BYTES);
    for (int i = 0; i <= count; i++) {
      buffer.putInt(i * Integer.BYTES, offsets[i] - offsets[0]);
    }
  }

  private void addWords(long[] words, int count) {
    newBuffer(count, Long.BYTES).asLongBuffer().put(words, 0, count);
  }

  private ByteBuffer newBuffer(int count, int width) {
    ByteBuffer buffer =
        ByteBuffer.allocate(Math.multiplyExact(count, width)).order(ByteOrder.LITTLE_ENDIAN);
    buffers.add(buffer);
    return buffer;
  }
}
