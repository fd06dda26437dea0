package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.source.Work;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Translates the keys of an aggregate to dimensions, and to expressions of the buckets' keys. The
 * buckets may be finer than the groups: the engine's evaluator computes each key from them.
 */
final class GroupKeys {
  /** Each branch is a query that repeats those before it. */
  private static final int MOST_BRANCHES = 24;

  private static final int MOST_FILTER_BUCKETS = 256;

  private final GroupScan scan;
  private final Guards guards;
  private final Measures measures;
  private final RequestFallbacks precautions;
  private final List<Dimension.OfField> fields = new ArrayList<>();
  private final List<Dimension.Filters> filters = new ArrayList<>();
  private final List<Expr> proofs = new ArrayList<>();

  /** The columns and parts of keys that are known in every bucket. */
  private final Map<Expr, Expr> known = new HashMap<>();

  /** For each CASE that the cluster decides, the position of the branch taken. */
  private final Map<Expr, Symbol> branches = new HashMap<>();

  /** The parts of keys that a date histogram decides, by their column. */
  private final Map<Symbol, Map<Expr, TimeSteps>> times = new LinkedHashMap<>();

  GroupKeys(GroupScan scan, Guards guards, Measures measures, RequestFallbacks precautions) {
    this.scan = scan;
    this.guards = guards;
    this.measures = measures;
    this.precautions = precautions;
  }

  List<Dimension.OfField> fields() {
    return fields;
  }

  List<Dimension.Filters> filters() {
    return filters;
  }

  /** Conditions that each bucket must meet, to show that all its documents have the same keys. */
  List<Expr> proofs() {
    return proofs;
  }

  /** Finds the dimensions, and returns a key for which there are none. */
  Optional<Expr> add(Collection<Expr> keys) {
    Exprs.symbols(keys).stream()
        .filter(column -> !known.containsKey(column))
        .forEach(this::addIfConstant);
    for (Expr key : keys) {
      if (key instanceof Symbol column && !known.containsKey(column)) {
        addTerms(column);
      }
    }
    for (Expr key : keys) {
      if (Exprs.isVolatile(key) || !resolve(key)) {
        return Optional.of(key);
      }
    }
    times.forEach(this::addDateHistogram);
    return Optional.empty();
  }

  /** Groups by each element of a list, and returns the field of the elements if it can. */
  Optional<MappedField> addElements(Work.Elements elements, boolean readsSource) {
    Optional<IndexedField> values =
        scan.aggregatableElements(elements.list())
            .filter(found -> hasExactKeys(found.field()))
            .filter(found -> found.field().type().sqlType().equals(elements.element().type()));
    if (values.isEmpty()) {
      return Optional.empty();
    }
    MappedField field = values.get().field();
    if (readsSource) {
      String written = Objects.requireNonNull(scan.field(elements.list())).name();
      field = MappedField.metadata(written, field.type());
    }
    guards.doubt(values.get().guard());
    fields.add(new Dimension.Terms(elements.element(), field));
    known.put(elements.element(), elements.element());
    return Optional.of(field);
  }

  /** A key in terms of the dimensions and statistics. */
  Expr valueOf(Expr key) {
    Symbol branch = branches.get(key);
    if (branch == null || !(key instanceof Case choice)) {
      Expr value = known.get(key);
      return value != null ? value : key.mapChildren(this::valueOf);
    }
    List<Case.When> results = new ArrayList<>();
    for (Case.When when : choice.branches()) {
      results.add(new Case.When(isBranch(branch, results.size()), valueOf(when.result())));
    }
    return new Case(results, valueOf(choice.otherwise()));
  }

  /** Divides the buckets further by sequence number. */
  void limitWritesPerBucket(long writes) {
    Symbol key = new Symbol("writes", ScalarType.BIGINT);
    MappedField numbers = MappedField.metadata(Dsl.SEQUENCE_NUMBER, FieldType.LONG);
    fields.add(new Dimension.Histogram(key, numbers, Dsl.object().put("interval", writes)));
  }

  private void addIfConstant(Symbol column) {
    MappedField field = scan.field(column);
    if (scan.lacks(column)) {
      known.put(column, Literal.nullOf(column.type()));
    } else if (field != null
        && field.type() == FieldType.CONSTANT_KEYWORD
        && column.type() == ScalarType.VARCHAR) {
      known.put(column, new Literal(field.constantValue(), ScalarType.VARCHAR));
    }
  }

  private boolean resolve(Expr part) {
    if (known.containsKey(part) || known.keySet().containsAll(Exprs.symbols(part))) {
      return true;
    }
    if (part instanceof Case choice && (branches.containsKey(part) || addBranches(choice))) {
      return choice.branches().stream().allMatch(when -> resolve(when.result()))
          && resolve(choice.otherwise());
    }
    return addTimeSteps(part)
        || addNumberSteps(part)
        || addPowers(part)
        || addCondition(part)
        || (!(part instanceof Symbol || part instanceof AnyElement)
            && part.children().stream().allMatch(this::resolve));
  }

  private boolean addTerms(Symbol column) {
    MappedField field = guards.values(column).filter(GroupKeys::hasExactKeys).orElse(null);
    if (field == null) {
      return false;
    }
    guards.use(column);
    Symbol key = new Symbol(column.name(), field.type().sqlType());
    fields.add(new Dimension.Terms(key, field));
    known.put(column, Measures.cast(key, column.type()));
    return true;
  }

