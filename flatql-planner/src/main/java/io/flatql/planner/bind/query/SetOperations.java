package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.step.WindowCalls;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Union;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds UNION, INTERSECT and EXCEPT. */
final class SetOperations {
  private final Environment environment;

  /** Rows, and the queries from left to right that were combined to make them. */
  record Combined(BoundQuery rows, List<Branch> branches) {
    static Combined of(QueryBody body, BoundQuery rows) {
      List<Integer> positions = IntStream.range(0, rows.names().size()).boxed().toList();
      return new Combined(rows, List.of(new Branch(body, rows.names(), positions)));
    }
  }

  /**
   * One of the combined queries.
   *
   * @param positions where each of its columns stands in the combined rows
   */
  record Branch(QueryBody body, List<String> names, List<Integer> positions) {}

  SetOperations(Environment environment) {
    this.environment = environment;
  }

  /** Walks a chain without recursion, and makes one plan node of each run of like unions. */
  Combined bind(QueryBody.SetOperation chain) {
    Deque<QueryBody.SetOperation> steps = new ArrayDeque<>();
    QueryBody first = chain;
    while (first instanceof QueryBody.SetOperation step) {
      steps.push(step);
      first = step.left();
    }
    List<Combined> operands = new ArrayList<>(List.of(bindOperand(first)));
    while (!steps.isEmpty()) {
      QueryBody.SetOperation step = steps.pop();
      operands.add(bindOperand(step.right()));
      if (steps.isEmpty() || !isSameUnion(step, steps.getFirst())) {
        List<BoundQuery> run = Items.map(operands, Combined::rows);
        BoundQuery rows = BindErrors.at(step.span(), () -> combine(step, run));
        List<Branch> branches = new ArrayList<>();
        operands.forEach(
            operand ->
                branches.addAll(step.byName() ? movedTo(rows, operand) : operand.branches()));
        operands.clear();
        operands.add(new Combined(rows, branches));
      }
    }
    return operands.get(0);
  }

  static void checkWidths(List<BoundQuery> operands) {
    int width = operands.get(0).columns().size();
    for (BoundQuery operand : operands) {
      if (operand.columns().size() != width) {
        throw BindErrors.invalid(
            "Both sides of a set operation need the same number of columns, but they have "
                + width
                + " and "
                + operand.columns().size(),
            Span.NONE);
      }
    }
  }

  private Combined bindOperand(QueryBody operand) {
    return operand instanceof QueryBody.SetOperation nested
        ? environment.binding().limits.queries.within(nested.span(), () -> bind(nested))
        : Combined.of(operand, environment.bind(operand));
  }

  /** The operand's branches, once BY NAME has moved its columns to their places in the rows. */
  private static List<Branch> movedTo(BoundQuery rows, Combined operand) {
    List<Integer> moved =
        Items.map(operand.rows().names(), name -> Identifiers.indexOf(rows.names(), name));
    return Items.map(
        operand.branches(),
        branch ->
            new Branch(branch.body(), branch.names(), Items.map(branch.positions(), moved::get)));
  }

  private static boolean isSameUnion(QueryBody.SetOperation one, QueryBody.SetOperation other) {
    return one.operator() == QueryBody.SetOperator.UNION
        && other.operator() == QueryBody.SetOperator.UNION
        && one.all() == other.all()
        && one.byName() == other.byName();
  }

  private BoundQuery combine(QueryBody.SetOperation operation, List<BoundQuery> operands) {
    List<BoundQuery> aligned = operation.byName() ? alignedByName(operands) : operands;
    checkWidths(aligned);
    List<SqlType> types = commonTypes(aligned);
    List<BoundQuery> typed = Items.map(aligned, operand -> operand.castTo(types));
    BoundQuery combined =
        operation.operator() == QueryBody.SetOperator.UNION
            ? union(typed, operation.all())
            : intersectOrExcept(operation, typed.get(0), typed.get(1));
    return combined.withPlan(environment.binding().limits.checked(combined.plan()));
  }

  /** The union of operands that have the same types. */
  BoundQuery union(List<BoundQuery> operands, boolean all) {
    BoundQuery first = operands.get(0);
    List<Symbol> columns = BoundQuery.symbols(first.names(), first.types());
    Lineage lineage = environment.binding().lineage;
    Lineage.Passage passage = lineage.closedPassage();
    IntStream.range(0, columns.size())
        .filter(
            i -> operands.stream().allMatch(each -> lineage.isDocumentId(each.columns().get(i))))
        .forEach(i -> passage.carry(first.columns().get(i), columns.get(i)));
    PlanNode union = new Union(columns, Items.map(operands, BoundQuery::relation));
    return new BoundQuery(all ? union : Aggregate.distinct(union, columns), columns, first.names());
  }

  /** With ALL, the n-th copy of a row on the left is paired with its n-th copy on the right. */
  private BoundQuery intersectOrExcept(
      QueryBody.SetOperation operation, BoundQuery left, BoundQuery right) {
    List<Expr> conditions = new ArrayList<>();
    for (int i = 0; i < left.columns().size(); i++) {
      conditions.add(Comparison.notDistinct(left.columns().get(i), right.columns().get(i)));
    }
    PlanNode leftRows = Aggregate.distinct(left.plan(), left.columns());
    PlanNode rightRows = right.plan();
    if (operation.all()) {
      Symbol leftCopy = WindowCalls.rowNumber();
      Symbol rightCopy = WindowCalls.rowNumber();
      leftRows =
          WindowCalls.numbering(
              left.plan(), left.columns(), List.of(), leftCopy, environment.binding());
      rightRows =
          WindowCalls.numbering(
              right.plan(), right.columns(), List.of(), rightCopy, environment.binding());
      conditions.add(Comparison.equal(leftCopy, rightCopy));
    }
    JoinKind kind =
        operation.operator() == QueryBody.SetOperator.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
    BoundQuery result =
        BoundQuery.project(
            new LogicalJoin(kind, leftRows, rightRows, Exprs.and(conditions)),
            List.copyOf(left.columns()),
            left.names());
    Lineage.Passage passage = environment.binding().lineage.closedPassage();
    for (int i = 0; i < left.columns().size(); i++) {
      passage.carry(left.columns().get(i), result.columns().get(i));
    }
    return result;
  }

  private static List<BoundQuery> alignedByName(List<BoundQuery> operands) {
    Map<String, String> spellings = new LinkedHashMap<>();
    for (BoundQuery operand : operands) {
      Set<String> own = new HashSet<>();
      for (String name : operand.names()) {
        if (!own.add(Identifiers.folded(name))) {
          throw BindErrors.invalid("BY NAME finds two columns named \"" + name + "\"", Span.NONE);
        }
        spellings.putIfAbsent(Identifiers.folded(name), name);
      }
    }
    List<String> names = List.copyOf(spellings.values());
    return Items.map(
        operands,
        operand ->
            BoundQuery.project(
                operand.plan(), Items.map(names, name -> columnOrNull(operand, name)), names));
  }

  private static Expr columnOrNull(BoundQuery operand, String name) {
    int index = Identifiers.indexOf(operand.names(), name);
    return index < 0 ? Literal.nullOf(ScalarType.NULL) : operand.columns().get(index);
  }

  private static List<SqlType> commonTypes(List<BoundQuery> operands) {
    List<SqlType> types = new ArrayList<>(operands.get(0).types());
    for (BoundQuery operand : operands) {
      for (int i = 0; i < types.size(); i++) {
        types.set(i, Coercions.forSetOperation(types.get(i), operand.columns().get(i).type()));
      }
    }
    return types;
  }
}
