package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.bind.expression.CommonTable;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.typing.TypeResolver;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.SuppliedRows;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlQuery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds an entry of a WITH clause at its first use. All its uses share that plan. */
public final class CommonTableBinder implements CommonTable {
  private final SqlQuery.CommonTable declaration;
  private final Environment environment;
  private final List<List<Symbol>> outputsOfUses = new ArrayList<>();
  private @Nullable Bound bound;

  /** While the step of a recursion is bound, what the table's own name stands for. */
  private @Nullable LastRound lastRound;

  private boolean isRecursive;
  private boolean isSearched;

  /** The definition's columns grow, and those of all uses with them, when a column is drawn. */
  private record Bound(Shared.Definition definition, List<Symbol> columns, List<String> names) {}

  private record LastRound(SuppliedRows.Slot slot, BoundQuery anchor) {}

  private CommonTableBinder(SqlQuery.CommonTable declaration, Environment environment) {
    this.declaration = declaration;
    this.environment = environment;
  }

  /** The environment with the entries of a WITH clause, each of which sees those before it. */
  public static Environment declare(List<SqlQuery.CommonTable> declarations, Environment outer) {
    Environment environment = outer;
    Set<String> names = new HashSet<>();
    for (SqlQuery.CommonTable declaration : declarations) {
      Identifier name = declaration.name();
      if (!names.add(Identifiers.folded(name.text()))) {
        throw BindErrors.invalid("WITH defines \"" + name.text() + "\" twice", name.span());
      }
      CommonTableBinder table = new CommonTableBinder(declaration, environment);
      outer.binding().noteCommonTable(() -> table.bound != null);
      environment = environment.with(table);
    }
    return environment;
  }

  @Override
  public String name() {
    return declaration.name().text();
  }

  @Override
  public @Nullable CommonTable previous() {
    return environment.commonTable();
  }

  @Override
  public BoundQuery use() {
    if (lastRound != null) {
      isRecursive = true;
      List<Symbol> outputs = Items.map(lastRound.anchor().columns(), Symbol::fresh);
      return new BoundQuery(
          new SuppliedRows(lastRound.slot(), outputs), outputs, lastRound.anchor().names());
    }
    if (bound == null) {
      BoundQuery query = bindQuery();
      List<Symbol> columns = new ArrayList<>(query.columns());
      PlanWithOutputs relation = new PlanWithOutputs(query.plan(), columns);
      bound = new Bound(new Shared.Definition(name(), relation), columns, query.names());
    }
    return use(bound);
  }

  private BoundQuery use(Bound table) {
    List<Symbol> outputs = new ArrayList<>(Items.map(table.columns(), Symbol::fresh));
    outputsOfUses.add(outputs);
    refuseSharedScore(table);
    Lineage.Passage passage =
        environment.binding().lineage.openPassage(drawn -> outputs.get(expose(drawn, table)));
    List<Symbol> listed = List.copyOf(outputs.subList(0, table.names().size()));
    for (int i = 0; i < listed.size(); i++) {
      passage.carry(table.columns().get(i), listed.get(i));
    }
    return new BoundQuery(new Shared(table.definition(), outputs), listed, table.names());
  }

  private int expose(Symbol drawn, Bound table) {
    if (!table.columns().contains(drawn)) {
      table.columns().add(drawn);
      outputsOfUses.forEach(outputs -> outputs.add(drawn.fresh()));
      isSearched |=
          environment
              .binding()
              .lineage
              .of(drawn)
              .filter(origin -> origin.source().isPredicate(drawn))
              .isPresent();
      refuseSharedScore(table);
    }
    return table.columns().indexOf(drawn);
  }

  /** The uses share one search, whose score the full-text conditions of them all would add to. */
  private void refuseSharedScore(Bound table) {
    if (isSearched
        && outputsOfUses.size() > 1
        && Plans.findEverywhere(table.definition().relation().plan(), Scan.class).stream()
            .flatMap(scan -> scan.columns().values().stream())
            .anyMatch(column -> column.name().equals("_score"))) {
      throw BindErrors.invalid(
          name()
              + " has _score and is read more than once, so a full-text condition on one use would change the score of the others. Write a CTE for each search, with its condition inside",
          declaration.query().span());
    }
  }

  private BoundQuery bindQuery() {
    SqlQuery query = declaration.query();
    if (declaration.recursive()
        && query.body() instanceof QueryBody.SetOperation union
        && union.operator() == QueryBody.SetOperator.UNION) {
      return BindErrors.at(query.span(), () -> bindUnion(query, union));
    }
    return environment.bind(query).renamed(declaration.columns());
  }

  private BoundQuery bindUnion(SqlQuery query, QueryBody.SetOperation union) {
    BoundQuery left =
        declare(query.with(), environment).bind(union.left()).renamed(declaration.columns());
    BoundQuery anchor = left.castTo(Items.map(left.types(), TypeResolver::settled));
    SuppliedRows.Slot slot = new SuppliedRows.Slot(name());
    lastRound = new LastRound(slot, anchor);
    BoundQuery step = declare(query.with(), environment.with(this)).bind(union.right());
    lastRound = null;
    if (!query.orderBy().isEmpty()
        || query.limit() != null
        || query.offset() != null
        || union.byName()) {
      if (isRecursive) {
        throw BindErrors.unsupported(
            "ORDER BY, LIMIT, OFFSET or BY NAME on the UNION of a recursive query", query.span());
      }
      StatementLimits limits = environment.binding().limits;
      return limits.again(() -> environment.bind(query)).renamed(declaration.columns());
    }
    SetOperations.checkWidths(List.of(anchor, step));
    BoundQuery typedStep = step.castTo(anchor.types());
    if (!isRecursive) {
      return new SetOperations(environment).union(List.of(anchor, typedStep), union.all());
    }
    List<Symbol> outputs = BoundQuery.symbols(anchor.names(), anchor.types());
    return new BoundQuery(
        new Recursive(outputs, anchor.relation(), typedStep.relation(), slot, !union.all()),
        outputs,
        anchor.names());
  }
}
