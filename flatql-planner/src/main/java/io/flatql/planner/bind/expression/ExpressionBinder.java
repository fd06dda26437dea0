package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.bind.constant.NumberLiterals;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.typing.Comparisons;
import io.flatql.planner.bind.typing.Structs;
import io.flatql.planner.bind.typing.TypeResolver;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpressions;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions at one place in a query.
 *
 * @param visibleItems how many select items, from the first, can be named by their aliases
 * @param unnestDepth how many UNNEST calls stand round the place
 * @param aggregateFilters conditions that each aggregate here has beside its own FILTER
 */
public record ExpressionBinder(
    QueryBlock block,
    ClauseKind clause,
    int visibleItems,
    int unnestDepth,
    LambdaScope lambdas,
    List<SqlExpression> aggregateFilters) {

  public BindContext binding() {
    return block.environment.binding();
  }

  /** The place in the enclosing query at which this place's query stands. */
  @Nullable ExpressionBinder outer() {
    return block.environment.outer();
  }

  ExpressionBinder in(ClauseKind inner) {
    return new ExpressionBinder(
        block, inner, visibleItems, unnestDepth, lambdas.outOfReach(), List.of());
  }

  ExpressionBinder seeing(int items) {
    return new ExpressionBinder(block, clause, items, unnestDepth, LambdaScope.NONE, List.of());
  }

  ExpressionBinder insideUnnest() {
    return new ExpressionBinder(
        block, clause, visibleItems, unnestDepth + 1, lambdas.outOfReach(), aggregateFilters);
  }

  ExpressionBinder insideLambda(List<Symbol> parameters) {
    return new ExpressionBinder(
        block, clause, visibleItems, unnestDepth, lambdas.with(parameters), aggregateFilters);
  }

  private ExpressionBinder filtering(SqlExpression condition) {
    return new ExpressionBinder(
        block,
        clause,
        visibleItems,
        unnestDepth,
        lambdas,
        Items.concat(aggregateFilters, List.of(condition)));
  }

  public Expr bind(SqlExpression expression) {
    StatementLimits limits = binding().limits;
    limits.countTerm();
    return limits.expressions.within(expression.span(), () -> bindNode(expression));
  }

  public List<Expr> bind(List<SqlExpression> expressions) {
    return Items.map(expressions, this::bind);
  }

  public Expr bindCondition(SqlExpression expression) {
    return BindErrors.at(expression.span(), () -> TypeResolver.condition(bind(expression)));
  }

  List<SortKey> bindOrder(List<OrderItem> items) {
    return Items.map(
        items, item -> new SortKey(bind(item.expression()), item.descending(), item.nullsFirst()));
  }

  BoundQuery bindSubquery(SqlQuery query) {
    return block.environment.inside(this).bind(query);
  }

  /** Whether an expression aggregates nothing, and names only columns of this FROM clause. */
  public boolean readsOnlyColumns(SqlExpression expression) {
    if (expression instanceof SqlExpression.Name name) {
      return new NameResolver(this, name.parts()).findColumn().isPresent();
    }
    return !(expression instanceof SqlExpression.Call call
            && new CallBinder(this, call).needsGroups())
        && SqlExpressions.operands(expression).stream().allMatch(this::readsOnlyColumns);
  }

  Optional<Expr> findAlias(String alias) {
    int index = block.selectList.indexOfAlias(alias, this);
    if (index < 0) {
      return Optional.empty();
    }
    Expr value = binding().limits.again(() -> block.selectList.bind(index, this));
    if (Exprs.isVolatile(value)) {
      throw BindErrors.invalid(
          "The alias "
              + alias
              + " would have another value each time that it is computed. Select it in a subquery",
          Span.NONE);
    }
    return Optional.of(value);
  }

  List<String> visibleAliases() {
    return block.selectList.aliases(visibleItems);
  }

  private Expr bindNode(SqlExpression expression) {
    if (expression instanceof SqlExpression.Name name) {
      return new NameResolver(this, name.parts()).resolve(name.span());
    }
    if (expression instanceof SqlExpression.Call call) {
      return new CallBinder(this, call).bind();
    }
    if (expression instanceof SqlExpression.Cast cast) {
      return TypeResolver.cast(bind(cast.operand()), cast.type(), cast.lenient());
    }
    if (expression instanceof SqlExpression.Case conditional) {
      return bindCase(conditional);
    }
    if (expression instanceof SqlExpression.Subquery subquery) {
      return new SubqueryBinder(this).scalar(subquery.query());
    }
    if (expression instanceof SqlExpression.ListSubquery subquery) {
      return new SubqueryBinder(this).list(subquery.query());
    }
    if (expression instanceof SqlExpression.Row row) {
      return binding().functions.scalar(BuiltIn.ROW, bind(row.values()));
    }
    if (expression instanceof SqlExpression.Struct struct) {
      return Structs.pack(
          Items.map(struct.names(), Identifier::text), bind(struct.values()), binding());
    }
    if (expression instanceof SqlExpression.Field field) {
      return bindField(field);
    }
    if (expression instanceof SqlExpression.Filtered filtered) {
      return filtering(filtered.condition()).bind(filtered.operand());
    }
    Expr constant = bindConstant(expression);
    return constant != null ? constant : bindPredicate(expression);
  }

  /** A chain of fields is one path, since the members of a nested object may have dotted names. */
  private Expr bindField(SqlExpression.Field last) {
    Deque<Identifier> path = new ArrayDeque<>();
    SqlExpression owner = last;
    while (owner instanceof SqlExpression.Field field) {
      path.push(field.field());
      owner = field.operand();
    }
    return new NameResolver(this, List.copyOf(path)).resolveIn(bind(owner));
  }

  private @Nullable Expr bindConstant(SqlExpression expression) {
    if (expression instanceof SqlExpression.NumberLiteral number) {
      return NumberLiterals.parse(number.text());
    }
    if (expression instanceof SqlExpression.StringLiteral string) {
      return Literal.of(string.value());
    }
    if (expression instanceof SqlExpression.BooleanLiteral bool) {
      return bool.value() ? Literal.TRUE : Literal.FALSE;
    }
    if (expression instanceof SqlExpression.NullLiteral) {
      return Literal.nullOf(ScalarType.NULL);
    }
    return BindContext.isParameter(expression) ? binding().constant(expression) : null;
  }

  private Expr bindPredicate(SqlExpression expression) {
    if (expression instanceof SqlExpression.And and) {
      return new And(Items.map(and.operands(), this::bindCondition));
    }
    if (expression instanceof SqlExpression.Or or) {
      return new Or(Items.map(or.operands(), this::bindCondition));
    }
    if (expression instanceof SqlExpression.Not not) {
      return new Not(bindCondition(not.operand()));
    }
    if (expression instanceof SqlExpression.IsNull test) {
      return new IsNull(bind(test.operand()));
    }
    if (expression instanceof SqlExpression.Exists exists) {
      return new SubqueryBinder(this).exists(exists.query());
    }
    if (expression instanceof SqlExpression.Quantified quantified) {
      return new SubqueryBinder(this).quantified(quantified);
    }
    Comparisons comparisons = new Comparisons(binding());
    if (expression instanceof SqlExpression.Comparison comparison) {
      return comparisons.compare(
          Comparisons.operator(comparison.operator()),
          bind(comparison.left()),
          bind(comparison.right()));
    }
    if (expression instanceof SqlExpression.Between between) {
      return comparisons.between(
          bind(between.operand()), bind(between.low()), bind(between.high()));
    }
    if (expression instanceof SqlExpression.InList in) {
      return comparisons.in(bind(in.operand()), bindCandidates(in.values()));
    }
    if (expression instanceof SqlExpression.Like like) {
      Expr operand = bind(like.operand());
      Expr pattern = bind(like.pattern());
      SqlExpression escape = like.escape();
      return comparisons.like(like.kind(), operand, pattern, escape == null ? null : bind(escape));
    }
    throw BindErrors.invalid("* can stand only in a select list or in count(*)", expression.span());
  }

  private List<Expr> bindCandidates(List<SqlExpression> values) {
    List<Expr> candidates = new ArrayList<>();
    for (SqlExpression value : values) {
      Optional<List<Expr>> members =
          BindContext.isParameter(value) ? binding().members(value) : Optional.empty();
      candidates.addAll(members.orElseGet(() -> List.of(bind(value))));
    }
    return candidates;
  }

  private Expr bindCase(SqlExpression.Case conditional) {
    Expr operand = conditional.operand() == null ? null : bind(conditional.operand());
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (SqlExpression.When branch : conditional.branches()) {
      conditions.add(
          operand == null
              ? bindCondition(branch.condition())
              : new Comparisons(binding())
                  .equal(binding().limits.repeated(operand), bind(branch.condition())));
      results.add(bind(branch.result()));
    }
    SqlExpression otherwise = conditional.otherwise();
    results.add(otherwise == null ? Literal.nullOf(ScalarType.NULL) : bind(otherwise));
    List<Expr> unified = Coercions.unify(binding().adapt(results));
    return new Case(
        IntStream.range(0, conditions.size())
            .mapToObj(i -> new Case.When(conditions.get(i), unified.get(i)))
            .toList(),
        unified.get(conditions.size()));
  }
}
