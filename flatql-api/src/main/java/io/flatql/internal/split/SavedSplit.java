package io.flatql.internal.split;

import io.flatql.engine.split.SplitShare;
import io.flatql.es.table.FrozenTables;

/** One split, as plain values. Only the release that wrote it needs to read it. */
public record SavedSplit(
    SavedStatement statement, FrozenTables tables, SplitShare share, int number) {
  public static SavedSplit decode(String text) {
    return SplitJson.read(SplitJson.unpack(text), SavedSplit.class);
  }

  public String encode() {
    return SplitJson.encode(this);
  }
}
