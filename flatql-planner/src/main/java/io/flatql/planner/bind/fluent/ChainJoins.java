package io.flatql.planner.bind.fluent;

import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.from.JoinBinder;
import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.FromTable;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.bind.typing.Structs;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Window;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlTable;
import io.flatql.planner.syntax.SqlTable.JoinKind;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Binds a join of the fluent API. It is an ordinary join, free to build either side and to spill,
 * and its inputs' sort keys become those of its result.
 *
 * <pre>
 * left by a, right by b   is sorted by   a, the left row's identity, b
 * </pre>
 */
final class ChainJoins {
  private final Chain.Join join;
  private final Environment environment;
  private final ChainRows left;
  private final ChainRows right;

  ChainJoins(Chain.Join join, Environment environment) {
    this.join = join;
    this.environment = environment;
    ChainBinder sides = new ChainBinder(environment, null);
    this.left = sides.stage(join.left());
    this.right = sides.stage(join.right());
  }

  ChainRows bind() {
    Chain.Into into = join.into();
    return environment.using(
        join.arguments(),
        inner ->
            into == null
                ? pairs(right, inner)
                : into.isList() ? lists(into.name(), inner) : nested(into.name(), inner));
  }

  private ChainRows pairs(ChainRows second, Environment inner) {
    JoinKind kind = join.kind();
    boolean keepsLoneRightRows = kind == JoinKind.RIGHT || kind == JoinKind.FULL;
    boolean ordersMatches =
        !second.order().isEmpty() && !join.asOf() && kind != JoinKind.SEMI && kind != JoinKind.ANTI;
    Symbol identity = new Symbol("left row", ScalarType.BIGINT);
    List<SortKey> order = new ArrayList<>(left.order());
    if (keepsLoneRightRows) {
      order.add(0, SortKey.ascending(new IsNull(identity)));
    }
    if (ordersMatches) {
      // Without it, the matches of left rows that tie would be shuffled together.
      order.add(SortKey.ascending(identity));
      order.addAll(second.order());
    }
    ChainRows first =
        keepsLoneRightRows || ordersMatches
            ? left.withPlan(Window.identifyingRows(left.plan(), identity))
            : left;
    BoundFrom rows = new JoinBinder(syntax(), inner, first.rows(), second.rows()).bind();
    if (kind != JoinKind.ANTI) {
      return ChainRows.of(rows, order);
    }
    Scope absent = new Scope(Items.map(second.scope().tables(), FromTable::asNulls), Map.of());
    return ChainRows.of(new BoundFrom(rows.plan(), rows.scope().and(absent)), order);
  }

  private SqlTable.Join syntax() {
    return new SqlTable.Join(
        join.kind(),
        new SqlTable.Derived(SqlQuery.of(join.left()), join.span()),
        new SqlTable.Derived(SqlQuery.of(join.right()), join.span()),
        new SqlTable.Criteria.On(join.condition()),
        join.asOf(),
        null,
        join.condition().span());
  }

  /** Each left row with {@code (SELECT list(right ORDER BY ...) FROM right WHERE condition)}. */
  private ChainRows lists(String name, Environment inner) {
    QueryBlock block = new QueryBlock(inner, left.scope().and(right.scope()));
    PlanBuilder matches = block.pipeline(right.plan());
    matches.filter(block.in(ClauseKind.JOIN).bindCondition(join.condition()));
    Expr match = rightRow();
    AggregateCall gather =
        inner
            .binding()
            .functions
            .aggregate(BuiltIn.LIST, List.of(match))
            .with(false, Literal.TRUE, right.order());
    Symbol gathered = new Symbol(name, gather.type());
    Symbol list = gathered.fresh();
    PlanNode oneRow =
        Project.extending(
            new Aggregate(matches.plan(), Map.of(), Map.of(gathered, gather)),
            Map.of(list, new Coalesce(List.of(gathered, new Literal(List.of(), list.type())))));
    return beside(LogicalJoin.cross(left.plan(), oneRow), gathered, list);
  }

  /** Each left row with {@code (SELECT right FROM right WHERE condition)}. */
  private ChainRows nested(String name, Environment inner) {
    Expr match = rightRow();
    Symbol struct = new Symbol(name, match.type());
    QueryBlock block = new QueryBlock(inner, left.scope().and(right.scope()));
    // The condition may draw more columns from the right side, so it is bound before they are
    // listed.
    Expr condition = block.in(ClauseKind.JOIN).bindCondition(join.condition());
    PlanNode packed = Project.extending(right.plan(), Map.of(struct, match));
    if (join.asOf()) {
      return beside(pairs(right.withPlan(packed), inner).plan(), struct, struct);
    }
    PlanBuilder matches = block.pipeline(packed);
    matches.filter(condition);
    return beside(LogicalJoin.single(left.plan(), matches.plan()), struct, struct);
  }

  private Expr rightRow() {
    return Structs.pack(
        Identifiers.madeUnique(right.scope().columnNames(), position -> true),
        Items.map(right.scope().columns(), ScopeColumn::value),
        environment.binding());
  }

  /**
   * The left rows that the join's kind keeps, with one more column.
   *
   * @param matches NULL where a left row has no match
   */
  private ChainRows beside(PlanNode everyLeftRow, Symbol matches, Symbol column) {
    PlanNode rows = everyLeftRow;
    if (join.kind() != JoinKind.LEFT) {
      Expr isAlone = new IsNull(matches);
      rows = new Filter(rows, join.kind() == JoinKind.ANTI ? isAlone : new Not(isAlone));
    }
    FromTable table =
        FromTable.of(column.name(), List.of(column.name()), List.of(() -> column), List.of());
    return ChainRows.of(new BoundFrom(rows, left.scope().and(Scope.of(table))), left.order());
  }
}
