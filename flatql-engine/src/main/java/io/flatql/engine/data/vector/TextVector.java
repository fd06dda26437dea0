package io.flatql.engine.data.vector;

import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A BLOB, or VARCHAR or JSON as UTF-8, whose byte order is code-point order. Row i lies between
 * offsets i and i + 1.
 */
public final class TextVector extends Vector {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle RAW_WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int SHORT_BYTES = 2 * Long.BYTES;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private final int[] offsets;
  private final byte[] bytes;

  public TextVector(
      SqlType type, int length, int[] offsets, byte[] bytes, long @Nullable [] validity) {
    super(type, length, validity);
    this.offsets = offsets;
    this.bytes = bytes;
  }

  /** The same bytes under another type that is held as text. */
  public TextVector as(SqlType type) {
    return new TextVector(type, length(), offsets, bytes, validity());
  }

  public int[] offsets() {
    return offsets;
  }

  public byte[] bytes() {
    return bytes;
  }

  public String string(int row) {
    return new String(bytes, offsets[row], offsets[row + 1] - offsets[row], StandardCharsets.UTF_8);
  }

  /** Up to eight of the bytes as a long, the first one highest, padded with zeros. */
  public long word(int at, int size) {
    if (size > 0 && at <= bytes.length - Long.BYTES) {
      return (long) WORDS.get(bytes, at) & (-1L << (Long.SIZE - size * Byte.SIZE));
    }
    long word = 0;
    for (int i = 0; i < size; i++) {
      word |= (bytes[at + i] & 0xFFL) << (Long.SIZE - (i + 1) * Byte.SIZE);
    }
    return word;
  }

  /** Whether each byte of each row is a character. */
  public boolean isAscii() {
    long seen = 0;
    int at = offsets[0];
    int end = offsets[length()];
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      seen |= (long) RAW_WORDS.get(bytes, at);
    }
    return ((seen | word(at, end - at)) & HIGH_BITS) == 0;
  }

  /** The number of code points in a row: its bytes, less those that continue a character. */
  public int codePointCount(int row) {
    int end = offsets[row + 1];
    int count = end - offsets[row];
    for (int at = offsets[row]; at < end; at += Long.BYTES) {
      long word = word(at, Math.min(Long.BYTES, end - at));
      count -= Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    return count;
  }

  @Override
  public TextVector gather(int[] rows, int count) {
    int[] ends = new int[count + 1];
    long size = 0;
    for (int i = 0; i < count; i++) {
      size += rows[i] < 0 ? 0 : offsets[rows[i] + 1] - offsets[rows[i]];
      ends[i + 1] = (int) size;
    }
    byte[] gathered = new byte[size == 0 ? 0 : VectorBuilder.grown(0, size)];
    for (int i = 0; i < count; i++) {
      if (rows[i] >= 0) {
        copyAhead(bytes, offsets[rows[i]], gathered, ends[i], ends[i + 1] - ends[i]);
      }
    }
    return new TextVector(type(), count, ends, gathered, gatherValidity(rows, count));
  }

  /** Copies a text, and perhaps some bytes after it: two words cost less than a call. */
  static void copyAhead(byte[] source, int from, byte[] target, int at, int size) {
    if (size <= SHORT_BYTES
        && from <= source.length - SHORT_BYTES
        && at <= target.length - SHORT_BYTES) {
      RAW_WORDS.set(target, at, (long) RAW_WORDS.get(source, from));
      RAW_WORDS.set(target, at + Long.BYTES, (long) RAW_WORDS.get(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, target, at, size);
    }
  }

  @Override
  public int compareValues(int row, Vector other, int otherRow) {
    TextVector text = (TextVector) other;
    return Arrays.compareUnsigned(
        bytes,
        offsets[row],
        offsets[row + 1],
        text.bytes,
        text.offsets[otherRow],
        text.offsets[otherRow + 1]);
  }

  @Override
  public long byteSize(int from, int count) {
    return (long) count * Integer.BYTES + offsets[from + count] - offsets[from];
  }

  @Override
  long arrayBytes() {
    return (long) offsets.length * Integer.BYTES + bytes.length;
  }

  @Override
  Object box(int row) {
    return type() == ScalarType.BLOB
        ? Blobs.format(bytes, offsets[row], offsets[row + 1])
        : string(row);
  }

  /** Builds a {@link TextVector}. */
  public static final class Builder extends VectorBuilder {
    private int[] offsets;
    private byte[] bytes = new byte[0];

    /** A builder of VARCHAR. */
    public Builder(int capacity) {
      this(ScalarType.VARCHAR, capacity);
    }

    Builder(SqlType type, int capacity) {
      super(type, capacity);
      offsets = new int[capacity + 1];
    }

    public void append(String value) {
      byte[] encoded = value.getBytes(StandardCharsets.UTF_8);
      append(encoded, 0, encoded.length);
    }

    public void append(byte[] utf8, int from, int size) {
      int row = claim(1);
      write(offsets[row], utf8, from, size);
      offsets[row + 1] = offsets[row] + size;
    }

    /** Makes room for that many bytes of text in all. */
    void expectBytes(long size) {
      if (size > bytes.length) {
        bytes = Arrays.copyOf(bytes, grown(0, size));
      }
    }

    /** Adds a row of another vector to the end of the last row. */
    public void extend(TextVector source, int row) {
      int size = source.offsets[row + 1] - source.offsets[row];
      write(offsets[length()], source.bytes, source.offsets[row], size);
      offsets[length()] += size;
    }

    @Override
    public TextVector build() {
      return new TextVector(type(), length(), offsets, bytes, validity());
    }

    @Override
    void resize(int rows) {
      offsets = Arrays.copyOf(offsets, rows + 1);
    }

    @Override
    void copy(Vector source, int from, int at, int count) {
      TextVector text = (TextVector) source;
      int start = text.offsets[from];
      write(offsets[at], text.bytes, start, text.offsets[from + count] - start);
      int shift = offsets[at] - start;
      for (int i = 1; i <= count; i++) {
        offsets[at + i] = text.offsets[from + i] + shift;
      }
    }

    @Override
    void unbox(Object value) {
      if (type() == ScalarType.BLOB) {
        byte[] blob = Blobs.parse((String) value);
        append(blob, 0, blob.length);
      } else {
        append((String) value);
      }
    }

    @Override
    void padNull(int row) {
      offsets[row + 1] = offsets[row];
    }

    private void write(int at, byte[] utf8, int from, int size) {
      if (size > bytes.length - at) {
        bytes = Arrays.copyOf(bytes, grown(bytes.length, (long) at + size));
      }
      System.arraycopy(utf8, from, bytes, at, size);
    }
  }
}
