package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Question;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Lookup;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes conditions on one column pushable, whatever functions they call. It fetches the column's
 * distinct values, tests them in the engine, and puts a list of those that pass in their place.
 */
final class DistinctValueFilters {
  /** The values must cost at most this share of the rows, since any number of them may pass. */
  private static final double MOST_SHARE_OF_ROWS = 0.25;

  /** An aggregate does better to add a column with so few values to its keys. */
  private static final long FEW_VALUES = 16;

  private final Symbol column;
  private final List<Expr> tests;
  private final WeighedScan weighed;
  private final FilteredScan scan;
  private final Planning planning;
  private final CostModel costs;
  private final Work work;

  /** The conditions that the source applies exactly, under which the values are fetched. */
  private final FilteredScan exact;

  private final boolean isNarrowed;

  private DistinctValueFilters(List<Expr> tests, WeighedScan weighed, Work work) {
    this.column = Exprs.symbols(tests).iterator().next();
    this.weighed = weighed;
    this.scan = weighed.scan();
    this.planning = weighed.planning();
    this.costs = planning.costs();
    this.work = work;
    Map<Expr, Grade> remainder = planning.prepare(scan, List.of()).remainder();
    this.exact = scan.only(condition -> !remainder.containsKey(condition));
    Map<Expr, Grade> grades = gradesAlone(tests, weighed);
    this.tests = tests.stream().filter(grades::containsKey).toList();
    this.isNarrowed = grades.values().stream().anyMatch(Grade::narrows);
  }

  /** The tests that the source would not apply exactly, each with its grade. */
  private static Map<Expr, Grade> gradesAlone(List<Expr> tests, WeighedScan weighed) {
    return weighed
        .planning()
        .prepare(new FilteredScan(weighed.scan().scan(), tests), List.of())
        .remainder();
  }

  /**
   * The scan with lists of values wherever they pay for the work.
   *
   * @param conditions all that the scan had, the key filters that were not worth sending included
   */
  static Staged<WeighedScan> refine(WeighedScan weighed, List<Expr> conditions, Work work) {
    Staged<WeighedScan> refined = Staged.done(weighed);
    if (!weighed.planning().pushdown()
        || work instanceof Work.Pipeline
        || !TableScanner.table(weighed.scan().scan()).usesKeys()
        || weighed.keyFilters().stream()
            .anyMatch(filter -> filter.keys().total() > weighed.planning().costs().pageRows())
        || conditions.stream()
            .anyMatch(test -> test instanceof KeyFilter filter && filter.keys().isPlaceholder())) {
      return refined;
    }
    for (List<Expr> tests : findTests(conditions, weighed)) {
      refined = refined.then(sofar -> new DistinctValueFilters(tests, sofar, work).refine());
    }
    return refined;
  }

  /** The conditions on each column together, and each test within an OR of several columns. */
  private static List<List<Expr>> findTests(List<Expr> conditions, WeighedScan weighed) {
    Map<Set<Symbol>, List<Expr>> byColumn = new LinkedHashMap<>();
    List<List<Expr>> alternatives = new ArrayList<>();
    for (Expr condition : conditions) {
      if (isTest(condition)) {
        byColumn
            .computeIfAbsent(Exprs.symbols(condition), column -> new ArrayList<>())
            .add(condition);
      } else if (condition instanceof Or or
          && or.terms().stream().anyMatch(DistinctValueFilters::isTest)) {
        List<Expr> others = or.terms().stream().filter(term -> !isTest(term)).toList();
        if (gradesAlone(List.of(Exprs.or(others)), weighed).values().stream()
            .allMatch(Grade::narrows)) {
          Map<Set<Symbol>, List<Expr>> terms =
              or.terms().stream()
                  .filter(DistinctValueFilters::isTest)
                  .collect(
                      Collectors.groupingBy(
                          Exprs::symbols, LinkedHashMap::new, Collectors.toList()));
          terms.values().forEach(ofColumn -> alternatives.add(List.of(Exprs.or(ofColumn))));
        }
      }
    }
    return Items.concat(byColumn.values(), alternatives);
  }

  /** A floating column is left out, since its two zeros form one group and can test differently. */
  private static boolean isTest(Expr condition) {
    List<Symbol> read = List.copyOf(Exprs.symbols(condition));
    return read.size() == 1
        && read.get(0).type() instanceof ScalarType type
        && !type.isFloating()
        && Exprs.contains(
            condition,
            part ->
                part instanceof Call
                    || part instanceof Cast
                    || part instanceof Lookup
                    || part instanceof Coalesce)
        && !Exprs.isVolatile(condition)
        && !(condition instanceof KeyFilter filter && filter.key().type() instanceof ListType);
  }

  /** The scan with the list in place of the tests, which are conditions or terms of an OR. */
  private FilteredScan withListForTests(Expr list) {
    Expr first = tests.get(0);
    List<Expr> terms = first instanceof Or or ? or.terms() : List.of(first);
    List<Expr> conditions = new ArrayList<>();
    boolean isConjunct = first instanceof KeyFilter || scan.conditions().contains(first);
    for (Expr condition : scan.conditions()) {
      if (!isConjunct && condition instanceof Or or && or.terms().containsAll(terms)) {
        conditions.add(
            Exprs.or(Items.map(or.terms(), (Expr term) -> terms.contains(term) ? list : term)));
      } else if (!tests.contains(condition)) {
        conditions.add(condition);
      }
    }
    return new FilteredScan(
        scan.scan(), isConjunct ? Items.concat(conditions, Exprs.conjuncts(list)) : conditions);
  }

