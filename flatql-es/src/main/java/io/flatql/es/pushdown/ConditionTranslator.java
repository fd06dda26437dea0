package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.expression.Evaluator;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.KeySet;
import io.flatql.planner.expression.ListLambda;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.StructMembers;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Translates conditions for one group of indices. NOT goes down to the leaves, each of which is
 * asked for the documents where it is TRUE, or for those where it is FALSE, so NULL is in neither.
 */
final class ConditionTranslator {
  private final IndexGroup group;
  private final FieldScope scope;
  private final IndexLimits limits;

  /** The values ignored in the fields searched so far, which only the root document records. */
  private final List<JsonNode> ignored = new ArrayList<>();

  ConditionTranslator(IndexGroup group, FieldScope scope, IndexLimits limits) {
    this.group = group;
    this.scope = scope;
    this.limits = limits;
  }

  /** The documents for which the condition has the wanted value. */
  GradedQuery translate(Expr original, boolean wanted) {
    if (original instanceof KeyFilter filter) {
      return keys(filter);
    }
    Expr condition = Conditions.restate(original);
    if (condition instanceof Not not) {
      return translate(not.operand(), !wanted);
    }
    if (condition instanceof And || condition instanceof Or) {
      List<GradedQuery> parts = Items.map(condition.children(), term -> translate(term, wanted));
      return (condition instanceof And) == wanted ? GradedQuery.and(parts) : GradedQuery.or(parts);
    }
    if (condition instanceof Case choice) {
      return branches(choice, wanted);
    }
    PredicateColumn predicate = scope.predicates().get(condition);
    if (predicate != null) {
      return GradedQuery.exact(wanted ? predicate.query() : Dsl.not(predicate.query()));
    }
    Set<Symbol> varying = Exprs.symbols(condition);
    varying.removeAll(scope.constants().keySet());
    if (varying.stream().allMatch(symbol -> scope.has(symbol, FieldType.INDEX))) {
      return evaluate(condition, varying, wanted);
    }
    Case branches = Conditions.asBranches(condition);
    return branches == null ? leaf(condition, wanted) : branches(branches, wanted);
  }

  /** The documents that take a branch whose result has the wanted value. */
  private GradedQuery branches(Case choice, boolean wanted) {
    List<GradedQuery> options = new ArrayList<>();
    GradedQuery reached = GradedQuery.ALL;
    for (Case.When when : choice.branches()) {
      GradedQuery taken = translate(when.condition(), true);
      options.add(GradedQuery.and(List.of(reached, taken, translate(when.result(), wanted))));
      reached = GradedQuery.and(List.of(reached, taken.complement()));
    }
    options.add(GradedQuery.and(List.of(reached, translate(choice.otherwise(), wanted))));
    return GradedQuery.or(options);
  }

  private GradedQuery leaf(Expr condition, boolean wanted) {
    if (condition instanceof AnyElement any) {
      return anyElement(any, wanted);
    }
    if (condition instanceof IsNull isNull) {
      if (scope.predicates().containsKey(isNull.operand())) {
        return wanted ? GradedQuery.NONE : GradedQuery.ALL;
      }
      MappedField field = scope.field(isNull.operand());
      if (field != null) {
        return cells(field).isNull(wanted);
      }
      if (Conditions.isCondition(isNull.operand())) {
        GradedQuery known =
            GradedQuery.or(
                List.of(translate(isNull.operand(), true), translate(isNull.operand(), false)));
        return wanted ? known.complement() : known;
      }
    }
    if (condition instanceof InList in && in.candidates().isEmpty()) {
      return wanted ? GradedQuery.NONE : GradedQuery.ALL;
    }
    ValueTest test = ValueTest.of(condition);
    GradedQuery area = GeoQueries.translate(test, wanted, scope, limits);
    if (area != null) {
      return area;
    }
    MappedField field = test == null ? null : scope.field(test.operand());
    if (test == null || field == null) {
      return GradedQuery.notPushed(Operands.obstacle(test == null ? condition : test.operand()));
    }
    if (test.operand().type() instanceof ListType) {
      return GradedQuery.notPushed("the cluster cannot compare whole lists");
    }
    return wanted ? cells(field).passing(test) : cells(field).failing(test);
  }

  private GradedQuery passing(ValueTest test) {
    MappedField field = scope.field(test.operand());
    return field == null
        ? GradedQuery.notPushed(Operands.obstacle(test.operand()))
        : cells(field).passing(test);
  }

  private GradedQuery keys(KeyFilter filter) {
    Expr key = filter.key();
    if (key instanceof ListLambda each
        && each.kind() == ListLambda.Kind.TRANSFORM
        && each.parameters().size() == 1
        && each.captured().isEmpty()) {
      Expr test = new KeyFilter(each.body(), filter.keys());
      return anyElement(
          new AnyElement(each.operands().get(0), each.parameters().get(0), test), true);
    }
    Symbol column = Operands.column(key);
    Literal constant = column == null ? null : scope.constants().get(column);
    if (constant != null && constant.isNull()) {
      return GradedQuery.NONE;
    }
    KeySet keys = filter.keys();
    return passing(
        keys.isPlaceholder()
            ? new ValueTest.UnknownKeys(key, keys.origin())
            : new ValueTest.OneOf(key, keys.values()).ofWholeText());
  }

