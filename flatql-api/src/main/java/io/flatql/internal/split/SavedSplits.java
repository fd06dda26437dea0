package io.flatql.internal.split;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.split.SplitScheme;
import io.flatql.engine.split.SplitShare;
import io.flatql.es.table.FrozenTables;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the splits of a statement, as plain values.
 *
 * <p>Every later release reads the statement, the division and the keep-alive, which suffice to cut
 * the statement again. The contents mirror internal classes, which may change. Contents that no
 * longer fit those classes count as an expired snapshot.
 *
 * @param contents null if another release wrote them in another shape
 */
public record SavedSplits(
    SavedStatement statement,
    SplitScheme division,
    Duration keepAlive,
    @Nullable Contents contents) {
  /** The snapshot of the tables, and each split's share of it. */
  public record Contents(FrozenTables tables, List<SplitShare> shares) {}

  /** The same, before the contents are read. */
  private record Unread(
      SavedStatement statement, SplitScheme division, Duration keepAlive, JsonNode contents) {}

  /**
   * Reads encoded splits, and checks that they belong to the given statement and division.
   *
   * @param keepAlive used where the text has none
   */
  public static SavedSplits resume(
      String encoded,
      String text,
      List<SavedCall> calls,
      SplitScheme division,
      Duration keepAlive) {
    byte[] bytes = SplitJson.unpack(encoded);
    if (Version1Splits.recognises(bytes)) {
      Version1Splits old = Version1Splits.read(bytes);
      requireSame(
          old.isOf(text, calls) && old.division().equals(division), old.division(), old.text());
      SavedStatement statement = new SavedStatement(text, calls, old.now(), old.columns());
      return new SavedSplits(statement, division, keepAlive, null);
    }
    Unread saved = SplitJson.read(bytes, Unread.class);
    requireSame(
        saved.statement().calls().equals(calls) && saved.division().equals(division),
        saved.division(),
        saved.statement().text());
    return new SavedSplits(
        saved.statement(),
        division,
        saved.keepAlive(),
        SplitJson.readIfItFits(saved.contents(), Contents.class));
  }

  public String encode() {
    return SplitJson.encode(this);
  }

  private static void requireSame(boolean same, SplitScheme savedDivision, String savedText) {
    if (!same) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "The saved splits differ in their statement, its parameters or how it was cut. They are %s of: %s"
              .formatted(savedDivision, savedText));
    }
  }
}
