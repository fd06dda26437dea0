package io.flatql.engine.data.key;

import io.flatql.engine.data.vector.Validity;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct longs in order of first appearance, by open addressing. While the values span
 * less than the table, their low bits cannot collide, and serve as the slot without hashing.
 */
final class LongIds {
  private static final int FEWEST_SLOTS = 16;
  private static final int MOST_SLOTS = 1 << 30;

  private final long seed = ThreadLocalRandom.current().nextLong();
  private long[] values = new long[0];
  // Each holds an id plus one, so that a fresh array is empty.
  private int[] slots = new int[FEWEST_SLOTS];
  private int size;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;
  private boolean direct = true;
  private int nullId = GroupTable.ABSENT;

  int size() {
    return size;
  }

  /** The values by id. */
  long[] values() {
    return values;
  }

  int nullId() {
    return nullId;
  }

  /** The memory held once there is room for that many more values. */
  long byteSizeWith(int more) {
    int slotCount = more == 0 ? slots.length : Math.max(slots.length, slotsFor(size + more));
    return (long) slotCount * Integer.BYTES + (long) valuesFor(size + more) * Long.BYTES;
  }

  void add(long[] input, long @Nullable [] validity, int count, int[] ids) {
    makeRoom(input, validity, count);
    if (!direct) {
      guess(input, count, ids);
    }
    int mask = slots.length - 1;
    for (int i = 0; i < count; i++) {
      long value = input[i];
      if (validity != null && !Validity.get(validity, i)) {
        if (nullId == GroupTable.ABSENT) {
          nullId = size++;
        }
        ids[i] = nullId;
      } else if (direct || ids[i] < 0 || values[ids[i]] != value) {
        int slot = direct ? (int) value & mask : probe(value);
        if (slots[slot] == 0) {
          values[size] = value;
          slots[slot] = ++size;
        }
        ids[i] = slots[slot] - 1;
      }
    }
  }

  void find(long[] input, long @Nullable [] validity, int count, int[] ids) {
    if (direct) {
      int mask = slots.length - 1;
      for (int i = 0; i < count; i++) {
        long value = input[i];
        ids[i] = value < min || value > max ? GroupTable.ABSENT : slots[(int) value & mask] - 1;
      }
    } else {
      guess(input, count, ids);
      for (int i = 0; i < count; i++) {
        if (ids[i] >= 0 && values[ids[i]] != input[i]) {
          ids[i] = slots[probe(input[i])] - 1;
        }
      }
    }
    if (validity != null) {
      for (int i = 0; i < count; i++) {
        if (!Validity.get(validity, i)) {
          ids[i] = nullId;
        }
      }
    }
  }

  /** Reads each value's first slot in a loop without branches, so that cache misses overlap. */
  private void guess(long[] input, int count, int[] ids) {
    int mask = slots.length - 1;
    for (int i = 0; i < count; i++) {
      ids[i] = slots[(int) KeyHashes.mix(seed, input[i]) & mask] - 1;
    }
  }

  /** The slot that holds the value, or the empty one where it belongs. */
  private int probe(long value) {
    int mask = slots.length - 1;
    int slot = (int) KeyHashes.mix(seed, value) & mask;
    while (slots[slot] != 0 && values[slots[slot] - 1] != value) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void makeRoom(long[] input, long @Nullable [] validity, int count) {
    for (int i = 0; i < count; i++) {
      if (validity == null || Validity.get(validity, i)) {
        if (input[i] < min) {
          min = input[i];
        }
        if (input[i] > max) {
          max = input[i];
        }
      }
    }
    int most = size + count;
    if (most > values.length) {
      values = Arrays.copyOf(values, valuesFor(most));
    }
    if (direct ? !spansLessThan(slots.length) : slotsFor(most) > slots.length) {
      rebuild(Math.max(slots.length, slotsFor(most)));
    }
  }

  private boolean spansLessThan(int slotCount) {
    return min > max || Long.compareUnsigned(max - min, slotCount) < 0;
  }

  private void rebuild(int slotCount) {
    slots = new int[slotCount];
    direct = spansLessThan(slotCount);
    int mask = slotCount - 1;
    for (int id = 0; id < size; id++) {
      if (id != nullId) {
        int slot = (int) (direct ? values[id] : KeyHashes.mix(seed, values[id])) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = id + 1;
      }
    }
  }

  private int valuesFor(int count) {
    return count <= values.length ? values.length : slotsFor(count) / 2;
  }

  /** The power of two that leaves at least half of the slots empty. */
  private static int slotsFor(int count) {
    if (count > MOST_SLOTS / 2) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED, "More than 500 million distinct keys are held at once");
    }
    return Math.max(FEWEST_SLOTS, Integer.highestOneBit(2 * count - 1) << 1);
  }
}