  private static boolean hasExactKeys(MappedField field) {
    SqlType type = field.type().sqlType();
    return !field.isCounter()
        && (Measures.NUMBERS.contains(field.type())
            || type == ScalarType.VARCHAR
            || type == ScalarType.IP);
  }

  private boolean addTimeSteps(Expr part) {
    TimeSteps steps = TimeSteps.of(part).orElse(null);
    if (steps == null
        || guards.values(steps.column()).filter(field -> field.type().isDate()).isEmpty()) {
      return false;
    }
    if (steps.needsProof() && precautions.groupsByValue()) {
      return addTerms(steps.column());
    }
    times.computeIfAbsent(steps.column(), column -> new LinkedHashMap<>()).put(part, steps);
    return true;
  }

  private void addDateHistogram(Symbol column, Map<Expr, TimeSteps> parts) {
    MappedField field = guards.values(column).orElseThrow();
    TimeSteps common = parts.values().stream().reduce(TimeSteps::meet).orElseThrow();
    Symbol start = new Symbol(column.name(), ScalarType.TIMESTAMP);
    fields.add(new Dimension.Histogram(start, field, common.interval()));
    guards.use(column);
    for (Expr part : parts.keySet()) {
      known.put(part, common.needsProof() ? proven(part, column, field) : at(part, column, start));
    }
    if (!common.needsProof()) {
      // Two values of a document in one bucket count as one, so only their number reveals them.
      guards.requireScalar(field);
    }
  }

  private boolean addNumberSteps(Expr part) {
    HistogramSteps steps = HistogramSteps.of(part).orElse(null);
    if (steps == null || !(steps.operand() instanceof Symbol column)) {
      return false;
    }
    MappedField field = guards.values(column).filter(GroupKeys::hasExactKeys).orElse(null);
    if (field == null) {
      return false;
    }
    boolean isOfIntegers = field.type().sqlType().isInteger();
    if (precautions.groupsByValue() || (isOfIntegers && steps.width() <= 1)) {
      return addTerms(column);
    }
    guards.use(column);
    Symbol start = new Symbol(column.name(), ScalarType.DOUBLE);
    fields.add(new Dimension.Histogram(start, field, steps.interval(isOfIntegers)));
    known.put(part, proven(part, column, field));
    return true;
  }

  /** Makes a bucket from each power to the next, for the whole part of a logarithm. */
  private boolean addPowers(Expr part) {
    PowerSteps steps = PowerSteps.of(part).orElse(null);
    MappedField field =
        steps == null
            ? null
            : guards.values(steps.column()).filter(GroupKeys::hasExactKeys).orElse(null);
    if (steps == null || field == null || field.type() == FieldType.HALF_FLOAT) {
      return false;
    }
    List<JsonNode> ranges = steps.ranges(field);
    if (precautions.groupsByValue() || !hasRoomFor(ranges.size())) {
      return addTerms(steps.column());
    }
    guards.use(steps.column());
    filters.add(new Dimension.Filters(new Symbol("power", ScalarType.BIGINT), ranges));
    known.put(part, proven(part, steps.column(), field));
    return true;
  }

  /** The step at a bucket's least value. It must be the same at the greatest. */
  private Expr proven(Expr step, Symbol column, MappedField field) {
    Expr first = at(step, column, measures.bound(field, Metric.Part.MIN));
    proofs.add(
        Comparison.notDistinct(first, at(step, column, measures.bound(field, Metric.Part.MAX))));
    return first;
  }

  private static Expr at(Expr step, Symbol column, Symbol value) {
    return Exprs.replace(step, Map.of(column, Measures.cast(value, column.type())));
  }

  private boolean addCondition(Expr part) {
    if (part.type() != ScalarType.BOOLEAN) {
      return false;
    }
    Symbol branch = addFilters(List.of(part, new Not(part)));
    if (branch != null) {
      Expr otherwise = Literal.nullOf(ScalarType.BOOLEAN);
      List<Case.When> values =
          List.of(
              new Case.When(isBranch(branch, 0), Literal.TRUE),
              new Case.When(isBranch(branch, 1), Literal.FALSE));
      known.put(part, new Case(values, otherwise));
    }
    return branch != null;
  }

  private boolean addBranches(Case choice) {
    List<Expr> conditions = Items.map(choice.branches(), Case.When::condition);
    if (known.keySet().containsAll(Exprs.symbols(conditions))) {
      return false;
    }
    Symbol branch = addFilters(conditions);
    if (branch != null) {
      branches.put(choice, branch);
    }
    return branch != null;
  }

  private @Nullable Symbol addFilters(List<Expr> conditions) {
    if (conditions.size() > MOST_BRANCHES
        || !hasRoomFor(conditions.size() + 1)
        || !conditions.stream().allMatch(guards::isExact)) {
      return null;
    }
    Dimension.Filters dimension =
        Dimension.Filters.ofFirstMatch(
            Items.map(conditions, (Expr condition) -> guards.query(condition).orElseThrow()));
    filters.add(dimension);
    return dimension.key();
  }

  private boolean hasRoomFor(int branches) {
    int buckets = branches;
    for (Dimension.Filters other : filters) {
      buckets *= other.queries().size();
    }
    return buckets <= MOST_FILTER_BUCKETS;
  }

  private static Expr isBranch(Symbol branch, int position) {
    return Comparison.equal(branch, Literal.of(position));
  }
}
