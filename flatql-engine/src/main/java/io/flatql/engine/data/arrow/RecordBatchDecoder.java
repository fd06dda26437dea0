package io.flatql.engine.data.arrow;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Copies the nodes and buffers of an Arrow record batch into vectors. */
final class RecordBatchDecoder {
  private static final int VIEW_BYTES = 16;
  private static final int LONGEST_INLINE_TEXT = 12;

  private final Iterator<ArrowFieldNode> nodes;
  private final Iterator<ArrowBuf> buffers;
  private final Iterator<Long> textBufferCounts;
  private final @Nullable DictionaryProvider dictionaries;

  private RecordBatchDecoder(ArrowRecordBatch batch, @Nullable DictionaryProvider dictionaries) {
    nodes = batch.getNodes().iterator();
    buffers = batch.getBuffers().iterator();
    textBufferCounts =
        Objects.requireNonNullElse(batch.getVariadicBufferCounts(), List.<Long>of()).iterator();
    this.dictionaries = dictionaries;
  }

  static Batch decode(
      ArrowRecordBatch batch,
      List<Field> fields,
      List<SqlType> types,
      @Nullable DictionaryProvider dictionaries) {
    return new Batch(
        new RecordBatchDecoder(batch, dictionaries).columns(fields, types), batch.getLength());
  }

  private List<Vector> columns(List<Field> fields, List<SqlType> types) {
    List<Vector> columns = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      columns.add(column(fields.get(i), types.get(i)));
    }
    return columns;
  }

  private Vector column(Field field, SqlType type) {
    ArrowFieldNode node = nodes.next();
    int count = node.getLength();
    ArrowType arrow = field.getType();
    if (arrow instanceof ArrowType.Null) {
      return Vector.constant(type, null, count);
    }
    long[] validity = validity(node);
    if (field.getDictionary() != null) {
      return lookUp(field, new FixedWidthColumn(ScalarType.BIGINT, nextBuffer(), count, validity));
    }
    return switch (arrow.getTypeID()) {
      case Utf8, LargeUtf8, Binary ->
          new TextVector(type, count, offsets(arrow, count), nextBuffer().array(), validity);
      case Utf8View -> textViews(count, validity);
      case List, LargeList, FixedSizeList, Map -> {
        int[] offsets = offsets(arrow, count);
        yield new ListVector(
            count,
            offsets,
            column(field.getChildren().get(0), ((ListType) type).element()),
            validity);
      }
      case Struct -> {
        StructType struct = (StructType) type;
        yield new StructVector(
            struct,
            count,
            columns(field.getChildren(), Items.map(struct.fields(), StructType.Field::type)),
            validity);
      }
      default -> new FixedWidthColumn(type, nextBuffer(), count, validity).decode(arrow);
    };
  }

  private long @Nullable [] validity(ArrowFieldNode node) {
    ByteBuffer bits = nextBuffer();
    if (node.getNullCount() == 0) {
      return null;
    }
    return Arrays.copyOf(BitSet.valueOf(bits).toLongArray(), Validity.words(node.getLength()));
  }

  private int[] offsets(ArrowType arrow, int count) {
    int[] offsets = new int[count + 1];
    if (arrow instanceof ArrowType.FixedSizeList list) {
      Arrays.setAll(offsets, row -> row * list.getListSize());
      return offsets;
    }
    ByteBuffer data = nextBuffer();
    // An empty column need not have even its first offset.
    if (count == 0) {
      return offsets;
    }
    if (arrow instanceof ArrowType.LargeUtf8 || arrow instanceof ArrowType.LargeList) {
      Arrays.setAll(offsets, row -> Math.toIntExact(data.getLong(row * Long.BYTES)));
    } else {
      data.asIntBuffer().get(offsets);
    }
    return offsets;
  }

  /** A view is a size, then either the text, or its first bytes, a buffer number and an offset. */
  private Vector textViews(int count, long @Nullable [] validity) {
    ByteBuffer views = nextBuffer();
    List<ByteBuffer> texts =
        Stream.generate(this::nextBuffer).limit(textBufferCounts.next()).toList();
    TextVector.Builder builder = new TextVector.Builder(count);
    for (int row = 0; row < count; row++) {
      int at = row * VIEW_BYTES;
      int size = views.getInt(at);
      if (validity != null && !Validity.get(validity, row)) {
        builder.appendNull();
      } else if (size <= LONGEST_INLINE_TEXT) {
        builder.append(views.array(), views.arrayOffset() + at + Integer.BYTES, size);
      } else {
        builder.append(
            texts.get(views.getInt(at + 2 * Integer.BYTES)).array(),
            views.getInt(at + 3 * Integer.BYTES),
            size);
      }
    }
    return builder.build();
  }

  private Vector lookUp(Field field, FixedWidthColumn column) {
    int bits = field.getDictionary().getIndexType().getBitWidth();
    boolean isSigned = bits == Long.SIZE || field.getDictionary().getIndexType().getIsSigned();
    LongVector indices = (LongVector) column.decode(new ArrowType.Int(bits, isSigned));
    int[] rows = new int[indices.length()];
    Arrays.setAll(rows, row -> indices.isNull(row) ? -1 : Math.toIntExact(indices.values()[row]));
    FieldVector values = ArrowTypes.dictionary(field, dictionaries);
    return ArrowBatches.fromRoot(VectorSchemaRoot.of(values), dictionaries)
        .column(0)
        .gather(rows, rows.length);
  }

  private ByteBuffer nextBuffer() {
    ArrowBuf buffer = buffers.next();
    byte[] bytes = new byte[Math.toIntExact(buffer.readableBytes())];
    buffer.getBytes(buffer.readerIndex(), bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
