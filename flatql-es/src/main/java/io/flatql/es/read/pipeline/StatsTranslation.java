package io.flatql.es.read.pipeline;

import static io.flatql.planner.esql.EsqlExpr.constant;

import io.flatql.engine.expression.esql.EsqlTranslator;
import io.flatql.engine.expression.esql.EsqlValues;
import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.es.esql.EsqlCommand;
import io.flatql.es.esql.EsqlCommand.Measure;
import io.flatql.planner.collect.Items;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * An aggregate as commands of ES|QL. ES|QL only estimates distinct counts, so a DISTINCT argument
 * is a key of a first STATS, and a second one counts its groups and merges the other measures.
 *
 * <pre>
 * count(DISTINCT x), sum(y) BY k   is   STATS s = SUM(y) BY k, x | STATS COUNT(x), SUM(s) BY k
 * </pre>
 */
final class StatsTranslation {
  private static final String LEAST_ADDRESS = "::";
  private static final String GREATEST_ADDRESS = "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff";

  private final EsqlTranslator translator;
  private final Supplier<String> names;
  private final Map<String, EsqlExpr> keys = new LinkedHashMap<>();
  private final Map<String, Measure> measures = new LinkedHashMap<>();
  private final Map<String, EsqlExpr> distinctValues = new LinkedHashMap<>();
  private final Map<String, Measure> distinctMeasures = new LinkedHashMap<>();

  /** The column of each key, measure and distinct value, by its meaning in SQL. */
  private final Map<Object, String> columns = new HashMap<>();

  private final Map<Symbol, EsqlExpr> results = new HashMap<>();
  private final List<EsqlExpr> faults = new ArrayList<>();

  /**
   * Translates the keys and the calls.
   *
   * @param names gives a new column name each time
   */
  StatsTranslation(
      Map<Symbol, Expr> groupKeys,
      Map<Symbol, AggregateCall> calls,
      EsqlTranslator translator,
      Supplier<String> names) {
    this.translator = translator;
    this.names = names;
    groupKeys.forEach((symbol, key) -> results.put(symbol, key(key)));
    calls.forEach((symbol, call) -> results.put(symbol, result(call)));
    if (keys.isEmpty() && !groupKeys.isEmpty()) {
      throw new UntranslatableException("every key is constant");
    }
    if (!distinctValues.isEmpty() && !faults.isEmpty()) {
      throw new UntranslatableException("ES|QL cannot merge variances beside a DISTINCT");
    }
  }

  /** What the first command computes of each row. */
  List<EsqlExpr> inputs() {
    List<EsqlExpr> inputs = new ArrayList<>(Items.concat(keys.values(), distinctValues.values()));
    for (Measure measure : measures.values()) {
      inputs.add(measure.argument());
      measure.condition().ifPresent(inputs::add);
    }
    return inputs;
  }

  /** Adds a count, a sum or an extreme, and gives its column. */
  EsqlExpr add(Measure measure) {
    String name = names.get();
    measures.put(name, measure);
    return new EsqlExpr.Name(name);
  }

  /** The aggregate's outputs, over the columns of the last command. */
  Map<Symbol, EsqlExpr> results() {
    return results;
  }

  /** Tests that hold for a group whose result ES|QL has lost without a warning. */
  List<EsqlExpr> faults() {
    return faults;
  }

  List<EsqlCommand> commands() {
    if (measures.isEmpty() && keys.isEmpty() && distinctValues.isEmpty()) {
      add(Measure.countOfRows());
    }
    List<EsqlCommand> commands = new ArrayList<>();
    commands.add(new EsqlCommand.Stats(measures, both(keys, distinctValues)));
    if (distinctValues.size() > 1) {
      commands.addAll(separateDistinctValues());
    }
    if (!distinctValues.isEmpty()) {
      commands.add(
          new EsqlCommand.Stats(
              both(merged(UnaryOperator.identity()), distinctMeasures), sameKeys()));
    }
    return commands;
  }

