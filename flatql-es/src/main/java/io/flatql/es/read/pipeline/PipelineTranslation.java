package io.flatql.es.read.pipeline;

import static io.flatql.planner.esql.EsqlExpr.constant;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.expression.esql.EsqlTranslator;
import io.flatql.engine.expression.esql.EsqlValues;
import io.flatql.engine.source.Work;
import io.flatql.es.esql.EsqlCommand;
import io.flatql.es.esql.EsqlCommand.Measure;
import io.flatql.es.esql.EsqlCommand.Order;
import io.flatql.es.esql.EsqlQuery;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.collect.Items;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Project;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Translates a pipeline to one query of ES|QL.
 *
 * <p>An array makes ES|QL warn. A document is doubtful if the index does not hold its cells. It
 * passes every filter and makes its group doubtful, and doubtful rows sort first. So the reply
 * shows any that could have changed it.
 */
final class PipelineTranslation {
  /**
   * EVAL cannot test a query, so the score marks a doubtful document. Any score but that of a sound
   * one raises doubt, in case a server should score in another way.
   */
  private static final String SCORES = QueryStrings.ALL + "^1000 OR (%s)^100000000000000000000";

  private static final String SCORE = "_score";
  private static final double LEAST_SOUND_SCORE = 1_000;
  private static final double MOST_SOUND_SCORE = 1_000_000;

  private final DocumentFields fields;
  private final List<EsqlCommand> commands = new ArrayList<>();
  private final List<String> metadata = new ArrayList<>();

  /** Tests on the rows of the last command, any of which makes a row doubtful. */
  private final List<EsqlExpr> doubts = new ArrayList<>();

  /** What projections have defined since the last STATS. A query must come before any EVAL. */
  private Map<Symbol, Expr> definitions = Map.of();

  private EsqlTranslator translator;
  private boolean hasDocuments = true;
  private int columns;

  private PipelineTranslation(List<GroupScan> groups) {
    this.fields = new DocumentFields(groups);
    this.translator = new EsqlTranslator(fields::read);
  }

  /**
   * The query, whose reply is read by the same tally.
   *
   * @throws UntranslatableException if ES|QL would not be exact
   */
  static EsqlQuery translate(List<GroupScan> groups, Work.Pipeline work, RowCountHeader tally) {
    PipelineTranslation translation = new PipelineTranslation(groups);
    translation.recheck(groups);
    work.steps().forEach(translation::step);
    translation.finish(work, tally);
    translation
        .fields
        .arrayTests()
        .forEach(test -> translation.commands.add(0, new EsqlCommand.Where(test)));
    return new EsqlQuery(
        groups.get(0).searches().table().target(),
        Items.concat(translation.fields.metadata(), translation.metadata),
        translation.commands);
  }

  /** Applies the conditions that some of the indices do not. Each holds for every wanted row. */
  private void recheck(List<GroupScan> groups) {
    Set<Expr> conditions = new LinkedHashSet<>();
    Set<Symbol> watched = new LinkedHashSet<>();
    for (GroupScan group : groups) {
      conditions.addAll(group.query().rechecks());
      watched.addAll(group.query().watched());
    }
    watch(Items.map(watched, fields::read));
    if (!conditions.isEmpty()) {
      filter(Exprs.and(conditions));
    }
  }

  private void step(PlanNode step) {
    if (step instanceof Filter filter) {
      filter(filter.condition());
    } else if (step instanceof Project project) {
      Map<Symbol, Expr> defined = new HashMap<>(project.assignments());
      defined.replaceAll((column, value) -> inlined(value));
      definitions = defined;
    } else {
      aggregate((Aggregate) step);
    }
  }

  private void filter(Expr condition) {
    EsqlExpr test = translator.translate(inlined(condition));
    watch(List.of(test));
    List<EsqlExpr> passes = new ArrayList<>(List.of(test.shielded()));
    passes.addAll(doubts);
    if (mayBeMisrepresented()) {
      passes.add(matches(QueryStrings.of(fields.doubts())));
    }
    commands.add(new EsqlCommand.Where(EsqlExpr.junction("OR", passes)));
  }

