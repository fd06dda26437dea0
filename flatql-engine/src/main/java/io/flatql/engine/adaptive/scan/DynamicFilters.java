package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.source.CostModel;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Fallibility;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Narrows one side of a join by what the fetched rows of the other side can match. */
public final class DynamicFilters {
  /** The most rows for which a source is sent a condition each. */
  public static final int MOST_ALTERNATIVES = 256;

  private final StageRows source;
  private final List<Symbol> sourceColumns;
  private final List<Symbol> target;
  private final CostModel costs;

  private DynamicFilters(StageRows source, List<Symbol> target, CostModel costs) {
    this.source = source;
    this.sourceColumns = source.node().outputs();
    this.target = target;
    this.costs = costs;
  }

  /** The target, less rows that cannot meet the conditions with any row of the source. */
  public static PlanNode narrow(
      PlanNode target, StageRows source, List<Expr> conditions, Planning planning) {
    if (!planning.pushdown() || !TableScanner.anyUsesKeys(target)) {
      return target;
    }
    DynamicFilters filters = new DynamicFilters(source, target.outputs(), planning.costs());
    PlanNode narrowed = planning.restrict(target, filters.derive(conditions));
    return planning.restrict(
        narrowed, filters.alternatives(conditions, narrowed, planning).stream().toList());
  }

  /**
   * The join's conditions with each row's values in them, as one OR. It says what separate filters
   * cannot: a pair of keys, a time window for each key, or a block of addresses.
   */
  private Optional<Expr> alternatives(List<Expr> joinConditions, PlanNode plan, Planning planning) {
    List<Symbol> both = Items.concat(sourceColumns, target);
    List<Expr> linking =
        joinConditions.stream()
            .filter(
                test ->
                    Exprs.readsOnly(test, both)
                        && !Exprs.readsOnly(test, sourceColumns)
                        && !Exprs.readsOnly(test, target)
                        && !Exprs.isVolatile(test))
            .toList();
    FilteredScan scan = FilteredScan.of(plan).orElse(null);
    boolean isOneComparison =
        linking.size() == 1 && JoinKeys.across(linking.get(0), sourceColumns, target).isPresent();
    if (scan == null
        || linking.isEmpty()
        || isOneComparison
        || source.contents().isEmpty()
        || source.rowCount() < 2
        || source.rowCount() > costs.smallRows()) {
      return Optional.empty();
    }
    List<Symbol> read = sourceColumns.stream().filter(Exprs.symbols(linking)::contains).toList();
    List<List<Literal>> rows = source.contents().get().literals(read).stream().distinct().toList();
    List<Expr> alternatives = new ArrayList<>();
    for (List<Literal> row : rows) {
      Map<Symbol, Expr> values = Plans.zip(read, row);
      List<Expr> terms =
          Items.map(linking, (Expr test) -> planning.simplify(Exprs.replace(test, values)));
      if (terms.stream().noneMatch(term -> term instanceof Literal && !term.equals(Literal.TRUE))) {
        alternatives.add(Exprs.and(terms.stream().filter(Fallibility::cannotFail).toList()));
      }
      if (alternatives.size() > MOST_ALTERNATIVES) {
        return Optional.empty();
      }
    }
    Expr condition = planning.simplify(Exprs.or(alternatives));
    // The engine would test every alternative on every row, so it is of use only in the source.
    return Optional.of(condition)
        .filter(test -> Offers.grade(scan.scan(), test, planning).narrows());
  }

  /** Conditions on the target's columns that hold wherever all the join's conditions do. */
  private List<Expr> derive(List<Expr> joinConditions) {
    if (source.isEmpty()) {
      return List.of(Literal.FALSE);
    }
    JoinKeys split = JoinKeys.of(Exprs.and(joinConditions), sourceColumns, target);
    List<Expr> conditions = new ArrayList<>();
    for (Comparison key : split.keys()) {
      keyFilter(rows -> rows.distinct(key.left()), key, key.right()).ifPresent(conditions::add);
    }
    for (Expr condition : split.residual()) {
      Optional<Expr> derived =
          condition instanceof AnyElement any
              ? listKeyFilter(any)
              : source.contents().flatMap(rows -> fromResidual(condition, rows));
      derived.ifPresent(conditions::add);
    }
    return conditions;
  }

