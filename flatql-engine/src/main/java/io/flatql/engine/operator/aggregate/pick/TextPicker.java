package io.flatql.engine.operator.aggregate.pick;

import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.type.ScalarType;
import java.nio.charset.StandardCharsets;

/** All the values, joined by a separator. */
public record TextPicker(String separator) implements Picker {
  @Override
  public int picks(int size) {
    return size;
  }

  @Override
  public int rank(int size, int pick) {
    return pick;
  }

  @Override
  public long bytesPerPick() {
    return separator.getBytes(StandardCharsets.UTF_8).length;
  }

  @Override
  public Vector finish(Vector picked, int[] sizes) {
    TextVector parts = (TextVector) picked;
    int[] starts = parts.offsets();
    byte[] glue = separator.getBytes(StandardCharsets.UTF_8);
    byte[] joined =
        new byte[Math.toIntExact(starts[parts.length()] + (long) glue.length * parts.length())];
    int[] offsets = new int[sizes.length + 1];
    long[] validity = Validity.allSet(sizes.length);
    int end = 0;
    int part = 0;
    for (int i = 0; i < sizes.length; i++) {
      for (int j = 0; j < sizes[i]; j++, part++) {
        if (j > 0) {
          System.arraycopy(glue, 0, joined, end, glue.length);
          end += glue.length;
        }
        int length = starts[part + 1] - starts[part];
        System.arraycopy(parts.bytes(), starts[part], joined, end, length);
        end += length;
      }
      offsets[i + 1] = end;
      if (sizes[i] == 0) {
        Validity.clear(validity, i);
      }
    }
    return new TextVector(ScalarType.VARCHAR, sizes.length, offsets, joined, validity);
  }
}
