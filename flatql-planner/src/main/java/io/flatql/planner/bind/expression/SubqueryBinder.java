package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.step.PendingSubqueries;
import io.flatql.planner.bind.typing.Comparisons;
import io.flatql.planner.bind.typing.ListArguments;
import io.flatql.planner.bind.typing.Structs;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Binds a subquery in an expression to the results of joins with it. */
final class SubqueryBinder {
  private static final Literal UNKNOWN = Literal.nullOf(ScalarType.BOOLEAN);

  private final ExpressionBinder place;
  private final BindContext binding;
  private final PendingSubqueries subqueries;
  private final Comparisons comparisons;

  SubqueryBinder(ExpressionBinder place) {
    this.place = place;
    this.binding = place.binding();
    this.subqueries = place.block().subqueries;
    this.comparisons = new Comparisons(binding);
  }

  Expr scalar(SqlQuery query) {
    BoundQuery rows = place.bindSubquery(query);
    checkWidth(rows, 1);
    subqueries.addSingleRow(rows.plan(), rows.columns());
    return rows.columns().get(0);
  }

  Expr list(SqlQuery query) {
    OrderedQuery ordered = place.block().environment.inside(place).bindSorted(query);
    BoundQuery rows = ordered.rows();
    checkWidth(rows, 1);
    AggregateCall call =
        binding
            .functions
            .aggregate(BuiltIn.LIST, List.copyOf(rows.columns()))
            .with(false, Literal.TRUE, ordered.order());
    Symbol list = new Symbol(call.toString(), call.type());
    subqueries.addSingleRow(
        new Aggregate(rows.plan(), Map.of(), Map.of(list, call)), List.of(list));
    return new Coalesce(List.of(list, new Literal(List.of(), list.type())));
  }

  Expr exists(SqlQuery query) {
    return subqueries.addMark("exists", place.bindSubquery(query).plan(), Literal.TRUE);
  }

  /** {@code x < ALL (q)} is {@code NOT (x >= ANY (q))}. */
  Expr quantified(SqlExpression.Quantified test) {
    Comparison.Operator written = Comparisons.operator(test.operator());
    Comparison.Operator operator = test.all() ? written.negated() : written;
    Expr operand = binding.limits.repeated(place.bind(test.operand()));
    Expr any =
        Optional.of(test.query())
            .filter(query -> operator == Comparison.Operator.EQUAL)
            .flatMap(query -> inList(operand, query))
            .orElseGet(() -> any(operator, operand, place.bindSubquery(test.query())));
    return test.all() ? new Not(any) : any;
  }

  /**
   * {@code x = ANY(column)} and {@code x = ANY(?)} need no subquery, and can then key a join or
   * reach the source.
   */
  private Optional<Expr> inList(Expr operand, SqlQuery query) {
    if (!(query.body() instanceof QueryBody.Select select
        && !select.items().isEmpty()
        && select.items().get(0).expression() instanceof SqlExpression.Call call
        && SpecialForm.UNNEST.isCalledBy(call)
        && call.arguments().size() == 1
        && query.equals(SqlQuery.selecting(call, null, select.span()))
        && operand.type() != ScalarType.NULL
        && !(operand.type() instanceof ListType))) {
      return Optional.empty();
    }
    SqlExpression written = call.arguments().get(0);
    if (BindContext.isParameter(written)) {
      return binding.members(written).map(members -> comparisons.in(operand, members));
    }
    if (!(written instanceof SqlExpression.Name)) {
      return Optional.empty();
    }
    Expr list = ListArguments.toUnnest(place.bind(written), binding);
    // A NULL list has no elements, so none is equal.
    return list.type() instanceof ListType
        ? Optional.of(Exprs.and(new Not(new IsNull(list)), comparisons.equal(operand, list)))
        : Optional.empty();
  }

  private Expr any(Comparison.Operator operator, Expr operand, BoundQuery rows) {
    if (rows.columns().size() == 1) {
      return operator != Comparison.Operator.EQUAL
              && !operator.seesNulls()
              && comparisons.compare(operator, operand, rows.columns().get(0))
                  instanceof Comparison comparison
          ? anyByExtremes(comparison, rows.plan())
          : anyByJoin(operator, List.of(operand), rows);
    }
    List<Expr> members =
        Comparisons.rowMembers(operand)
            .orElseGet(() -> Items.map(Structs.fields(operand, binding), ScopeColumn::value));
    checkWidth(rows, Math.max(members.size(), 1));
    return anyByJoin(operator, members, rows);
  }

