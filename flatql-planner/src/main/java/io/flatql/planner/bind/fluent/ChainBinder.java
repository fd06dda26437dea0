package io.flatql.planner.bind.fluent;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.FullTextBinder;
import io.flatql.planner.bind.expression.NearestBinder;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.expression.SelectList;
import io.flatql.planner.bind.from.FromBinder;
import io.flatql.planner.bind.query.CommonTableBinder;
import io.flatql.planner.bind.query.SelectBinder;
import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.FromTable;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.scope.TableSource;
import io.flatql.planner.bind.step.PlanBuilder;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.GroupBy;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the steps of the fluent API with the binders of SQL's clauses.
 *
 * @param label the alias under which explain shows the table at the start of the chain
 */
public record ChainBinder(Environment environment, @Nullable String label) {
  private static final String NO_ALIAS = "unnamed_subquery";

  /** The chain's rows, and the order that they are still to be put in. */
  public static OrderedQuery bind(Chain chain, Environment environment) {
    ChainBinder binder = new ChainBinder(environment, null);
    ChainRows last = binder.stage(chain);
    OrderedQuery all = binder.select(Chain.Select.over(chain), null, last);
    List<String> names = Objects.requireNonNullElse(last.names(), all.rows().names());
    return new OrderedQuery(
        new BoundQuery(all.rows().relation(), names), last.isSorted() ? List.of() : all.order());
  }

  ChainRows stage(Chain step) {
    StatementLimits limits = environment.binding().limits;
    limits.countStep();
    ChainRows stage = limits.steps.within(Span.NONE, () -> bindStep(step));
    limits.checked(stage.plan());
    return stage;
  }

  private ChainRows bindStep(Chain step) {
    if (step instanceof Chain.From from) {
      String name = from.table().text();
      return start(new FromBinder(environment).named(from.table(), labelOr(name)), name);
    } else if (step instanceof Chain.Given given) {
      String name = given.table().name();
      return start(new FromBinder(environment).scan(given.table(), labelOr(name)), name);
    } else if (step instanceof Chain.Sql sql) {
      return query(sql);
    } else if (step instanceof Chain.Planned planned) {
      BoundQuery rows =
          new BoundQuery(planned.rows().apply(environment.binding().catalog), planned.names());
      return offer(new OrderedQuery(rows, List.of()), NO_ALIAS).sorted();
    } else if (step instanceof Chain.With with) {
      SqlQuery.CommonTable table =
          new SqlQuery.CommonTable(with.name(), List.of(), SqlQuery.of(with.definition()), false);
      return new ChainBinder(CommonTableBinder.declare(List.of(table), environment), label)
          .stage(with.input());
    } else if (step instanceof Chain.As as) {
      ChainRows input = new ChainBinder(environment, labelOr(as.alias())).stage(as.input());
      Scope scope = Scope.of(FromTable.of(as.alias(), input.scope()));
      return new ChainRows(input.plan(), scope, input.order(), input.isSorted(), input.names());
    } else if (step instanceof Chain.Where where) {
      return where(where);
    } else if (step instanceof Chain.Search search) {
      return search(search.query(), stage(search.input()));
    } else if (step instanceof Chain.OrderBy orderBy) {
      ChainRows input = stage(orderBy.input());
      return environment.using(orderBy.arguments(), inner -> orderBy(orderBy.keys(), input, inner));
    } else if (step instanceof Chain.Limit limit) {
      return limit(limit, stage(limit.input()));
    } else if (step instanceof Chain.Page page) {
      return page(page, stage(page.input()));
    } else if (step instanceof Chain.Select select) {
      Chain.Select whole = withInnerItems(select);
      return offerSelected(whole, null, stage(whole.input()));
    }
    return new ChainJoins((Chain.Join) step, environment).bind();
  }

  private String labelOr(String name) {
    return label == null ? name : label;
  }

  private static ChainRows start(BoundFrom table, String name) {
    return ChainRows.of(
        new BoundFrom(table.plan(), Scope.of(FromTable.of(name, table.scope()))), List.of());
  }

  private ChainRows query(Chain.Sql sql) {
    OrderedQuery query = environment.using(sql.arguments(), inner -> inner.bindSorted(sql.query()));
    ChainRows rows = offer(query, NO_ALIAS);
    return rows.plan() instanceof Sort sort ? rows.withPlan(sort.input()) : rows.sorted();
  }

  private ChainRows offer(OrderedQuery query, String alias) {
    BoundQuery rows = query.rows();
    Scope scope = Scope.of(FromTable.of(alias, rows, environment.binding().lineage));
    return new ChainRows(rows.plan(), scope, query.order(), false, rows.names());
  }

  /** A condition is on the rows' columns if it can be, and otherwise on the groups just made. */
  private ChainRows where(Chain.Where where) {
    List<Chain.Where> run = new ArrayList<>(List.of(where));
    while (run.get(0).input() instanceof Chain.Where earlier
        && !(earlier.input() instanceof Chain.Select select && !select.groupBy().isEmpty())) {
      run.add(0, earlier);
    }
    // Calls in a row are one WHERE clause, which matters to the rows among which knn looks.
    if (run.size() > 1 && run.stream().map(Chain.Where::condition).anyMatch(NearestBinder::isIn)) {
      return filter(run, stage(run.get(0).input()));
    }
    if (!(where.input() instanceof Chain.Select written) || written.groupBy().isEmpty()) {
      return filter(List.of(where), stage(where.input()));
    }
    Chain.Select select = withInnerItems(written);
    ChainRows ungrouped = stage(select.input());
    ChainRows groups = offerSelected(select, null, ungrouped);
    if (new QueryBlock(environment, groups.scope())
        .in(ClauseKind.WHERE)
        .readsOnlyColumns(where.condition())) {
      return filter(List.of(where), groups);
    }
    return offerSelected(select.withMore(where.arguments()), where.condition(), ungrouped);
  }

