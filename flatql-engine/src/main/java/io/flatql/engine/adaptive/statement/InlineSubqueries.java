package io.flatql.engine.adaptive.statement;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.SmallFetch;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Nouns;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Nulls;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.SuppliedRows;
import io.flatql.planner.plan.Values;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Runs small uncorrelated subqueries first, and puts their values in the statement as constants.
 * The rest is then optimised and pushed as if it had been written with those constants.
 *
 * <pre>
 * t &gt; (SELECT max(t) ...)         becomes   t &gt; '2026-09-30'
 * a IN (query) OR b IN (query)    becomes   a IN (1, 2) OR b IN (1, 2)
 * </pre>
 */
public final class InlineSubqueries implements Strategy {
  private static final String PURPOSE = "run a subquery first";

  /** A join of some rows to a subquery, which gives one row or a list of keys. */
  record Candidate(LogicalJoin join, PlanNode rows, PlanNode subquery) {
    boolean isScalar() {
      return join.kind() == JoinKind.INNER;
    }
  }

  private record Fetched(Candidate candidate, StageRows rows) {}

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    List<Candidate> candidates = new ArrayList<>();
    collect(node, false, candidates, planning);
    if (candidates.isEmpty()) {
      return Decision.pass();
    }
    return Staged.each(
            candidates,
            (Candidate candidate) ->
                fetchIfSmall(candidate, planning)
                    .map(rows -> rows.map(found -> new Fetched(candidate, found))))
        .then(
            results -> {
              List<Fetched> fetched = results.stream().flatMap(Optional::stream).toList();
              if (fetched.isEmpty()) {
                return Decision.pass();
              }
              Planning noted = planning;
              for (Fetched each : fetched) {
                noted =
                    each.candidate().isScalar()
                        ? noted
                        : noteKeys(each.candidate(), each.rows(), noted);
              }
              return Decision.of(
                  noted.planWithLater(
                      planning.optimize(replace(node, fetched, planning), wanted), wanted));
            });
  }

  /** A plain semi join already sends its keys, so it gains only under an aggregate or a limit. */
  private static void collect(
      PlanNode plan, boolean isReduced, List<Candidate> found, Planning planning) {
    if (plan instanceof Recursive) {
      return;
    }
    Optional<Candidate> candidate =
        plan instanceof LogicalJoin join && (isReduced || join.kind() != JoinKind.SEMI)
            ? candidate(join, planning).filter(match -> readsDocuments(match.rows(), planning))
            : Optional.empty();
    candidate.ifPresent(found::add);
    boolean reduces = isReduced || plan instanceof Aggregate || plan instanceof Limit;
    for (PlanNode child : candidate.map(match -> List.of(match.rows())).orElse(plan.children())) {
      collect(child, reduces, found, planning);
    }
  }

  private static boolean readsDocuments(PlanNode plan, Planning planning) {
    return TableScanner.anyUsesKeys(plan) && Estimates.atMost(plan, planning) > 1;
  }

  static Optional<Candidate> candidate(LogicalJoin join, Planning planning) {
    if (join.kind() != JoinKind.INNER) {
      return !join.kind().outputsRight() && onlyKey(join).isPresent()
          ? Optional.of(new Candidate(join, join.left(), join.right()))
          : Optional.empty();
    }
    if (isOneRowOfTotals(join.right(), planning)) {
      return Optional.of(new Candidate(join, join.left(), join.right()));
    }
    return isOneRowOfTotals(join.left(), planning)
        ? Optional.of(new Candidate(join, join.right(), join.left()))
        : Optional.empty();
  }

  private static boolean isOneRowOfTotals(PlanNode plan, Planning planning) {
    return !(plan instanceof SuppliedRows) && Estimates.atMost(plan, planning) <= 1;
  }

  private static Optional<Comparison> onlyKey(LogicalJoin join) {
    JoinKeys split = JoinKeys.of(join.condition(), join.left().outputs(), join.right().outputs());
    return split.residual().isEmpty() && split.keys().size() == 1
        ? Optional.of(split.keys().get(0))
            .filter(
                key ->
                    key.operator() == Comparison.Operator.EQUAL
                        && key.left().type() instanceof ScalarType)
        : Optional.empty();
  }

  private static Staged<Optional<StageRows>> fetchIfSmall(Candidate candidate, Planning planning) {
    PlanNode subquery = candidate.subquery();
    Supplier<Staged<Optional<StageRows>>> fetch =
        () ->
            planning
                .planWhole(subquery, Set.copyOf(subquery.outputs()))
                .then(plan -> planning.fetch(subquery, plan, PURPOSE))
                .map(Optional::of);
    if (SmallFetch.isCertainlySmall(subquery, planning)) {
      return fetch.get();
    }
    // Few rows are better fetched first, so that their keys narrow the subquery.
    long few = planning.costs().smallRows();
    if (Estimates.guess(List.of(candidate.rows()), planning)
        .filter(rows -> rows.get(0) <= few)
        .isPresent()) {
      return Staged.done(Optional.empty());
    }
    return Estimates.rows(List.of(candidate.rows(), subquery), planning)
        .then(
            rows ->
                rows.get(0) > Math.max(few, rows.get(1))
                        && rows.get(1) <= planning.costs().pageRows()
                    ? fetch.get()
                    : Staged.done(Optional.empty()));
  }

  private static PlanNode replace(PlanNode plan, List<Fetched> fetched, Planning planning) {
    return fetched.stream()
        .filter(each -> each.candidate().join() == plan)
        .findFirst()
        .map(
            each ->
                inlined(
                    each.candidate(),
                    replace(each.candidate().rows(), fetched, planning),
                    each.rows(),
                    planning))
        .orElseGet(() -> plan.mapChildren(child -> replace(child, fetched, planning)));
  }

  private static PlanNode inlined(
      Candidate candidate, PlanNode input, StageRows rows, Planning planning) {
    LogicalJoin join = candidate.join();
    StageContents held = rows.contents().orElse(null);
    if (held == null || rows.rowCount() > planning.costs().pageRows()) {
      return join.with(input, rows.node(), join.condition());
    }
    return withValues(candidate, input, rows, held);
  }

  /** The input under the join's test, with the subquery's values written into it. */
  static PlanNode withValues(
      Candidate candidate, PlanNode input, StageRows rows, StageContents held) {
    LogicalJoin join = candidate.join();
    if (candidate.isScalar()) {
      List<Symbol> columns = rows.node().outputs();
      return rows.isEmpty()
          ? Values.empty(join.outputs())
          : Filter.of(
              Project.extending(input, Plans.zip(columns, held.literals(columns).get(0))),
              List.of(join.condition()));
    }
    Comparison key = onlyKey(join).orElseThrow();
    List<Expr> values =
        held.literals(List.of(key.right())).stream()
            .<Expr>map(row -> row.get(0))
            .filter(value -> !((Literal) value).isNull())
            .distinct()
            .toList();
    Expr matches =
        values.isEmpty()
            ? Literal.FALSE
            : Exprs.and(Nulls.notNull(key.left()), new InList(key.left(), values));
    Symbol mark = join.mark();
    if (mark != null) {
      return Project.extending(input, Map.of(mark, matches));
    }
    return Filter.of(
        input, List.of(join.kind() == JoinKind.SEMI ? matches : Nulls.negation(matches)));
  }

  private static Planning noteKeys(Candidate candidate, StageRows rows, Planning planning) {
    Set<Symbol> key = Exprs.symbols(onlyKey(candidate.join()).orElseThrow().left());
    return Plans.find(candidate.rows(), Scan.class).stream()
        .filter(scan -> rows.contents().isPresent() && scan.outputs().containsAll(key))
        .findFirst()
        .map(
            scan ->
                planning.noting(
                    scan,
                    "%s was tested against the %s found in %s"
                        .formatted(
                            Items.join(key, ", "),
                            Nouns.counted(rows.rowCount(), "value"),
                            rows.origin())))
        .orElse(planning);
  }
}
