package io.flatql.engine.fetch;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.UnnestOperator;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.JoinKeys;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Supplied;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Says, from the rows of one side of a join, what a row of the other side needs to find a match.
 */
public final class KeyFlow {
  private final Supplied source;
  private final FetchedRows rows;
  private final ExecutionContext context;
  private final boolean dryRun;

  public KeyFlow(Supplied source, FetchedRows rows, ExecutionContext context, boolean dryRun) {
    this.source = source;
    this.rows = rows;
    this.context = context;
    this.dryRun = dryRun;
  }

  /** Conditions on the target's columns that hold wherever all the join's conditions do. */
  public List<Expr> conditionsOn(List<Symbol> target, List<Expr> joinConditions) {
    if (rows.rowCount() == 0 && !dryRun) {
      return List.of(Literal.FALSE);
    }
    JoinKeys split = JoinKeys.of(Exprs.and(joinConditions), source.outputs(), target);
    List<Expr> conditions = new ArrayList<>();
    for (Comparison key : split.keys()) {
      keyFilter(read(), key.left(), key.right(), key.operator().seesNulls())
          .ifPresent(conditions::add);
    }
    for (Expr condition : split.residual()) {
      if (condition instanceof AnyElement any) {
        listKeyFilter(any, target).ifPresent(conditions::add);
      } else if (rows.rowCount() == 1) {
        withOnlyRow(condition, target).ifPresent(conditions::add);
      } else if (!dryRun) {
        JoinKeys.across(condition, target, source.outputs())
            .flatMap(this::bound)
            .ifPresent(conditions::add);
      }
    }
    return conditions;
  }

  /** A join on a list's elements, which either side may hold. */
  private Optional<Expr> listKeyFilter(AnyElement any, List<Symbol> target) {
    boolean listIsFetched = Exprs.readsOnly(any.list(), source.outputs());
    if (!listIsFetched && !Exprs.readsOnly(any.list(), target)) {
      return Optional.empty();
    }
    List<Comparison> keys =
        JoinKeys.of(any.test(), List.of(any.element()), listIsFetched ? target : source.outputs())
            .keys();
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    Comparison key = keys.get(0);
    if (listIsFetched) {
      Unnest elements = new Unnest(source, Map.of(any.element(), any.list()), null);
      return keyFilter(
          new UnnestOperator(read(), elements, Set.of(any.element()), context),
          key.left(),
          key.right(),
          key.operator().seesNulls());
    }
    return key.left().equals(any.element())
        ? keyFilter(read(), key.right(), any.list(), key.operator().seesNulls())
            .map(this::onEachAlternative)
        : Optional.empty();
  }

  /** No source can search a list that is made of columns, but it can search each of them. */
  private Expr onEachAlternative(Expr filter) {
    if (!(filter instanceof KeyFilter hint
            && hint.key() instanceof Call list
            && list.is(BuiltIn.LIST_VALUE))
        || dryRun
        || hint.keys().total() > Sizes.of(context.options()).page()) {
      return filter;
    }
    List<Expr> keys =
        Items.map(hint.keys().values(), key -> new Literal(key, list.arguments().get(0).type()));
    return Exprs.or(Items.map(list.arguments(), (Expr column) -> new InList(column, keys)));
  }

  private Optional<Expr> keyFilter(Operator input, Expr key, Expr targetKey, boolean nullMatches) {
    try (Operator reader = input) {
      if (key.type() instanceof ListType || key.type() instanceof StructType) {
        return Optional.empty();
      }
      return distinct(reader, key)
          .filter(keys -> !nullMatches || IntStream.range(0, keys.length()).noneMatch(keys::isNull))
          .map(KeyFlow::withoutNull)
          .map(
              keys ->
                  keys.length() == 0 && !dryRun
                      ? Literal.FALSE
                      : new KeyFilter(
                          targetKey,
                          new FetchedKeys(keys, rows.origin(), rows.selective(), dryRun)));
    }
  }

  /** The distinct values, unless the budget has no room for them. */
  private Optional<Vector> distinct(Operator input, Expr key) {
    Projection projection = Projection.compile(List.of(key), input.layout());
    GroupTable table = GroupTable.of(List.of(key.type()));
    Reservation memory = context.reserve("join keys");
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      context.cancellation().check();
      Batch keys = projection.evaluate(batch);
      if (!memory.tryResize(table.byteSizeWith(keys))) {
        memory.close();
        return Optional.empty();
      }
      table.add(keys, new int[keys.rowCount()]);
    }
    Vector keys = table.keys(0, table.size()).column(0);
    memory.shrink(Math.max(0, memory.size() - keys.byteSize()));
    return Optional.of(keys);
  }

  private static Vector withoutNull(Vector keys) {
    int[] present = IntStream.range(0, keys.length()).filter(row -> !keys.isNull(row)).toArray();
    return present.length == keys.length() ? keys : keys.gather(present, present.length);
  }

  private Optional<Expr> withOnlyRow(Expr condition, List<Symbol> target) {
    Batch row = rows.store().batch(0);
    List<Literal> values =
        Items.map(row.columns(), column -> new Literal(column.get(0), column.type()));
    return Optional.of(Exprs.replace(condition, Plans.zip(source.outputs(), values)))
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
            !Exprs.symbols(part).isEmpty()
                && (part instanceof Call
                    || part instanceof Cast cast && cast.operand().type() == ScalarType.VARCHAR));
  }

  /** {@code target < source} needs {@code target < max(source)}, and so on. */
  private Optional<Expr> bound(Comparison comparison) {
    int direction =
        switch (comparison.operator()) {
          case LESS, LESS_OR_EQUAL -> 1;
          case GREATER, GREATER_OR_EQUAL -> -1;
          default -> 0;
        };
    if (direction == 0
        || !(comparison.right() instanceof Symbol column)
        || !cannotFail(comparison)) {
      return Optional.empty();
    }
    Vector extreme = Vector.constant(column.type(), null, 1);
    for (int i = 0; i < rows.store().batchCount(); i++) {
      context.cancellation().check();
      Vector values = rows.store().batch(i).column(source.outputs().indexOf(column));
      Vector holder = extreme;
      int best = 0;
      for (int row = 0; row < values.length(); row++) {
        if (!values.isNull(row)
            && (holder.isNull(best) || direction * values.compareValues(row, holder, best) > 0)) {
          holder = values;
          best = row;
        }
      }
      extreme = holder.slice(best, 1);
    }
    return Optional.of(
        new Comparison(
            comparison.operator(), comparison.left(), new Literal(extreme.get(0), column.type())));
  }

  private Operator read() {
    return rows.store().read(source.outputs());
  }
}