  /** Copies each group once for each distinct value, and groups a copy by that value alone. */
  private List<EsqlCommand> separateDistinctValues() {
    String copy = names.get();
    List<String> values = List.copyOf(distinctValues.keySet());
    Map<String, EsqlExpr> separate = sameKeys();
    for (int i = 0; i < values.size(); i++) {
      EsqlExpr isItsCopy = new EsqlExpr.Name(copy).infix("==", constant(i));
      separate.put(values.get(i), new EsqlExpr.Name(values.get(i)).onlyIf(isItsCopy));
    }
    EsqlExpr isFirstCopy = new EsqlExpr.Name(copy).infix("==", constant(0));
    String numbers = IntStream.range(0, values.size()).boxed().toList().toString();
    return List.of(
        new EsqlCommand.Eval(Map.of(copy, new EsqlExpr.Token(numbers))),
        new EsqlCommand.Expand(copy),
        new EsqlCommand.Stats(merged(measure -> measure.where(isFirstCopy)), separate));
  }

  private Map<String, Measure> merged(UnaryOperator<Measure> restriction) {
    Map<String, Measure> merged = new LinkedHashMap<>(measures);
    merged.replaceAll(
        (name, part) ->
            restriction.apply(
                Measure.of(
                    part.function().equals("COUNT") ? "SUM" : part.function(),
                    new EsqlExpr.Name(name))));
    return merged;
  }

  private Map<String, EsqlExpr> sameKeys() {
    Map<String, EsqlExpr> same = new LinkedHashMap<>(keys);
    same.replaceAll((name, key) -> new EsqlExpr.Name(name));
    return same;
  }

  private EsqlExpr key(Expr key) {
    return Exprs.isConstant(key)
        ? translator.translate(key)
        : grouping(key, keys, EsqlValues.asKey(key.type(), translator.translate(key)));
  }

  private EsqlExpr result(AggregateCall call) {
    boolean countsRows =
        call.is(BuiltIn.COUNT)
            && !call.distinct()
            && call.arguments().stream()
                .allMatch(each -> each instanceof Literal one && !one.isNull());
    if (countsRows) {
      return column(
              List.of("rows", call.filter()), measures, () -> filtered(Measure.countOfRows(), call))
          .orElse(constant(0L));
    }
    // ES|QL rewrites an aggregate of a constant, and is then wrong about no rows.
    if (call.arguments().size() != 1 || Exprs.isConstant(call.arguments().get(0))) {
      throw UntranslatableException.of(call);
    }
    return switch (call.handle().builtIn()) {
      case COUNT -> count(call);
      case SUM, COUNT_IF -> sum(call, call.type().isFloating());
      case AVG -> mean(call);
      case MIN, BOOL_AND -> extreme("MIN", GREATEST_ADDRESS, call);
      case MAX, BOOL_OR -> extreme("MAX", LEAST_ADDRESS, call);
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> spread(call);
      default -> throw UntranslatableException.of(call);
    };
  }

  private EsqlExpr count(AggregateCall call) {
    return measure("COUNT", "", call).orElse(constant(0L));
  }

  /** Of addresses, ES|QL gives NULL if all equal the one that it starts its search from. */
  private EsqlExpr extreme(String function, String firstAddress, AggregateCall call) {
    EsqlExpr extreme = measure(function, "", call);
    if (call.type() != ScalarType.IP) {
      return extreme;
    }
    EsqlExpr first = EsqlValues.as(ScalarType.IP, constant(firstAddress));
    return extreme.orElse(first.onlyIf(count(call).compare(">", constant(0))));
  }

  /** A sum of longs fails if it overflows. The addition makes one of doubles warn. */
  private EsqlExpr sum(AggregateCall call, boolean inDoubles) {
    if (inDoubles) {
      return measure("SUM", "TO_DOUBLE", call).plus(constant(0.0));
    }
    return measure(
        "SUM", call.arguments().get(0).type() == ScalarType.BOOLEAN ? "TO_INTEGER" : "", call);
  }

