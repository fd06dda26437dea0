package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.expression.Selection;
import io.flatql.engine.source.GroupDemand;
import io.flatql.engine.source.Work;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregate as dimensions and metrics, and the way from their buckets back to its rows. */
public final class BucketPlan {
  private final GroupScan scan;
  private final Work.Groups work;
  private final RequestFallbacks precautions;
  private final boolean readsSource;
  private final Guards guards;
  private final Measures measures;
  private final GroupKeys keys;
  private final Map<Symbol, Expr> results = new LinkedHashMap<>();
  private final Optional<String> obstacle;
  private Optional<MappedField> elements = Optional.empty();
  private Optional<BucketOrder> ranking = Optional.empty();

  private BucketPlan(
      GroupScan scan, Work.Groups work, RequestFallbacks precautions, boolean readsSource) {
    this.readsSource = readsSource;
    this.scan = scan;
    this.work = work;
    this.precautions = precautions;
    this.guards = new Guards(scan);
    this.measures = new Measures(scan, guards, precautions, work);
    this.keys = new GroupKeys(scan, guards, measures, precautions);
    this.obstacle = translate();
  }

  /** The plan, unless the cluster cannot do the work exactly. It then tells the reason. */
  public static Optional<BucketPlan> of(
      GroupScan scan, Work.Groups work, Consumer<String> refusal) {
    BucketPlan plan = new BucketPlan(scan, work, RequestFallbacks.NONE, false);
    plan.obstacle.ifPresent(refusal);
    return Optional.of(plan).filter(BucketPlan::isPossible);
  }

  /** The plan with more precautions, if they are new and it can take them. */
  Optional<BucketPlan> with(RequestFallbacks more) {
    RequestFallbacks all = precautions.and(more);
    return all.equals(precautions)
        ? Optional.empty()
        : Optional.of(new BucketPlan(scan, work, all, readsSource)).filter(BucketPlan::isPossible);
  }

  /** The same plan, with the elements of its list read from {@code _source}. */
  BucketPlan readingSource() {
    return new BucketPlan(scan, work, precautions, true);
  }

  boolean readsSource() {
    return readsSource;
  }

  GroupScan scan() {
    return scan;
  }

  Work.Groups work() {
    return work;
  }

  RequestFallbacks precautions() {
    return precautions;
  }

  /** The order of buckets by the measure of the work's demand, if the cluster can rank by it. */
  Optional<BucketOrder> ranking() {
    return ranking;
  }

  /** The field by whose elements the work groups, if it does. */
  Optional<MappedField> elements() {
    return elements;
  }

  /** Whether it matters that doc values keep a string only once, however often a list has it. */
  boolean hidesRepeats() {
    return elements.filter(field -> field.type().sqlType().isTextual()).isPresent()
        && !work.elements().orElseThrow().isSet()
        && work.calls().values().stream()
            .anyMatch(call -> call.is(BuiltIn.COUNT) || call.is(BuiltIn.SUM));
  }

  Guards guards() {
    return guards;
  }

  List<Symbol> layout() {
    return List.copyOf(results.keySet());
  }

  List<Dimension.OfField> fields() {
    return keys.fields();
  }

  /** The dimensions of fields, and then those of filters. */
  List<Dimension> dimensions() {
    return Items.concat(keys.fields(), keys.filters());
  }

  Map<Metric.Statistic, Symbol> statistics() {
    return measures.statistics();
  }

  /** Each metric once, with one that counts the documents of each filter. */
  List<Metric> metrics() {
    return statistics().keySet().stream()
        .map(Metric.Statistic::metric)
        .flatMap(metric -> Stream.of(Metric.documents(metric.filter()), metric))
        .distinct()
        .toList();
  }

  /** The conditions that {@link #hasOneGroupInEach} checks. */
  List<Expr> proofs() {
    return keys.proofs();
  }

