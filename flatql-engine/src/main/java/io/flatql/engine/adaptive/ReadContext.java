package io.flatql.engine.adaptive;

import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Scan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Carries the planner's decisions about the nodes above a read down to that read.
 *
 * @param pinned the tables that are read more than once
 * @param consumer the nearest work that the engine does on the documents, with the reason
 * @param demands the groups that are of use, for the nearest aggregate that has been told
 */
record ReadContext(
    Set<Table> pinned,
    Map<String, String> consumer,
    List<Remark> remarks,
    Map<Aggregate, GroupDemand> demands) {
  /** A line for a scan's explain: work that is not pushed, or a note if it has no reason. */
  record Remark(Scan scan, String text, @Nullable String reason) {}

  ReadContext() {
    this(Set.of(), Map.of(), List.of(), Map.of());
  }

  ReadContext pinning(List<Scan> scans) {
    Set<Table> more = new HashSet<>(pinned);
    scans.forEach(scan -> more.add(scan.table()));
    return new ReadContext(more, consumer, remarks, demands);
  }

  /** Pins the tables that more than one of the scans read. */
  ReadContext pinningRepeated(List<Scan> scans) {
    if (scans.size() < 2) {
      return this;
    }
    Map<Table, Long> uses =
        scans.stream().collect(Collectors.groupingBy(Scan::table, Collectors.counting()));
    return pinning(scans.stream().filter(scan -> uses.getOrDefault(scan.table(), 0L) > 1).toList());
  }

  ReadContext feeding(String work, String reason) {
    return new ReadContext(pinned, Map.of(work, reason), remarks, demands);
  }

  ReadContext feedingAs(ReadContext other) {
    return new ReadContext(pinned, other.consumer, remarks, demands);
  }

  ReadContext demanding(Aggregate aggregate, GroupDemand demand) {
    return new ReadContext(pinned, consumer, remarks, Map.of(aggregate, demand));
  }

  ReadContext noting(Scan scan, String note) {
    return with(new Remark(scan, note, null));
  }

  ReadContext notPushing(Scan scan, String work, String reason) {
    return with(new Remark(scan, work, reason));
  }

  PhysicalPlan.RemoteRead remoteRead(
      FilteredScan scan, Work work, PushdownResult.Read read, List<Symbol> outputs) {
    Map<String, String> notPushed = new LinkedHashMap<>();
    List<String> notes = new ArrayList<>();
    for (Remark remark : remarks) {
      if (remark.scan().isSameAliasAs(scan.scan()) && remark.reason() == null) {
        notes.add(remark.text());
      } else if (remark.scan().isSameAliasAs(scan.scan())) {
        notPushed.put(remark.text(), remark.reason());
      }
    }
    if (work.equals(Work.AnyRows.ALL) && TableScanner.table(scan.scan()).usesKeys()) {
      notPushed.putAll(consumer);
    }
    return new PhysicalPlan.RemoteRead(
        scan, work, read, outputs, pinned.contains(scan.scan().table()), notPushed, notes);
  }

  private ReadContext with(Remark remark) {
    return new ReadContext(pinned, consumer, Items.concat(remarks, List.of(remark)), demands);
  }
}