  private Staged<WeighedScan> refine() {
    Work distinct = new Work.Groups(Map.of(column, column), Map.of());
    if (tests.isEmpty()
        || !isWorthCounting()
        || !(planning.prepare(exact, List.of(column)).offer(distinct)
            instanceof PushdownResult.Read read)) {
      return Staged.done(weighed);
    }
    Planning twice = planning.rereading(scan.scan());
    Question.Materialise values =
        new Question.Materialise(
                Aggregate.distinct(Filter.of(exact.scan(), exact.conditions()), List.of(column)),
                twice.remoteRead(exact, distinct, read, List.of(column)),
                "test the distinct values of " + column,
                Limit.ALL)
            .sharedAs(List.of(exact, distinct));
    return pays()
        .then(
            pays ->
                pays
                    ? planning.facts().ask(values).map(rows -> withList(rows, twice))
                    : Staged.done(weighed));
  }

  /** Whether the scan may be large, and no cheaper way is sure to serve the work. */
  private boolean isWorthCounting() {
    boolean wasSmall =
        TableScanner.table(scan.scan())
            .history()
            .flatMap(past -> past.recall(scan))
            .filter(rows -> rows <= costs.pageRows())
            .isPresent();
    // With no keys, grouping by the column costs the same as fetching its values.
    boolean isServed =
        isNarrowed ? isLimited() : isRegrouped() && ((Work.Groups) work).keys().isEmpty();
    return !wasSmall && !isServed;
  }

  private Staged<Boolean> pays() {
    return planning
        .facts()
        .ask(new Question.RowCount(scan))
        .then(
            rows ->
                rows <= costs.pageRows()
                    ? Staged.done(false)
                    : planning
                        .facts()
                        .ask(new Question.DistinctCount(exact, column))
                        .map(values -> pays(rows, values)));
  }

  private boolean pays(long rows, long values) {
    // A read with a limit may find its rows on the first page.
    return costs.groups((double) values) <= MOST_SHARE_OF_ROWS * costs.rows((double) rows)
        && !(isLimited() && values > costs.pageRows())
        && !(isRegrouped() && !isNarrowed && values <= FEW_VALUES);
  }

  private boolean isLimited() {
    return !(work instanceof Work.Groups) && !work.equals(Work.AnyRows.ALL);
  }

  /** Whether the work is an aggregate that could test the column on its groups. */
  private boolean isRegrouped() {
    return work instanceof Work.Groups && tests.stream().noneMatch(KeyFilter.class::isInstance);
  }

  private WeighedScan withList(StageRows values, Planning twice) {
    if (values.contents().isEmpty()) {
      return new WeighedScan(
          scan,
          twice.noting(
              scan.scan(),
              "a run sends the values of " + column + " that pass " + Items.join(tests, " AND ")));
    }
    Expr list = values.contents().flatMap(this::list).orElse(null);
    if (list == null) {
      return weighed;
    }
    return !gradesAlone(List.of(list), weighed).isEmpty()
        ? weighed
        : new WeighedScan(
            withListForTests(list),
            twice.noting(
                scan.scan(),
                Items.join(tests, " AND ") + " was tested on the distinct values of " + column));
  }

  /** The values that pass, or all but those that do not, whichever list is shorter. */
  private Optional<Expr> list(StageContents values) {
    Set<Expr> passing = new LinkedHashSet<>();
    Set<Expr> others = new LinkedHashSet<>();
    Projection tested =
        Projection.compile(
            List.of(column, Exprs.and(Items.map(tests, DistinctValueFilters::evaluable))),
            values.layout());
    for (int i = 0; i < values.store().batchCount(); i++) {
      values.context().cancellation().check();
      Batch batch;
      try {
        batch = tested.evaluate(values.store().batch(i));
      } catch (QueryException e) {
        if (e.isCausedByValue()) {
          // Another condition may drop the rows that hold the value.
          return Optional.empty();
        }
        throw e;
      }
      for (int row = 0; row < batch.rowCount(); row++) {
        Set<Expr> kind = Objects.equals(batch.column(1).get(row), true) ? passing : others;
        if (kind.size() <= costs.pageRows()) {
          kind.add(new Literal(batch.column(0).get(row), column.type()));
        }
      }
    }
    if (Math.min(passing.size(), others.size()) > costs.pageRows()) {
      return Optional.empty();
    }
    boolean listsPassing = passing.size() <= others.size();
    Set<Expr> listed = listsPassing ? passing : others;
    boolean passesNull = listed.remove(Literal.nullOf(column.type())) == listsPassing;
    Expr isListed = new InList(column, List.copyOf(listed));
    Expr passes = listsPassing ? isListed : new Not(isListed);
    Expr isNull = new IsNull(column);
    if (listed.isEmpty() && !listsPassing) {
      return Optional.of(passesNull ? Literal.TRUE : new Not(isNull));
    }
    return Optional.of(passesNull ? new Or(List.of(passes, isNull)) : passes);
  }

  private static Expr evaluable(Expr test) {
    return test instanceof KeyFilter filter
        ? new InList(
            filter.key(),
            Items.map(filter.keys().values(), key -> new Literal(key, filter.key().type())))
        : test;
  }
}