  private ChainRows filter(List<Chain.Where> steps, ChainRows input) {
    QueryBlock block = new QueryBlock(environment, input.scope());
    List<Expr> conditions =
        Items.map(
            steps,
            step ->
                environment.using(
                    step.arguments(),
                    inner ->
                        block.within(inner).in(ClauseKind.WHERE).bindCondition(step.condition())));
    PlanBuilder pipeline = block.pipeline(input.plan());
    block.where(Exprs.and(conditions), pipeline);
    return input.withPlan(pipeline.plan());
  }

  private static ChainRows search(Object query, ChainRows input) {
    List<TableSource> sources = input.scope().sources();
    if (sources.size() != 1) {
      throw BindErrors.invalid(
          "A Query searches one index, and these rows come from "
              + sources.size()
              + ". Apply it straight after from",
          Span.NONE);
    }
    Expr matches = FullTextBinder.ask(sources.get(0), new SourcePredicate.Native(query));
    return input.withPlan(new Filter(input.plan(), matches));
  }

  private static ChainRows orderBy(
      List<OrderItem> items, ChainRows input, Environment environment) {
    QueryBlock block = new QueryBlock(environment, input.scope());
    PlanBuilder pipeline = block.pipeline(input.plan());
    List<SortKey> order =
        Items.map(
            items,
            item ->
                new SortKey(
                    pipeline.ready(sortValue(item.expression(), block)),
                    item.descending(),
                    item.nullsFirst()));
    return input.withPlan(pipeline.plan()).withOrder(Items.concat(order, input.order()));
  }

  private static Expr sortValue(SqlExpression key, QueryBlock block) {
    OrderedQuery.refuseConstant(key);
    if (!(key instanceof SqlExpression.NumberLiteral)) {
      return block.in(ClauseKind.INPUT_ORDER).bind(key);
    }
    List<ScopeColumn> columns = block.scope.columns();
    int position = SelectList.ordinal(key, columns.size());
    return position < 0
        ? block.in(ClauseKind.INPUT_ORDER).bind(key)
        : columns.get(position).value();
  }

  private static ChainRows limit(Chain.Limit limit, ChainRows input) {
    PlanNode sorted =
        input.isSorted() || input.order().isEmpty()
            ? input.plan()
            : new Sort(input.plan(), input.order());
    return input.withPlan(new Limit(sorted, limit.count(), limit.offset())).sorted();
  }

  private ChainRows page(Chain.Page page, ChainRows input) {
    List<SelectItem> items =
        Items.concat(
            List.of(new SelectItem(SqlExpression.Star.of(Span.NONE), null)), page.facets());
    OrderedQuery rows = select(Chain.Select.over(page.input()).withItems(items), null, input);
    BoundQuery parts = new PageBinder(page, environment.binding()).bind(rows);
    // A facet may have the name of a column, so the scope names the columns by their positions.
    List<String> positions =
        IntStream.range(0, parts.names().size()).mapToObj(Integer::toString).toList();
    Scope scope =
        Scope.of(
            FromTable.of(
                NO_ALIAS,
                positions,
                Items.map(parts.columns(), column -> () -> column),
                List.of()));
    return new ChainRows(parts.plan(), scope, List.of(), true, parts.names());
  }

  /** {@code select(..).groupBy(..)}, in SQL's order, is one block. */
  private static Chain.Select withInnerItems(Chain.Select select) {
    return select.items().isEmpty()
            && !select.groupBy().isEmpty()
            && select.input() instanceof Chain.Select inner
            && inner.groupBy().isEmpty()
            && !inner.distinct()
        ? new Chain.Select(
            inner.input(),
            inner.items(),
            select.groupBy(),
            select.distinct(),
            Items.concat(select.orderBy(), inner.orderBy()),
            inner.arguments().and(select.arguments()))
        : select;
  }

  private ChainRows offerSelected(
      Chain.Select select, @Nullable SqlExpression having, ChainRows input) {
    List<String> aliases = input.scope().aliases();
    ChainRows rows =
        offer(select(select, having, input), aliases.size() == 1 ? aliases.get(0) : NO_ALIAS);
    boolean keepsPlaces =
        select.orderBy().isEmpty()
            && rows.plan() instanceof Project project
            && project.input() == input.plan();
    return input.isSorted() && keepsPlaces ? rows.sorted() : rows;
  }

  private OrderedQuery select(
      Chain.Select select, @Nullable SqlExpression having, ChainRows input) {
    List<SqlExpression> keys = select.groupBy();
    List<SqlExpression> implied = keys.isEmpty() ? List.of(SqlExpression.Star.of(Span.NONE)) : keys;
    QueryBody.Select block =
        new QueryBody.Select(
            select.distinct(),
            List.of(),
            select.items().isEmpty()
                ? Items.map(implied, value -> new SelectItem(value, null))
                : select.items(),
            null,
            null,
            keys.isEmpty() ? null : new GroupBy.Sets(List.of(keys)),
            null,
            List.of(),
            null,
            Span.NONE);
    return environment.using(
        select.arguments(),
        inner ->
            new SelectBinder(block, inner, input.rows())
                .bind(select.orderBy(), input.order(), having));
  }
}
