package io.flatql.engine.adaptive.join;

import io.flatql.engine.adaptive.scan.DynamicFilters;
import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.SmallFetch;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Plans a tree of inner joins in the order that the facts suggest. The narrowest input is fetched
 * first and its keys narrow the others. The last one is streamed through hash tables of the rest.
 */
public final class InnerJoins implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    return node instanceof LogicalJoin join && join.kind() == JoinKind.INNER
        ? Decision.of(new Ordering(join, wanted, planning).next())
        : Decision.pass();
  }

  /** The state of one tree between its stages. */
  private static final class Ordering {
    private final LogicalJoin tree;
    private final Set<Symbol> wanted;
    private final Set<Symbol> needed;
    private final Planning planning;
    private final List<PlanNode> pending = new ArrayList<>();
    private final List<Expr> conditions = new ArrayList<>();
    private final List<ProbeOrder.BuildSide> fetched = new ArrayList<>();
    private long largestInput = Limit.ALL;
    private boolean trustsGuesses = true;

    Ordering(LogicalJoin tree, Set<Symbol> wanted, Planning planning) {
      this.tree = tree;
      this.wanted = wanted;
      this.planning = planning;
      flatten(tree);
      this.needed = Exprs.symbols(conditions, wanted);
    }

    Staged<PhysicalPlan> next() {
      if (fetched.stream().anyMatch(side -> side.rows().isEmpty())) {
        return Staged.done(new PhysicalPlan.ValuesExec(Values.empty(tree.outputs())));
      }
      if (pending.size() <= 1) {
        return streamLast();
      }
      List<PlanNode> certainlySmall =
          pending.stream()
              .filter(input -> SmallFetch.isCertainlySmall(input, planning))
              .sorted(Comparator.comparingLong(input -> Estimates.atMost(input, planning)))
              .toList();
      if (!certainlySmall.isEmpty()) {
        return fetch(unlinked(certainlySmall), false);
      }
      Optional<List<Long>> guesses =
          trustsGuesses ? Estimates.guess(pending, planning) : Optional.empty();
      if (guesses.isPresent()) {
        int narrowest = guesses.get().indexOf(Collections.min(guesses.get()));
        if (SmallFetch.suits(pending.get(narrowest), guesses.get().get(narrowest), planning)) {
          return fetch(narrowestAndSmall(guesses.get()), true);
        }
      }
      return Estimates.rows(pending, planning).then(rows -> fetch(narrowestAndSmall(rows), false));
    }

    private void flatten(PlanNode plan) {
      if (plan instanceof LogicalJoin join && join.kind() == JoinKind.INNER) {
        join.children().forEach(this::flatten);
        conditions.addAll(Exprs.conjuncts(join.condition()));
      } else {
        pending.add(plan);
      }
    }

    /** The narrowest input, and the small ones that no keys from it or each other would narrow. */
    private List<PlanNode> narrowestAndSmall(List<Long> rows) {
      largestInput = Collections.max(rows);
      List<Integer> narrowestFirst =
          IntStream.range(0, rows.size()).boxed().sorted(Comparator.comparing(rows::get)).toList();
      return unlinked(
          IntStream.range(0, rows.size() - 1)
              .map(narrowestFirst::get)
              .filter(
                  i ->
                      i == narrowestFirst.get(0)
                          || SmallFetch.suits(pending.get(i), rows.get(i), planning))
              .mapToObj(pending::get)
              .toList());
    }

    /**
     * Leaves out each candidate that an earlier one will narrow by its keys, directly or through
     * other candidates.
     */
    private List<PlanNode> unlinked(List<PlanNode> candidates) {
      List<PlanNode> chosen = new ArrayList<>();
      List<PlanNode> rest = new ArrayList<>(candidates);
      while (!rest.isEmpty()) {
        PlanNode first = rest.remove(0);
        chosen.add(first);
        removeLinked(first, rest);
      }
      return chosen;
    }

    private void removeLinked(PlanNode input, List<PlanNode> others) {
      List<Expr> links = reading(input);
      List<PlanNode> linked =
          others.stream().filter(other -> !Collections.disjoint(links, reading(other))).toList();
      others.removeAll(linked);
      linked.forEach(next -> removeLinked(next, others));
    }

    private List<Expr> reading(PlanNode input) {
      List<Symbol> outputs = input.outputs();
      return conditions.stream().filter(test -> Exprs.contains(test, outputs::contains)).toList();
    }

    private Staged<PhysicalPlan> fetch(List<PlanNode> inputs, boolean onlyIfSmall) {
      String purpose = inputs.size() > 1 ? "fetch independent tables at once" : "";
      return Staged.each(
              inputs,
              (PlanNode input) ->
                  onlyIfSmall
                      ? SmallFetch.attempt(input, needed, purpose, planning)
                      : planning.fetch(input, needed, purpose).map(Optional::of))
          .then(results -> continueWith(inputs, results));
    }

    private Staged<PhysicalPlan> continueWith(
        List<PlanNode> inputs, List<Optional<StageRows>> results) {
      int known = fetched.size();
      for (int i = 0; i < inputs.size(); i++) {
        PlanNode input = inputs.get(i);
        trustsGuesses &= results.get(i).isPresent();
        results
            .get(i)
            .ifPresent(
                rows -> {
                  pending.remove(input);
                  fetched.add(new ProbeOrder.BuildSide(rows, Planning.readFetched(input, rows)));
                });
      }
      if (fetched.isEmpty()) {
        // The guess was wrong. With real counts, another strategy may suit the tree better.
        return Estimates.rows(pending, planning)
            .then(
                rows ->
                    Estimates.guess(pending, planning).equals(Optional.of(rows))
                        ? planning.plan(tree, wanted)
                        : next());
      }
      fetched.subList(known, fetched.size()).forEach(side -> narrowNeighbours(side.rows()));
      return next();
    }

    private void narrowNeighbours(StageRows rows) {
      List<Expr> links = reading(rows.node());
      Set<Symbol> linked = Exprs.symbols(links);
      pending.replaceAll(
          other ->
              Collections.disjoint(linked, other.outputs())
                  ? other
                  : DynamicFilters.narrow(other, rows, links, planning));
    }

    private Staged<PhysicalPlan> streamLast() {
      Staged<PhysicalPlan> streamed =
          pending.isEmpty()
              ? Staged.done(fetched.remove(fetched.size() - 1).read())
              : planning.plan(pending.get(0), needed);
      return streamed.map(rows -> ProbeOrder.join(rows, largestInput, fetched, conditions, wanted));
    }
  }
}
