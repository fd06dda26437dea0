package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.expression.ResultNames;
import io.flatql.planner.bind.expression.StarExpander;
import io.flatql.planner.bind.from.FromBinder;
import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Nouns;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Nulls;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.Unpivot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Binds UNPIVOT as a SELECT that unnests a list of names beside lists of values. */
final class UnpivotBinder {
  private final Unpivot unpivot;
  private final Environment environment;
  private final BoundFrom source;
  private final Span span;

  UnpivotBinder(Unpivot unpivot, Environment environment) {
    this.unpivot = unpivot;
    this.environment = environment;
    this.source = new FromBinder(environment).bind(unpivot.source());
    this.span = unpivot.span();
  }

  BoundQuery bind() {
    List<SelectItem> columns = unpivot.columns().stream().flatMap(this::expand).toList();
    List<SqlExpression> kept =
        ColumnReferences.othersThan(Items.map(columns, SelectItem::expression), source.scope());
    List<SelectItem> items =
        new ArrayList<>(Items.map(kept, column -> new SelectItem(column, null)));
    items.add(unnested(Items.map(columns, this::label), unpivot.name()));
    for (int i = 0; i < unpivot.values().size(); i++) {
      int position = i;
      items.add(
          unnested(
              Items.map(columns, column -> member(column, position)), unpivot.values().get(i)));
    }
    BoundQuery rows =
        new SelectBinder(QueryBody.Select.of(items, null, null, span), environment, source)
            .bind(List.of())
            .rows();
    List<Symbol> values = rows.columns().subList(kept.size() + 1, items.size());
    return unpivot.includesNulls()
        ? rows
        : rows.withPlan(Filter.of(rows.plan(), Items.<Symbol, Expr>map(values, Nulls::notNull)));
  }

  private Stream<SelectItem> expand(SelectItem column) {
    return StarExpander.expand(column.expression(), new QueryBlock(environment, source.scope()))
        .map(
            items ->
                items.stream().map(item -> new SelectItem(ColumnReferences.to(item.name()), null)))
        .orElseGet(() -> Stream.of(column));
  }

  private SqlExpression label(SelectItem column) {
    String label =
        column.alias() != null
            ? column.alias().text()
            : String.join(
                "_", Items.map(ColumnReferences.members(column.expression()), this::nameOf));
    return new SqlExpression.StringLiteral(label, span);
  }

  private String nameOf(SqlExpression value) {
    return ColumnReferences.in(value, source.scope())
        .findFirst()
        .map(ScopeColumn::name)
        .orElseGet(() -> ResultNames.of(value));
  }

  private SqlExpression member(SelectItem column, int position) {
    List<SqlExpression> members = ColumnReferences.members(column.expression());
    if (members.size() != unpivot.values().size()) {
      throw BindErrors.invalid(
          "Each entry of this UNPIVOT needs " + Nouns.counted(unpivot.values().size(), "column"),
          column.expression().span());
    }
    return members.get(position);
  }

  private SelectItem unnested(List<SqlExpression> elements, Identifier name) {
    return new SelectItem(
        Call.of("unnest", List.of(Call.of("list_value", elements, span)), span), name);
  }
}
