package io.flatql.engine.data.vector;

import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.List;

/** A text column that is left in the vectors it came in, and read as if they were one. */
final class TextParts {
  private static final int STRIDE_BITS = 6;

  private final TextVector[] parts;
  private final int[] firstRows;
  // The part that holds every 64th row, from which that of any row is a few steps at most.
  private final int[] partsByStride;
  private final boolean hasNulls;

  TextParts(List<Vector> vectors) {
    parts = vectors.stream().map(TextVector.class::cast).toArray(TextVector[]::new);
    firstRows = new int[parts.length + 1];
    for (int part = 0; part < parts.length; part++) {
      firstRows[part + 1] = firstRows[part] + parts[part].length();
    }
    partsByStride = new int[Validity.words(firstRows[parts.length])];
    for (int stride = 0, part = 0; stride < partsByStride.length; stride++) {
      part = partFrom(part, stride << STRIDE_BITS);
      partsByStride[stride] = part;
    }
    hasNulls = vectors.stream().anyMatch(vector -> vector.validity() != null);
  }

  List<Vector> parts() {
    return List.of(parts);
  }

  long retainedBytes() {
    return Arrays.stream(parts).mapToLong(Vector::retainedBytes).sum()
        + (long) partsByStride.length * Integer.BYTES;
  }

  long byteSize(int row) {
    int part = partOf(row);
    return parts[part].byteSize(row - firstRows[part], 1);
  }

  TextVector gather(int[] rows, int count) {
    int[] sources = new int[count];
    int[] starts = new int[count];
    int[] ends = new int[count + 1];
    long[] validity = Validity.gather(null, rows, count);
    long size = 0;
    for (int i = 0; i < count; i++) {
      if (rows[i] >= 0) {
        sources[i] = partOf(rows[i]);
        TextVector part = parts[sources[i]];
        int row = rows[i] - firstRows[sources[i]];
        starts[i] = part.offsets()[row];
        size += part.offsets()[row + 1] - starts[i];
        if (hasNulls && part.isNull(row)) {
          validity = validity == null ? Validity.allSet(count) : validity;
          Validity.clear(validity, i);
        }
      }
      ends[i + 1] = (int) size;
    }
    byte[] bytes = new byte[VectorBuilder.grown(0, size)];
    for (int i = 0; i < count; i++) {
      TextVector.copyAhead(
          parts[sources[i]].bytes(), starts[i], bytes, ends[i], ends[i + 1] - ends[i]);
    }
    return new TextVector(ScalarType.VARCHAR, count, ends, bytes, validity);
  }

  private int partOf(int row) {
    return partFrom(partsByStride[row >>> STRIDE_BITS], row);
  }

  private int partFrom(int first, int row) {
    int part = first;
    while (row >= firstRows[part + 1]) {
      part++;
    }
    return part;
  }
}