  private EsqlExpr mean(AggregateCall call) {
    if (call.type() != ScalarType.DOUBLE) {
      throw UntranslatableException.of(call);
    }
    Expr value = call.arguments().get(0);
    boolean inDoubles = value.type() != ScalarType.INTEGER;
    EsqlExpr sum = sum(call, inDoubles).then("TO_DOUBLE");
    // ES|QL computes an argument once only if it is spelt alike.
    EsqlExpr count = measure("COUNT", inDoubles ? "TO_DOUBLE" : "", call).orElse(constant(0L));
    return sum.dividedBy(count.times(constant(Math.pow(10, Decimals.scale(value.type())))));
  }

  /** STD_DEV is that of a population, by Welford's method, and is NULL if it overflows. */
  private EsqlExpr spread(AggregateCall call) {
    EsqlExpr count = count(call);
    EsqlExpr deviation = measure("STD_DEV", "", call);
    faults.add(count.compare(">", constant(0)).infix("AND", deviation.isNull()));
    EsqlExpr variance = deviation.times(deviation);
    if (call.is(BuiltIn.VAR_SAMP) || call.is(BuiltIn.STDDEV_SAMP)) {
      EsqlExpr freedom = count.minus(constant(1));
      variance = variance.times(count).dividedBy(freedom.onlyIf(count.compare(">", constant(1))));
    }
    return call.is(BuiltIn.VAR_POP) || call.is(BuiltIn.VAR_SAMP) ? variance : variance.then("SQRT");
  }

  /** A function of ES|QL over the call's values, which are first converted unless that is empty. */
  private EsqlExpr measure(String function, String conversion, AggregateCall call) {
    Expr value = call.arguments().get(0);
    UnaryOperator<EsqlExpr> converted = each -> conversion.isEmpty() ? each : each.then(conversion);
    Object meaning = List.of(function, conversion, value, call.filter(), call.distinct());
    if (!call.distinct()) {
      return column(
          meaning,
          measures,
          () -> filtered(Measure.of(function, converted.apply(translator.translate(value))), call));
    }
    EsqlExpr distinct =
        grouping(List.of(value, call.filter()), distinctValues, distinctValue(call));
    return column(meaning, distinctMeasures, () -> Measure.of(function, converted.apply(distinct)));
  }

  private EsqlExpr distinctValue(AggregateCall call) {
    Expr value = call.arguments().get(0);
    EsqlExpr key = EsqlValues.asKey(value.type(), translator.translate(value));
    return call.filter().equals(Literal.TRUE)
        ? key
        : key.onlyIf(translator.translate(call.filter()));
  }

  private Measure filtered(Measure measure, AggregateCall call) {
    return call.filter().equals(Literal.TRUE)
        ? measure
        : measure.where(translator.translate(call.filter()));
  }

  /** A field keeps its name, since only then does ES|QL group a keyword by its ordinals. */
  private EsqlExpr grouping(Object meaning, Map<String, EsqlExpr> place, EsqlExpr value) {
    if (value instanceof EsqlExpr.Name field && !columns.containsValue(field.name())) {
      columns.putIfAbsent(meaning, field.name());
    }
    return column(meaning, place, () -> value);
  }

  /** The column with this meaning, which is defined in the given place if it is new. */
  private <T> EsqlExpr column(Object meaning, Map<String, T> place, Supplier<T> definition) {
    String name = columns.computeIfAbsent(meaning, unused -> names.get());
    place.computeIfAbsent(name, unused -> definition.get());
    return new EsqlExpr.Name(name);
  }

  private static <T> Map<String, T> both(Map<String, T> first, Map<String, T> second) {
    Map<String, T> both = new LinkedHashMap<>(first);
    both.putAll(second);
    return both;
  }
}
