package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.source.ScanRequest;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions of a scan, graded for one group of indices. */
final class GroupTranslation {
  private static final int MOST_ROUTINGS = 16;
  private static final Pattern PLAIN_ROUTING = Pattern.compile("[\\w.:@#/-]{1,64}");

  private final IndexGroup group;
  private final ScanRequest request;
  private final FieldScope scope;
  private final IndexLimits limits;
  private final JsonNode restriction;
  private final @Nullable Symbol knn;

  /** In the order of the request's conditions. */
  private final List<GradedQuery> grades = new ArrayList<>();

  GroupTranslation(
      IndexGroup group,
      List<ConcreteIndex> table,
      ScanRequest request,
      Set<Capability> capabilities) {
    this.group = group;
    this.request = request;
    this.scope = FieldScope.of(group, request.columns());
    this.limits = IndexLimits.of(group, capabilities);
    boolean isWholeTable = group.indices().size() == table.size();
    this.restriction = isWholeTable ? Dsl.ALL : Dsl.inIndices(group.names(), limits.maxTerms());
    ConditionTranslator translator = new ConditionTranslator(group, scope, limits);
    ForeignDates foreignDates = new ForeignDates(group, table);
    this.knn = KnnHandle.condition(request).orElse(null);
    int clausesLeft = IndexLimits.MOST_CLAUSES;
    for (Expr condition : request.conditions()) {
      if (knn != null && (condition.equals(knn) || condition instanceof KeyFilter)) {
        grades.add(
            condition.equals(knn)
                ? GradedQuery.ALL
                : GradedQuery.notPushed("joins come after knn"));
        continue;
      }
      GradedQuery graded =
          limits.allows(Capability.FILTERS)
              ? translator.translate(condition, true).doubting(lateIn(condition))
              : GradedQuery.notPushed("pushdown is off");
      int clauses = IndexLimits.clauses(graded.query());
      if (clauses > clausesLeft || IndexLimits.depth(graded.query()) > IndexLimits.MOST_DEPTH) {
        graded = GradedQuery.notPushed("the query would be too large for the cluster");
      } else if (Exprs.symbols(condition).stream()
          .anyMatch(symbol -> UnmappedFields.areRefused(scope.fields().get(symbol), table))) {
        graded =
            GradedQuery.notPushed("another index refuses queries on fields that it does not map");
      } else if (foreignDates.refuse(graded.query())) {
        graded =
            GradedQuery.notPushed(
                "another index maps the field as a date that cannot take the bound");
      } else {
        clausesLeft -= clauses;
      }
      grades.add(graded);
    }
  }

  GradedQuery grade(int condition) {
    return grades.get(condition);
  }

  boolean canMatch() {
    return grades.stream().noneMatch(graded -> graded.query().equals(Dsl.NONE));
  }

  /** The queries of the conditions that read only dates; {@link Dsl#ALL} if there are none. */
  JsonNode timeFilter() {
    List<JsonNode> queries = new ArrayList<>();
    for (int i = 0; i < grades.size(); i++) {
      Expr condition = request.conditions().get(i);
      if (!(condition instanceof KeyFilter)
          && Exprs.symbols(condition).stream().allMatch(this::isDate)) {
        queries.add(grades.get(i).query());
      }
    }
    JsonNode times = Dsl.and(queries);
    return times.equals(Dsl.ALL) ? times : Dsl.and(restriction, times);
  }

  /** The few values that a condition allows {@code _routing}, if a URL's list can hold them. */
  List<String> routing() {
    for (Expr condition : request.conditions()) {
      if (limits.allows(Capability.FILTERS)
          && Exprs.symbols(condition).stream()
              .allMatch(symbol -> scope.has(symbol, FieldType.ROUTING))
          && ValueTest.of(condition) instanceof ValueTest.OneOf oneOf
          && oneOf.operand() instanceof Symbol
          && oneOf.values().size() <= MOST_ROUTINGS
          && oneOf.values().stream()
              .allMatch(value -> PLAIN_ROUTING.matcher((String) value).matches())) {
        return Items.map(oneOf.values(), String.class::cast);
      }
    }
    return List.of();
  }

