package io.flatql.es.pushdown;

import io.flatql.engine.expression.ChainBounds;
import io.flatql.es.mapping.FieldType;
import io.flatql.planner.expression.MonotoneChain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a test of a monotone function of a field, such as {@code floor(x / 100) = 3}, into ranges
 * of the field. It halves a range of steps until the chain's results over it all pass or all fail.
 */
final class ChainSearch {
  /** A range in which the chain fails is not halved once it is this small a share of its steps. */
  private static final int FAILURE_PRECISION_BITS = 12;

  /** A failure so many milliseconds from 1970, about 70,000 years, is not worth a clause. */
  private static final long REMOTE_DATE = 1L << 51;

  private enum Verdict {
    PASSES,
    MISSES,
    /** The chain may fail, which only the engine can report. */
    FAILS
  }

  private record Piece(ValueScale.Run run, Verdict verdict) {}

  private final ValueScale scale;
  private final ChainBounds bounds;
  private final ValueTest test;
  private final List<Object> sortedValues = new ArrayList<>();
  private final List<Piece> pieces = new ArrayList<>();

  /** Searches for a test that is a {@link ValueTest.Between} or a {@link ValueTest.OneOf}. */
  ChainSearch(ValueScale scale, MonotoneChain chain, ValueTest test) {
    this.scale = scale;
    this.bounds = new ChainBounds(chain);
    this.test = test;
    if (test instanceof ValueTest.OneOf oneOf) {
      sortedValues.addAll(oneOf.values());
      sortedValues.sort(ValueScale::compare);
    }
    // NaN keeps no order, so the last step stands alone.
    if (scale.first() < 0) {
      search(scale.first(), -1);
    }
    search(0, scale.last() - 1);
    search(scale.last(), scale.last());
  }

  List<ValueScale.Run> passing() {
    return runs(Verdict.PASSES);
  }

  /** The runs in which the chain may fail. */
  List<ValueScale.Run> failing() {
    return runs(Verdict.FAILS);
  }

  private List<ValueScale.Run> runs(Verdict verdict) {
    return pieces.stream().filter(piece -> piece.verdict() == verdict).map(Piece::run).toList();
  }

  /** Both steps lie on one side of zero. */
  private void search(long from, long to) {
    Verdict verdict = verdict(from, to);
    if (verdict == null) {
      long middle = from < 0 ? ~middle(~to, ~from) - 1 : middle(from, to);
      search(from, middle);
      search(middle + 1, to);
      return;
    }
    Piece last = pieces.isEmpty() ? null : pieces.get(pieces.size() - 1);
    if (last != null
        && (last.verdict() == verdict
            || isRemoteFailure(last.verdict(), last.run().to())
            || isRemoteFailure(verdict, from))) {
      Verdict merged = verdict == Verdict.FAILS ? last.verdict() : verdict;
      pieces.set(pieces.size() - 1, new Piece(new ValueScale.Run(last.run().from(), to), merged));
    } else {
      pieces.add(new Piece(new ValueScale.Run(from, to), verdict));
    }
  }

  private boolean isRemoteFailure(Verdict verdict, long step) {
    return verdict == Verdict.FAILS
        && scale.type() == FieldType.DATE
        && Math.abs(step) > REMOTE_DATE;
  }

  /** Halves the number of digits first, since most bounds are small. */
  private static long middle(long from, long to) {
    int fewest = Long.SIZE - Long.numberOfLeadingZeros(from);
    int most = Long.SIZE - Long.numberOfLeadingZeros(to);
    return most - fewest > 2 ? 1L << ((fewest + most) / 2) : from + (to - from) / 2;
  }

  /** Null if the steps may differ. */
  private @Nullable Verdict verdict(long from, long to) {
    ChainBounds.Results results = bounds.over(scale.value(from), scale.value(to));
    if (results instanceof ChainBounds.Between range) {
      return test instanceof ValueTest.Between between ? within(range, between) : among(range);
    }
    boolean isNarrow = to - from <= (from < 0 ? ~to : from) >> FAILURE_PRECISION_BITS;
    return isNarrow || results == ChainBounds.Failure.THROUGHOUT ? Verdict.FAILS : null;
  }

  private static @Nullable Verdict within(ChainBounds.Between range, ValueTest.Between test) {
    if (!test.reachesLower(range.greatest()) || !test.keepsUnderUpper(range.least())) {
      return Verdict.MISSES;
    }
    return test.reachesLower(range.least()) && test.keepsUnderUpper(range.greatest())
        ? Verdict.PASSES
        : null;
  }

  private @Nullable Verdict among(ChainBounds.Between range) {
    int found = Collections.binarySearch(sortedValues, range.least(), ValueScale::compare);
    if (found >= 0) {
      return ValueScale.compare(range.least(), range.greatest()) == 0 ? Verdict.PASSES : null;
    }
    int next = ~found;
    return next < sortedValues.size()
            && ValueScale.compare(sortedValues.get(next), range.greatest()) <= 0
        ? null
        : Verdict.MISSES;
  }
}