  /** Decides a condition here, for each index: {@code _index} in a query would expand aliases. */
  private GradedQuery evaluate(Expr condition, Set<Symbol> indexNames, boolean wanted) {
    Map<Symbol, Literal> values = new HashMap<>(scope.constants());
    List<String> candidates = indexNames.isEmpty() ? group.names().subList(0, 1) : group.names();
    List<String> passing = new ArrayList<>();
    for (String name : candidates) {
      indexNames.forEach(symbol -> values.put(symbol, Literal.of(name)));
      try {
        Literal result = Evaluator.evaluateConstant(Exprs.replace(condition, values));
        if (Objects.equals(result.value(), wanted)) {
          passing.add(name);
        }
      } catch (QueryException e) {
        return GradedQuery.notPushed("it fails for some rows");
      }
    }
    return passing.size() == candidates.size()
        ? GradedQuery.ALL
        : GradedQuery.exact(Dsl.inIndices(passing, limits.maxTerms()));
  }

  private GradedQuery anyElement(AnyElement any, boolean wanted) {
    Expr list = Operands.withoutWidening(any.list());
    MappedField field = list instanceof Symbol ? scope.field(list) : null;
    if (field == null) {
      return GradedQuery.notPushed(Operands.obstacle(list));
    }
    if (field.type() == FieldType.OBJECT && wanted) {
      return anyPlainObject(field, any);
    }
    if (any.element().type() instanceof StructType) {
      return wanted
              && field.type() == FieldType.NESTED
              && field.isIndexed()
              && limits.allows(Capability.EXPENSIVE_QUERIES)
          ? anyObject(field, any)
          : GradedQuery.notPushed("the cluster is not asked about every nested object");
    }
    CellQueries cells = cells(field);
    if (wanted && any.test().equals(Literal.TRUE)) {
      return cells.isNull(false);
    }
    if (wanted) {
      return someElement(cells, any.element(), any.test());
    }
    ValueTest test = elementTest(any.element(), Conditions.restate(any.test()));
    return test == null
        ? GradedQuery.notPushed(Operands.obstacle(any.test()))
        : cells.failing(test);
  }

  private static GradedQuery someElement(CellQueries cells, Symbol element, Expr original) {
    Expr condition = Conditions.restate(original);
    ValueTest test = elementTest(element, condition);
    if (test != null) {
      return cells.passing(test);
    }
    if (!(condition instanceof And || condition instanceof Or)) {
      return GradedQuery.notPushed(Operands.obstacle(original));
    }
    List<GradedQuery> parts =
        Items.map(condition.children(), term -> someElement(cells, element, term));
    return condition instanceof Or
        ? GradedQuery.or(parts)
        : GradedQuery.superset(
            GradedQuery.and(parts).query(), "different elements may pass its parts");
  }

  private static @Nullable ValueTest elementTest(Symbol element, Expr condition) {
    ValueTest test = ValueTest.of(condition);
    return test != null && element.equals(Operands.column(test.operand())) ? test : null;
  }

  private GradedQuery anyObject(MappedField nested, AnyElement any) {
    FieldScope members = FieldScope.empty();
    Expr test = withMemberSymbols(any.test(), any.element(), nested, members);
    ConditionTranslator inner = new ConditionTranslator(group, members, limits.insideObjects());
    GradedQuery found = inner.translate(test, true);
    if (!found.isPushed()) {
      return found;
    }
    ignored.addAll(inner.ignored);
    JsonNode query = Dsl.or(Dsl.nested(nested.name(), found.query()), Dsl.or(inner.ignored));
    return found.isExact() && !found.isGuarded() && Dsl.or(inner.ignored).equals(Dsl.NONE)
        ? GradedQuery.exact(query)
        : GradedQuery.superset(query, "the index may misrepresent a nested object");
  }

  /**
   * The index does not keep plain objects apart, so it can only say that some object of a document
   * passes each test of a member. It cannot say that one fails a test, or lacks a member.
   */
  private GradedQuery anyPlainObject(MappedField object, AnyElement any) {
    FieldScope members = FieldScope.empty();
    Expr test = withMemberSymbols(any.test(), any.element(), object, members);
    GradedQuery found =
        new ConditionTranslator(group, members, limits.insideObjects()).someObject(test);
    JsonNode late = Dsl.or(Items.map(members.fields().values(), IndexedField::lateIn));
    return found.isPushed()
        ? GradedQuery.superset(
            Dsl.or(found.query(), late), "the index does not keep plain objects apart")
        : found;
  }

  private GradedQuery someObject(Expr original) {
    Expr condition = Conditions.restate(original);
    if (condition instanceof And || condition instanceof Or) {
      List<GradedQuery> parts = Items.map(condition.children(), this::someObject);
      return condition instanceof And ? GradedQuery.and(parts) : GradedQuery.or(parts);
    }
    if (condition instanceof Not not && not.operand() instanceof IsNull isNull) {
      return translate(isNull, false);
    }
    return condition instanceof AnyElement
            || condition instanceof KeyFilter
            || ValueTest.of(condition) != null
        ? translate(condition, true)
        : GradedQuery.notPushed("the index does not keep plain objects apart");
  }

  /** Replaces each member of the element by a symbol, which it adds to the scope. */
  private static Expr withMemberSymbols(
      Expr expr, Symbol element, MappedField object, FieldScope scope) {
    StructMembers members = new StructMembers(element, object.name());
    Expr replaced = members.replaceIn(expr);
    members.symbols().forEach((path, symbol) -> scope.add(symbol, object.member(path)));
    return replaced;
  }

  private CellQueries cells(MappedField field) {
    CellQueries cells = new CellQueries(field, limits);
    ignored.add(cells.ignored());
    return cells;
  }
}