  private void aggregate(Aggregate aggregate) {
    Map<Symbol, Expr> keys = new LinkedHashMap<>(aggregate.keys());
    keys.replaceAll((column, key) -> inlined(key));
    Map<Symbol, AggregateCall> calls = new LinkedHashMap<>(aggregate.calls());
    calls.replaceAll((column, call) -> call.map(this::inlined));
    StatsTranslation stats = new StatsTranslation(keys, calls, translator, this::newName);
    watch(stats.inputs());
    List<EsqlExpr> doubtsOfGroup = new ArrayList<>(stats.faults());
    if (!doubts.isEmpty()) {
      doubtsOfGroup.add(stats.add(Measure.of("MAX", EsqlExpr.junction("OR", List.copyOf(doubts)))));
    }
    if (mayBeMisrepresented()) {
      EsqlExpr test = matches(QueryStrings.of(fields.doubts()));
      doubtsOfGroup.add(stats.add(Measure.countOfRows().where(test)).compare(">", constant(0)));
    }
    commands.addAll(stats.commands());
    doubts.clear();
    doubts.addAll(doubtsOfGroup);
    definitions = Map.of();
    translator = new EsqlTranslator(column -> Objects.requireNonNull(stats.results().get(column)));
    hasDocuments = false;
  }

  private void finish(Work.Pipeline work, RowCountHeader tally) {
    Map<String, EsqlExpr> computed = new LinkedHashMap<>();
    Map<Expr, String> sortable = new HashMap<>();
    List<String> outputs = new ArrayList<>();
    for (Symbol output : work.outputs()) {
      if (!EsqlValues.canReturn(output.type())) {
        throw UntranslatableException.of(output);
      }
      String name = newName();
      computed.put(name, translator.translate(inlined(output)));
      outputs.add(name);
      if (!output.type().isFloating()) {
        sortable.put(inlined(output), name);
      }
    }
    Map<String, Order> order = new LinkedHashMap<>();
    for (SortKey key : work.order()) {
      Expr value = inlined(key.expr());
      String name = sortable.computeIfAbsent(value, unused -> newName());
      computed.computeIfAbsent(
          name, unused -> EsqlValues.asKey(value.type(), translator.translate(value)));
      order.putIfAbsent(name, new Order(name, key.descending(), key.nullsFirst()));
    }
    watch(List.copyOf(computed.values()));
    if (mayBeMisrepresented()) {
      markByScore(fields.doubts());
    }
    List<String> columnsOfRow = List.copyOf(computed.keySet());
    String doubt = newName();
    computed.put(
        doubt,
        doubts.isEmpty()
            ? constant(false)
            : EsqlExpr.junction("OR", doubts).orElse(constant(false)));
    commands.add(new EsqlCommand.Eval(computed));
    // Without an order, a doubtful document that is left out cannot change the others.
    if (!order.isEmpty() || (!hasDocuments && !doubts.isEmpty() && tally.leavesRowsOut())) {
      List<Order> doubtful = doubts.isEmpty() ? List.of() : List.of(Order.descendingBy(doubt));
      commands.add(new EsqlCommand.Sort(Items.concat(doubtful, order.values())));
    }
    commands.addAll(tally.commands(columnsOfRow, outputs, List.copyOf(order.values()), doubt));
  }

  private void markByScore(JsonNode doubtful) {
    metadata.add(SCORE);
    commands.add(0, new EsqlCommand.Where(matches(SCORES.formatted(QueryStrings.of(doubtful)))));
    doubts.add(new EsqlExpr.Name(SCORE).compare("<", constant(LEAST_SOUND_SCORE)));
    doubts.add(new EsqlExpr.Name(SCORE).compare(">", constant(MOST_SOUND_SCORE)));
  }

  private void watch(List<EsqlExpr> values) {
    if (hasDocuments) {
      fields.watch(values);
    }
  }

  private boolean mayBeMisrepresented() {
    return hasDocuments && !fields.doubts().equals(Dsl.NONE);
  }

  private Expr inlined(Expr value) {
    return Exprs.replace(value, definitions);
  }

  private String newName() {
    return DocumentFields.OWN_PREFIX + columns++;
  }

  private static EsqlExpr matches(String query) {
    return constant(query).then("QSTR");
  }
}
