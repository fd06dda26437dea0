package io.flatql.planner.bind.from;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.CommonTable;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.FromTable;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.scope.TableSource;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds what stands in a FROM clause. */
public final class FromBinder {
  private final Environment environment;
  private final BindContext binding;

  public FromBinder(Environment environment) {
    this.environment = environment;
    this.binding = environment.binding();
  }

  public BoundFrom bind(SqlTable table) {
    if (table instanceof SqlTable.Aliased aliased) {
      String alias = aliased.alias().text();
      BoundFrom inner = bind(aliased.table(), alias);
      boolean isNamed = inner.scope().aliases().equals(List.of(alias));
      return isNamed && aliased.columns().isEmpty() ? inner : renamed(inner, aliased);
    }
    return bind(table, null);
  }

  private BoundFrom bind(SqlTable table, @Nullable String alias) {
    if (table instanceof SqlTable.Named named) {
      return named(named.name(), alias == null ? named.name().text() : alias);
    }
    if (table instanceof SqlTable.Derived derived) {
      BoundQuery rows = environment.bind(derived.query());
      return offer(rows, alias == null ? "unnamed_subquery" : alias);
    }
    if (table instanceof SqlTable.Function function) {
      BoundQuery rows =
          BindErrors.at(table.span(), () -> TableFunctions.bind(function, environment));
      return offer(rows, alias == null ? function.name() : alias);
    }
    if (table instanceof SqlTable.Join join) {
      return binding.limits.joins.within(
          join.span(), () -> new JoinBinder(join, environment).bind());
    }
    return bind(table);
  }

  public BoundFrom named(Identifier name, String alias) {
    Optional<CommonTable> common = environment.find(name.text());
    if (common.isPresent()) {
      return offer(common.get().use(), alias);
    }
    Optional<SqlQuery> view = binding.views.find(name.text());
    return view.isPresent() ? view(name, view.get(), alias) : scan(binding.table(name), alias);
  }

  /** Each use of a view is bound afresh, as a subquery that sees nothing of the statement. */
  private BoundFrom view(Identifier name, SqlQuery definition, String alias) {
    Environment own =
        new Environment(binding.insideView(name.text()), environment.queries(), null, null);
    try {
      BoundQuery rows = own.bind(definition);
      return new BoundFrom(rows.plan(), Scope.of(FromTable.ofView(alias, rows, binding.lineage)));
    } catch (ReplanException replan) {
      throw replan;
    } catch (QueryException failure) {
      throw failure.code() == ErrorCode.LIMIT_EXCEEDED
          ? failure
          : failure.adding("It is in the view " + name.text());
    }
  }

  public BoundFrom scan(Table table, String alias) {
    Map<Symbol, TableColumn> scanned = new LinkedHashMap<>();
    TableSource source = TableSource.of(table, scanned, binding.lineage);
    return new BoundFrom(new Scan(table, alias, scanned), Scope.of(FromTable.of(alias, source)));
  }

  private BoundFrom offer(BoundQuery rows, String alias) {
    return new BoundFrom(rows.plan(), Scope.of(FromTable.of(alias, rows, binding.lineage)));
  }

  private static BoundFrom renamed(BoundFrom inner, SqlTable.Aliased aliased) {
    List<ScopeColumn> columns = inner.scope().columns();
    List<Identifier> aliases = aliased.columns();
    String alias = aliased.alias().text();
    if (aliases.size() > columns.size()) {
      throw BindErrors.invalid(
          alias + " has " + columns.size() + " columns, but " + aliases.size() + " are named",
          aliased.span());
    }
    List<String> names =
        IntStream.range(0, columns.size())
            .mapToObj(i -> i < aliases.size() ? aliases.get(i).text() : columns.get(i).name())
            .toList();
    List<Supplier<Expr>> values = Items.map(columns, column -> column::value);
    return new BoundFrom(
        inner.plan(), Scope.of(FromTable.of(alias, names, values, inner.scope().sources())));
  }
}