  GroupQuery query() {
    boolean scores =
        knn == null
            && request.columns().keySet().stream()
                .anyMatch(symbol -> scope.has(symbol, FieldType.SCORE));
    List<JsonNode> filters = new ArrayList<>(List.of(restriction));
    List<JsonNode> guards = new ArrayList<>();
    List<Expr> rechecks = new ArrayList<>();
    List<Expr> guardedRechecks = new ArrayList<>();
    Set<Expr> required = new HashSet<>();
    for (int i = 0; i < grades.size(); i++) {
      Expr condition = request.conditions().get(i);
      GradedQuery graded = grades.get(i);
      if (scores && graded.isExact() && scope.predicates().containsKey(condition)) {
        required.add(condition);
        continue;
      }
      filters.add(graded.query());
      if (condition instanceof KeyFilter) {
        continue;
      }
      if (!graded.isExact()) {
        rechecks.add(condition);
      } else if (graded.isGuarded()) {
        guardedRechecks.add(condition);
        guards.add(graded.guard());
      }
    }
    Set<Symbol> read = new HashSet<>(request.outputs());
    read.addAll(Exprs.symbols(rechecks));
    read.addAll(Exprs.symbols(guardedRechecks));
    JsonNode query =
        knn == null
            ? withPredicates(Dsl.and(filters), symbol -> scores || read.contains(symbol), required)
            : nearest(knn, Dsl.and(filters), read);
    JsonNode guard = guards.isEmpty() ? null : Dsl.or(guards);
    return new GroupQuery(group, query, rechecks, guardedRechecks, guard, watched());
  }

  /** The nearest documents that match the filter. Only their nearness scores. */
  private JsonNode nearest(Symbol condition, JsonNode filter, Set<Symbol> read) {

    for (int i = 0; i < grades.size(); i++) {
      String flaw = grades.get(i).flaw();
      if (flaw != null && !(request.conditions().get(i) instanceof KeyFilter)) {
        throw KnnHandle.refusal(request.conditions().get(i), flaw);
      }
    }
    KnnHandle neighbours =
        (KnnHandle) Objects.requireNonNull(request.columns().get(condition)).handle();
    ObjectNode bool = Dsl.object("must", neighbours.among(filter));
    scope
        .predicates()
        .forEach(
            (symbol, predicate) -> {
              if (read.contains(symbol)) {
                bool.withArrayProperty("should")
                    .add(Dsl.named(predicate.name(), predicate.query()));
              }
            });
    return bool.has("should") ? Dsl.object("bool", bool) : bool.get("must");
  }

  /** Adds the predicates that score or are read. Only the required ones narrow the search. */
  private JsonNode withPredicates(JsonNode filter, Predicate<Symbol> isNeeded, Set<Expr> required) {
    ObjectNode bool = Dsl.object();
    scope
        .predicates()
        .forEach(
            (symbol, predicate) -> {
              if (isNeeded.test(symbol)) {
                ObjectNode named = Dsl.object("must", predicate.query());
                bool.withArrayProperty(required.contains(symbol) ? "must" : "should")
                    .add(Dsl.object("bool", named.put("_name", predicate.name())));
              }
            });
    if (bool.isEmpty()) {
      return filter;
    }
    bool.withArrayProperty("filter").add(filter);
    return Dsl.object("bool", bool.put("minimum_should_match", 0));
  }

  /**
   * The scalar columns with both ends of a range. As a list such a column would need one element
   * between them if they came from BETWEEN, whereas the query lets an element meet each.
   */
  private Set<Symbol> watched() {
    Set<Symbol> bounded = new HashSet<>();
    Set<Symbol> watched = new LinkedHashSet<>();
    request.conditions().forEach(condition -> findRanges(condition, bounded, watched));
    return watched;
  }

  private void findRanges(Expr condition, Set<Symbol> bounded, Set<Symbol> watched) {
    if (condition instanceof And || condition instanceof Or || condition instanceof Not) {
      condition.children().forEach(term -> findRanges(term, bounded, watched));
    } else if (ValueTest.of(condition) instanceof ValueTest.Between between) {
      Symbol column = Operands.column(between.operand());
      MappedField field = scope.field(between.operand());
      if (column != null && field != null && group.canHoldArray(field) && !bounded.add(column)) {
        watched.add(column);
      }
    }
  }

  /** Matches the documents that may be older than the mapping of a field of the condition. */
  private JsonNode lateIn(Expr condition) {
    return Dsl.or(
        Exprs.symbols(condition).stream()
            .flatMap(symbol -> Stream.ofNullable(scope.fields().get(symbol)))
            .map(IndexedField::lateIn)
            .toList());
  }

  private boolean isDate(Symbol symbol) {
    MappedField field = scope.fields().get(symbol);
    return field != null && field.type().isDate();
  }
}
