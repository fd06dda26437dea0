package io.flatql.es.read;

import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.esql.EsqlRead;
import io.flatql.es.read.hits.HitRead;
import io.flatql.es.read.scan.CountEstimates;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.HitForm;
import io.flatql.es.read.scan.PageSizer;
import io.flatql.es.read.scan.ScanSize;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Chooses how the documents of a scan are read: in one search, as pages of hits or as pages of
 * ES|QL. A way of reading that cannot finish leaves the rest to be chosen for again here.
 */
final class ReadChooser {
  private final List<Symbol> outputs;

  ReadChooser(List<Symbol> outputs) {
    this.outputs = outputs;
  }

  /** Reads the documents in any order, for a consumer that takes at most {@code limit} of them. */
  Operator any(GroupScan scan, long limit) {
    Searches searches = scan.searches();
    if (limit != Limit.ALL) {
      return HitRead.first(scan, outputs, List.of(), limit, !searches.mayStandAlone());
    }
    long mostRows = rowsWorthTrying(scan);
    CountEstimates estimates = new CountEstimates(searches);
    if (mostRows == 0 || estimates.knownRows(scan.filter()).orElse(0L) > mostRows) {
      return atPointInTime(scan);
    }
    return HitRead.ifSmall(
        scan,
        outputs,
        mostRows,
        rows -> {
          searches.trace().expectRows(rows);
          estimates.learnRows(scan.filter(), rows);
          return atPointInTime(scan, rows);
        });
  }

  /** Reads all the documents at the point in time. */
  Operator atPointInTime(GroupScan scan) {
    return atPointInTime(scan, new CountEstimates(scan.searches()).rows(scan.filter()).getAsLong());
  }

  private Operator atPointInTime(GroupScan scan, long rows) {
    Searches searches = scan.searches();
    if (!searches.trace().allowsRows(rows)) {
      // The count may be a stale one, which must not fail the statement.
      searches.trace().expectRows(searches.countPinned(scan.filter()).getAsLong());
    }
    ScanSize size = new ScanSize(rows, sampleBytesPerRow(scan, rows));
    Optional<List<IndexPartitions.Partition>> partitions =
        rows < EsqlRead.fewestRows(scan)
            ? Optional.empty()
            : IndexPartitions.of(scan, rowsOfOneSearch(scan));
    if (partitions.isEmpty()) {
      return cheapest(scan, size);
    }
    return new ConcatOperator(
        outputs,
        Items.map(
            partitions.get(),
            (IndexPartitions.Partition part) ->
                () -> cheapest(part.scan(), size.withRows(part.rows()))));
  }

  /** The rows to ask for at once, in place of a count. Few cost no more than the count would. */
  private static long rowsWorthTrying(GroupScan scan) {
    if (scan.searches().mayStandAlone()) {
      return rowsOfOneSearch(scan);
    }
    return scan.filter().equals(Dsl.ALL) || scan.searches().reachesOtherMappings()
        ? 0
        : Math.min(scan.costs().smallRows(), rowsOfOneSearch(scan));
  }

  /** The most rows of a whole scan that are best asked for at once. */
  private static long rowsOfOneSearch(GroupScan scan) {
    return Math.min(HitRead.mostRowsOfOneSearch(scan), EsqlRead.fewestRows(scan));
  }

  /** Samples a scan that could fill a node if its later documents were large. */
  private long sampleBytesPerRow(GroupScan scan, long rows) {
    Searches searches = scan.searches();
    HitForm form = HitForm.of(scan, outputs);
    if (rows <= PageSizer.firstRows(form)
        || PageSizer.firstRows(form) >= HitRead.mostRowsOfOneSearch(scan)
        || !searches.can(Capability.AGGREGATIONS)) {
      return 0;
    }
    LongSupplier bytes = new CountEstimates(searches).bytesPerHit(scan.filter(), form, rows);
    searches.openPointInTime();
    return bytes.getAsLong();
  }

  private Operator cheapest(GroupScan scan, ScanSize size) {
    Optional<Operator> pages =
        size.rows() < EsqlRead.fewestRows(scan)
            ? Optional.empty()
            : EsqlRead.open(scan, outputs, size, this::leftOver);
    return pages.orElseGet(() -> HitRead.all(scan, outputs, size));
  }

  private Operator leftOver(EsqlRead.Leftover part) {
    return part.needsHits()
        ? HitRead.all(part.scan(), outputs, part.size())
        : cheapest(part.scan(), part.size());
  }
}