  private Optional<Expr> fromResidual(Expr condition, StageContents rows) {
    if (Exprs.isVolatile(condition)) {
      return Optional.empty();
    }
    return source.rowCount() == 1
        ? withOnlyRow(condition, rows)
        : JoinKeys.across(condition, target, sourceColumns).flatMap(test -> bound(test, rows));
  }

  /** A join on a list's elements, which either side may hold. */
  private Optional<Expr> listKeyFilter(AnyElement any) {
    boolean listIsFetched = Exprs.readsOnly(any.list(), sourceColumns);
    if (!listIsFetched && !Exprs.readsOnly(any.list(), target)) {
      return Optional.empty();
    }
    List<Comparison> keys =
        JoinKeys.of(any.test(), List.of(any.element()), listIsFetched ? target : sourceColumns)
            .keys();
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    Comparison key = keys.get(0);
    if (listIsFetched) {
      return keyFilter(
          rows -> rows.distinct(key.left(), any.element(), any.list()), key, key.right());
    }
    return key.left().equals(any.element())
        ? keyFilter(rows -> rows.distinct(key.right()), key, any.list())
            .map(this::onEachAlternative)
        : Optional.empty();
  }

  /** No source can search a list that is made of columns, but it can search each of them. */
  private Expr onEachAlternative(Expr filter) {
    if (!(filter instanceof KeyFilter hint
            && hint.key() instanceof Call list
            && list.is(BuiltIn.LIST_VALUE))
        || hint.keys().isPlaceholder()
        || hint.keys().total() > costs.pageRows()) {
      return filter;
    }
    List<Expr> keys =
        Items.map(hint.keys().values(), key -> new Literal(key, list.arguments().get(0).type()));
    return Exprs.or(Items.map(list.arguments(), (Expr column) -> new InList(column, keys)));
  }

  private Optional<Expr> keyFilter(
      Function<StageContents, Optional<Vector>> distinctKeys, Comparison equality, Expr targetKey) {
    SqlType type = equality.left().type();
    if (type instanceof ListType || type instanceof StructType || Exprs.isVolatile(equality)) {
      return Optional.empty();
    }
    if (source.contents().isEmpty()) {
      return Optional.of(new KeyFilter(targetKey, FetchedKeys.placeholder(type, source)));
    }
    return distinctKeys
        .apply(source.contents().get())
        .filter(
            keys ->
                !equality.operator().seesNulls()
                    || IntStream.range(0, keys.length()).noneMatch(keys::isNull))
        .map(DynamicFilters::withoutNull)
        .map(
            keys ->
                keys.length() == 0
                    ? Literal.FALSE
                    : new KeyFilter(targetKey, FetchedKeys.of(keys, source)));
  }

  private static Vector withoutNull(Vector keys) {
    int[] present = IntStream.range(0, keys.length()).filter(row -> !keys.isNull(row)).toArray();
    return present.length == keys.length() ? keys : keys.gather(present, present.length);
  }

  private Optional<Expr> withOnlyRow(Expr condition, StageContents rows) {
    List<Literal> values = rows.literals(sourceColumns).get(0);
    return Optional.of(Exprs.replace(condition, Plans.zip(sourceColumns, values)))
        .filter(
            known ->
                !known.equals(condition) && Exprs.readsOnly(known, target) && cannotFail(known));
  }

  /**
   * An early copy of a condition meets rows that the join's other conditions would have dropped.
   */
  private static boolean cannotFail(Expr condition) {
    return !Exprs.contains(
        condition,
        part ->
            !Exprs.isConstant(part)
                && (part instanceof Call
                    || part instanceof Cast cast && cast.operand().type() == ScalarType.VARCHAR));
  }

  /** {@code target < source} needs {@code target < max(source)}, and so on. */
  private static Optional<Expr> bound(Comparison comparison, StageContents rows) {
    Optional<Boolean> isUpperBound =
        switch (comparison.operator()) {
          case LESS, LESS_OR_EQUAL -> Optional.of(true);
          case GREATER, GREATER_OR_EQUAL -> Optional.of(false);
          default -> Optional.empty();
        };
    return isUpperBound
        .filter(upper -> comparison.right() instanceof Symbol && cannotFail(comparison))
        .map(
            upper ->
                new Comparison(
                    comparison.operator(),
                    comparison.left(),
                    rows.extreme(comparison.right(), upper)));
  }
}
