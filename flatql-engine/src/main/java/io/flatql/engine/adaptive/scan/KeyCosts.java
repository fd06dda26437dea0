package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.plan.FilteredScan;
import java.util.List;
import java.util.Optional;

/** Decides which of a scan's key filters, and which lists of tested values, are worth sending. */
final class KeyCosts {
  private static final int SAMPLED_KEYS = 256;

  /** A key is sent as a node of a tree, and its text is in each request that is in flight. */
  private static final long BYTES_PER_SENT_KEY = 96;

  private static final int COPIES_OF_KEYS = 8;

  private KeyCosts() {}

  /** The scan under the conditions that serve the work best. */
  static Staged<WeighedScan> weigh(FilteredScan scan, Work work, Planning planning) {
    return weighKeys(scan, planning)
        .then(weighed -> DistinctValueFilters.refine(weighed, scan.conditions(), work));
  }

  /** The same for a count, for which the source's own superset of the rows will do. */
  static Staged<WeighedScan> weigh(FilteredScan scan, Planning planning) {
    return weigh(scan, new Work.AnyRows(1), planning);
  }

  private static Staged<WeighedScan> weighKeys(FilteredScan scan, Planning planning) {
    List<KeyFilter> filters = WeighedScan.keyFilters(scan);
    FilteredScan plain = scan.only(condition -> !(condition instanceof KeyFilter));
    return Staged.each(filters, (KeyFilter filter) -> objection(filter, plain, planning))
        .map(
            objections -> {
              WeighedScan weighed = new WeighedScan(scan, planning);
              for (int i = 0; i < filters.size(); i++) {
                KeyFilter filter = filters.get(i);
                if (objections.get(i).isPresent()) {
                  weighed =
                      new WeighedScan(
                          weighed.scan().only(condition -> !condition.equals(filter)),
                          weighed
                              .planning()
                              .notPushing(scan.scan(), filter.toString(), objections.get(i).get()));
                }
              }
              return weighed;
            });
  }

  /** Why the keys should not be sent, if there is a reason. */
  private static Staged<Optional<String>> objection(
      KeyFilter filter, FilteredScan plain, Planning planning) {
    CostModel costs = planning.costs();
    FetchedKeys keys = (FetchedKeys) filter.keys();
    int count = keys.total();
    boolean fitOneRequest = count <= costs.pageRows();
    if (keys.isPlaceholder()
        || costs.isNegligible(costs.keys(count))
        || (fitOneRequest && keys.isSelective())) {
      return Staged.done(Optional.empty());
    }
    // A source that cannot apply a whole batch would return the whole table for each.
    KeyFilter batch = new KeyFilter(filter.key(), keys.sample((int) costs.pageRows()));
    Grade grade =
        planning.prepare(plain.and(batch), List.of()).remainder().getOrDefault(batch, Grade.EXACT);
    if (!grade.narrows()) {
      return Staged.done(Optional.of(grade.reason()));
    }
    return pays(filter, plain, planning)
        .then(
            pays -> {
              if (!pays) {
                return Staged.done(
                    Optional.of("sending " + count + " keys would cost more than it saves"));
              }
              return fitOneRequest ? Staged.done(Optional.empty()) : lackOfRoom(keys, planning);
            });
  }

  /** Counts the matches of a sample of the keys, unless the table's size settles it. */
  private static Staged<Boolean> pays(KeyFilter filter, FilteredScan plain, Planning planning) {
    CostModel costs = planning.costs();
    FetchedKeys keys = (FetchedKeys) filter.keys();
    double sending = costs.keys(keys.total());
    return planning
        .facts()
        .ask(new Question.RowCount(plain))
        .then(
            rows -> {
              if (Math.max(rows, keys.total()) <= costs.pageRows()) {
                return Staged.done(true);
              }
              if (!costs.isClearlyLower(sending, rows)) {
                return Staged.done(false);
              }
              FetchedKeys sample = keys.sample(SAMPLED_KEYS);
              double keysPerSampled = (double) keys.total() / sample.values().size();
              return planning
                  .facts()
                  .ask(new Question.RowCount(plain.and(new KeyFilter(filter.key(), sample))))
                  .map(matched -> costs.isClearlyLower(sending + matched * keysPerSampled, rows));
            });
  }

  private static Staged<Optional<String>> lackOfRoom(FetchedKeys keys, Planning planning) {
    long bytes = BYTES_PER_SENT_KEY * keys.total() + COPIES_OF_KEYS * keys.vector().byteSize();
    return planning
        .facts()
        .ask(new Question.RoomForKeys(keys, bytes))
        .map(
            hasRoom ->
                hasRoom
                    ? Optional.empty()
                    : Optional.of("the memory budget has no room to send so many keys"));
  }
}
