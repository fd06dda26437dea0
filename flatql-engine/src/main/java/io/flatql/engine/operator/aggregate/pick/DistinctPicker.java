package io.flatql.engine.operator.aggregate.pick;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import java.util.List;

/**
 * Gives another picker, which reads all its values in order, only the first of each value. It
 * serves DISTINCT where the rows are ordered by something other than the value.
 */
public record DistinctPicker(Picker inner) implements Picker {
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
    return inner.bytesPerPick() + 3 * Integer.BYTES;
  }

  @Override
  public Vector finish(Vector picked, int[] sizes) {
    int[] ids = new int[picked.length()];
    GroupTable values = GroupTable.of(List.of(picked.type()));
    values.add(new Batch(List.of(picked), picked.length()), ids);
    // For each value, one more than the last group that had it.
    int[] lastSeen = new int[values.size()];
    int[] kept = new int[picked.length()];
    int[] keptSizes = new int[sizes.length];
    int keptCount = 0;
    int row = 0;
    for (int group = 0; group < sizes.length; group++) {
      for (int end = row + sizes[group]; row < end; row++) {
        if (lastSeen[ids[row]] <= group) {
          lastSeen[ids[row]] = group + 1;
          kept[keptCount++] = row;
          keptSizes[group]++;
        }
      }
    }
    return inner.finish(picked.gather(kept, keptCount), keptSizes);
  }
}