  /** How many buckets each combination of the fields' keys has. */
  int filterBuckets() {
    return keys.filters().stream()
        .mapToInt(filters -> filters.queries().size())
        .reduce(1, Math::multiplyExact);
  }

  /** Matches the documents that have one of the values in a key, or no value, if that is exact. */
  Optional<JsonNode> oneOf(Expr key, Stream<@Nullable Object> values) {
    List<Expr> literals =
        values
            .filter(Objects::nonNull)
            .distinct()
            .<Expr>map(value -> new Literal(value, key.type()))
            .toList();
    JsonNode isNull = Dsl.not(Dsl.exists(guards.values((Symbol) key).orElseThrow().name()));
    if (literals.isEmpty()) {
      return Optional.of(isNull);
    }
    GroupQuery listed = scan.translate(new InList(key, literals));
    return Optional.of(Dsl.or(listed.query(), isNull)).filter(any -> listed.rechecks().isEmpty());
  }

  /** The keys and calls of decoded buckets. */
  Batch results(Batch buckets) {
    return Projection.compile(List.copyOf(results.values()), bucketLayout()).evaluate(buckets);
  }

  /** Whether all the documents of each decoded bucket have the same keys. */
  boolean hasOneGroupInEach(Batch buckets) {
    try {
      return keys.proofs().isEmpty()
          || Selection.compile(Exprs.and(keys.proofs()), bucketLayout()).filter(buckets).rowCount()
              == buckets.rowCount();
    } catch (QueryException e) {
      // A CASE may keep the failing value from its step.
      return false;
    }
  }

  private List<Symbol> bucketLayout() {
    return Items.concat(Items.map(dimensions(), Dimension::key), statistics().values());
  }

  private boolean canCountWritten(Symbol list) {
    MappedField field = scan.field(list);
    return field != null
        && field.origin().isInSource()
        && scan.searches().can(Capability.RUNTIME_FIELDS);
  }

  private boolean isPossible() {
    return obstacle.isEmpty();
  }

  private Optional<String> translate() {
    if (!scan.searches().can(Capability.AGGREGATIONS)) {
      return Optional.of("the cluster is given no aggregations");
    }
    List<Expr> rechecks = scan.query().rechecks();
    if (!rechecks.stream().allMatch(guards::recheck)) {
      return Optional.of("the engine must first check " + Items.join(rechecks, " and "));
    }
    if (work.elements().isPresent()) {
      Symbol list = work.elements().get().list();
      elements = keys.addElements(work.elements().get(), readsSource);
      if (elements.isEmpty() || (hidesRepeats() && !canCountWritten(list))) {
        return Optional.of("the cluster cannot count the elements of " + list + " exactly");
      }
    }
    Optional<Expr> refusedKey = keys.add(work.keys().values());
    if (refusedKey.isPresent()) {
      return Optional.of("the cluster cannot group by " + refusedKey.get() + " exactly");
    }
    if (precautions.writesPerBucket() > 0) {
      keys.limitWritesPerBucket(precautions.writesPerBucket());
    }
    work.keys().forEach((result, key) -> results.put(result, keys.valueOf(key)));
    for (Map.Entry<Symbol, AggregateCall> call : work.calls().entrySet()) {
      Optional<Expr> value = measures.translate(call.getValue());
      if (value.isEmpty()) {
        return Optional.of("the cluster cannot compute " + call.getValue() + " exactly");
      }
      results.put(call.getKey(), value.get());
    }
    if (work.demand().orElse(null) instanceof GroupDemand.ByMeasure demand) {
      ranking = measures.ranking(demand.measure(), demand.descending());
    }
    Set<Symbol> watched = scan.query().watched();
    if (!guards.watch(watched)) {
      return Optional.of(
          "the cluster cannot tell whether " + Items.join(watched, " or ") + " holds arrays");
    }
    return guards.fitsInOneRequest()
        ? Optional.empty()
        : Optional.of("the conditions would be too many for the cluster");
  }
}
