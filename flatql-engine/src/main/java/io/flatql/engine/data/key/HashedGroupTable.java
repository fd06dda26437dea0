package io.flatql.engine.data.key;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The table for any key. It numbers 64-bit hashes, then checks the keys themselves a column at a
 * time. No two stored keys share a hash: on the rare collision it starts over with another seed.
 */
final class HashedGroupTable implements GroupTable {
  private final List<SqlType> types;
  private long seed;
  private LongIds table = new LongIds();
  private List<VectorBuilder> builders;
  private Batch stored;

  HashedGroupTable(List<SqlType> types, long seed) {
    this.types = types;
    this.seed = seed;
    builders = Items.map(types, type -> VectorBuilder.of(type, 0));
    stored = Batch.empty(types);
  }

  @Override
  public void add(Batch keys, int[] ids) {
    Batch before = stored;
    boolean added = tryAdd(keys, ids);
    while (!added) {
      seed = ThreadLocalRandom.current().nextLong();
      table = new LongIds();
      builders = Items.map(types, type -> VectorBuilder.of(type, 0));
      stored = Batch.empty(types);
      added = tryAdd(before, new int[before.rowCount()]) && tryAdd(keys, ids);
    }
  }

  @Override
  public void find(Batch keys, int[] ids) {
    table.find(KeyHashes.of(keys, seed), null, keys.rowCount(), ids);
    KeyEquality.dropUnequal(keys, stored, ids);
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public Batch keys(int from, int count) {
    return stored.slice(from, count);
  }

  @Override
  public long byteSize() {
    return table.byteSizeWith(0) + stored.retainedBytes();
  }

  @Override
  public long byteSizeWith(Batch keys) {
    // Builders double, so they are at least half full.
    long columns = 2 * (stored.byteSize() + keys.byteSize()) + keys.retainedBytes();
    return table.byteSizeWith(keys.rowCount()) + Math.max(columns, stored.retainedBytes());
  }

  private boolean tryAdd(Batch keys, int[] ids) {
    int known = table.size();
    table.add(KeyHashes.of(keys, seed), null, keys.rowCount(), ids);
    int fresh = table.size() - known;
    if (fresh > 0) {
      store(fresh == keys.rowCount() ? keys : keys.gather(firstRows(ids, known, fresh), fresh));
    }
    return fresh == keys.rowCount() || !KeyEquality.dropUnequal(keys, stored, ids);
  }

  private static int[] firstRows(int[] ids, int firstId, int count) {
    int[] rows = new int[count];
    for (int row = 0, found = 0; found < count; row++) {
      if (ids[row] == firstId + found) {
        rows[found++] = row;
      }
    }
    return rows;
  }

  private void store(Batch keys) {
    for (int i = 0; i < builders.size(); i++) {
      builders.get(i).appendRange(keys.column(i), 0, keys.rowCount());
    }
    stored = new Batch(Items.map(builders, VectorBuilder::build), table.size());
  }
}