  /** Some value is below x if the least one is, so no pair of rows need be compared. */
  private Expr anyByExtremes(Comparison comparison, PlanNode rows) {
    Comparison.Operator operator = comparison.operator();
    List<BuiltIn> extremes =
        switch (operator) {
          case LESS, LESS_OR_EQUAL -> List.of(BuiltIn.MAX);
          case GREATER, GREATER_OR_EQUAL -> List.of(BuiltIn.MIN);
          default -> List.of(BuiltIn.MIN, BuiltIn.MAX);
        };
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
    Expr operand = comparison.left();
    List<Expr> tests = new ArrayList<>();
    for (BuiltIn function : extremes) {
      Symbol extreme = aggregate(calls, function, List.of(comparison.right()));
      tests.add(comparisons.compare(operator, operand, extreme));
    }
    return threeValued(Exprs.or(tests), List.of(operand), rows, List.of(comparison.right()), calls);
  }

  private Expr anyByJoin(Comparison.Operator operator, List<Expr> operands, BoundQuery rows) {
    Shared.Definition definition = new Shared.Definition("subquery", rows.relation());
    Shared matched = definition.use();
    Lineage.Passage passage = binding.lineage.closedPassage();
    for (int i = 0; i < operands.size(); i++) {
      passage.carry(rows.columns().get(i), matched.outputs().get(i));
    }
    Expr condition = compare(operator, operands, List.copyOf(matched.outputs()));
    Symbol mark = subqueries.addMark("any(" + condition + ")", matched, condition);
    if (operator.seesNulls()) {
      return mark;
    }
    Shared counted = definition.use();
    Expr result =
        threeValued(mark, operands, counted, List.copyOf(counted.outputs()), new LinkedHashMap<>());
    subqueries.noteTrueWhere(result, mark);
    return result;
  }

  private Expr compare(Comparison.Operator operator, List<Expr> left, List<Expr> right) {
    if (left.size() > 1 && operator != Comparison.Operator.EQUAL) {
      return comparisons.compare(
          operator,
          binding.functions.scalar(BuiltIn.ROW, left),
          binding.functions.scalar(BuiltIn.ROW, right));
    }
    return Exprs.and(
        IntStream.range(0, left.size())
            .mapToObj(i -> comparisons.compare(operator, left.get(i), right.get(i)))
            .toList());
  }

  /** Without a match the answer is NULL if there are rows and either side holds a NULL. */
  private Expr threeValued(
      Expr hasMatch,
      List<Expr> operands,
      PlanNode rows,
      List<Expr> values,
      Map<Symbol, AggregateCall> calls) {
    Symbol count = aggregate(calls, BuiltIn.COUNT, List.of());
    List<Expr> nullTests = new ArrayList<>(Items.map(operands, IsNull::new));
    for (Expr value : values) {
      Symbol present = aggregate(calls, BuiltIn.COUNT, List.of(value));
      nullTests.add(new Comparison(Comparison.Operator.LESS, present, count));
    }
    subqueries.addSingleRow(new Aggregate(rows, Map.of(), calls), List.copyOf(calls.keySet()));
    Expr hasRows = new Comparison(Comparison.Operator.GREATER, count, Literal.of(0));
    return new Case(
        List.of(
            new Case.When(hasMatch, Literal.TRUE),
            new Case.When(Exprs.and(hasRows, Exprs.or(nullTests)), UNKNOWN)),
        Literal.FALSE);
  }

  private Symbol aggregate(
      Map<Symbol, AggregateCall> calls, BuiltIn function, List<Expr> arguments) {
    AggregateCall call = binding.functions.aggregate(function, arguments);
    Symbol result = new Symbol(call.toString(), call.type());
    calls.put(result, call);
    return result;
  }

  private static void checkWidth(BoundQuery rows, int width) {
    if (rows.columns().size() != width) {
      throw BindErrors.invalid(
          "The subquery has " + rows.columns().size() + " columns, and must have " + width,
          Span.NONE);
    }
  }
}
