package io.flatql.engine.run;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.fetch.KeyFlow;
import io.flatql.engine.fetch.RowEstimates;
import io.flatql.engine.fetch.Scans;
import io.flatql.engine.fetch.Sizes;
import io.flatql.engine.fetch.Slots;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.FilterOperator;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.engine.operator.UnnestOperator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.engine.operator.window.WindowOperator;
import io.flatql.engine.source.SourceTable;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.optimize.Optimizer;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.AsofJoin;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Join;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Recursive;
import io.flatql.planner.plan.Relation;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Supplied;
import io.flatql.planner.plan.Union;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.plan.Values;
import io.flatql.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the operators of a plan. Opening may already fetch the rows that decide how to go on. */
public final class PlanRunner {
  private final Functions functions;
  private final Optimizer optimizer;
  private final ExecutionContext context;
  private final StatementTrace trace;
  private final @Nullable PlanRunner outer;
  private final Scans scans;
  private final Slots slots;
  private final RowEstimates estimates;
  private final Map<Shared.Definition, BatchStore> sharedRows = new HashMap<>();

  private PlanRunner(
      Functions functions,
      ExecutionContext context,
      StatementTrace trace,
      @Nullable PlanRunner outer) {
    this.functions = functions;
    this.optimizer = new Optimizer(functions, context.cancellation()::check);
    this.context = context;
    this.trace = trace;
    this.outer = outer;
    this.scans = new Scans(context, trace);
    this.slots = new Slots(outer == null ? null : outer.slots);
    this.estimates = new RowEstimates(scans, slots);
  }

  /** The rows of a statement. Closing the context closes the operator. */
  public static Operator run(
      Relation statement, Functions functions, ExecutionContext context, StatementTrace trace) {
    Set<SourceTable> seen = new HashSet<>();
    for (Scan scan : Plans.findEverywhere(statement.plan(), Scan.class)) {
      if (!seen.add(Scans.table(scan))) {
        Scans.table(scan).expectSeveralReads();
      }
    }
    return new PlanRunner(functions, context, trace, null).open(statement);
  }

  /** A runner for one round of a loop, whose context frees all that the round has held. */
  PlanRunner nested(ExecutionContext roundContext) {
    return new PlanRunner(functions, roundContext, trace, this);
  }

  /** The relation's columns, by position. */
  Operator open(Relation relation) {
    return open(relation, Items.map(relation.columns(), Symbol::fresh));
  }

  Operator open(Relation relation, List<Symbol> names) {
    return new ProjectOperator(
        open(relation.plan(), new HashSet<>(relation.columns())),
        Plans.zip(names, relation.columns()));
  }

  /** The wanted outputs of the plan, and no others. */
  Operator open(PlanNode plan, Set<Symbol> wanted) {
    context.cancellation().check();
    return narrow(own(create(plan, wanted)), wanted);
  }

  /** Makes sure that the operator is closed, even if opening what stands above it fails. */
  Operator own(Operator operator) {
    return new OwnedOperator(operator, context);
  }

  /** Runs the plan to its end, and gives a node that reads its rows. */
  Supplied fetch(PlanNode plan, Set<Symbol> wanted) {
    return fetchAll(List.of(plan), wanted).get(0);
  }

  /** Fetches the plans at once: each has sent its first request before any is waited for. */
  List<Supplied> fetchAll(List<PlanNode> plans, Set<Symbol> wanted) {
    return Items.map(Items.map(plans, (PlanNode plan) -> startFetch(plan, wanted)), Supplier::get);
  }

  BatchStore store(Operator input) {
    BatchStore store = new BatchStore(input.types(), context, "rows in hand");
    try (input) {
      input.forEach(store::add);
    }
    return store;
  }

  /** Reads fetched rows for the last time, freeing them at the end. */
  Operator drain(Supplied rows) {
    return slots.get(rows).store().drain(rows.outputs());
  }

  /** The target less rows that cannot meet the conditions with any of the rows in hand. */
  PlanNode narrowed(PlanNode target, Supplied source, List<Expr> conditions) {
    if (!context.options().pushdown() || !Scans.anyUsesKeys(target)) {
      return target;
    }
    KeyFlow flow = new KeyFlow(source, slots.get(source), context, trace.isDryRun());
    return optimizer.restrict(target, flow.conditionsOn(target.outputs(), conditions));
  }

  private Supplier<Supplied> startFetch(PlanNode plan, Set<Symbol> wanted) {
    if (plan instanceof Supplied supplied) {
      return () -> supplied;
    }
    Operator rows = open(plan, wanted);
    return () -> slots.supply(plan, rows.layout(), store(rows));
  }

  private static Operator narrow(Operator operator, Set<Symbol> wanted) {
    List<Symbol> kept = operator.layout().stream().filter(wanted::contains).toList();
    return kept.size() == operator.layout().size()
        ? operator
        : new ProjectOperator(operator, Plans.zip(kept, kept));
  }

  /** The wanted symbols, and those that the expressions read. */
  static Set<Symbol> with(Set<Symbol> wanted, List<? extends Expr> exprs) {
    Set<Symbol> all = Exprs.symbols(exprs);
    all.addAll(wanted);
    return all;
  }

  Functions functions() {
    return functions;
  }

  ExecutionContext context() {
    return context;
  }

  StatementTrace trace() {
    return trace;
  }

  Scans scans() {
    return scans;
  }

  Slots slots() {
    return slots;
  }

  RowEstimates estimates() {
    return estimates;
  }

  Sizes sizes() {
    return Sizes.of(context.options());
  }

  private Operator create(PlanNode plan, Set<Symbol> wanted) {
    Optional<FilteredScan> scan = FilteredScan.of(plan);
    if (scan.isPresent()) {
      return scans.read(scan.get(), wanted);
    } else if (plan instanceof Project project) {
      Map<Symbol, Expr> assignments = new LinkedHashMap<>(project.assignments());
      assignments.keySet().retainAll(wanted);
      return new ProjectOperator(
          open(project.input(), Exprs.symbols(assignments.values())),
          assignments,
          context.options().batchBytes());
    } else if (plan instanceof Filter filter) {
      return new FilterOperator(openInput(filter, wanted), filter.condition());
    } else if (plan instanceof Join join && join.kind() == JoinKind.INNER) {
      return new InnerJoins(this, join, wanted).open();
    } else if (plan instanceof Join || plan instanceof AsofJoin) {
      return new OneWayJoin(this, plan, wanted).open();
    } else if (plan instanceof Aggregate aggregate) {
      return new Aggregations(this).open(aggregate);
    } else if (plan instanceof Limit limit) {
      return new LimitOperator(
          new FirstRows(this, limit, wanted).open(), limit.count(), limit.offset());
    } else if (plan instanceof Sort sort) {
      trace.engineStep("sort by " + Items.join(sort.order(), ", "));
      return new SortOperator(openInput(sort, wanted), sort.order(), Limit.ALL, context);
    } else if (plan instanceof Window window) {
      trace.engineStep("window " + Items.join(window.calls().values(), ", "));
      return new WindowOperator(openInput(window, wanted), window, context);
    } else if (plan instanceof Unnest unnest) {
      return new UnnestOperator(openInput(unnest, wanted), unnest, wanted, context);
    } else if (plan instanceof Union union) {
      return new ConcatOperator(
          union.outputs(), Items.map(union.branches(), (Relation branch) -> () -> open(branch)));
    } else if (plan instanceof Recursive recursive) {
      return new RecursiveOperator(this, recursive);
    } else if (plan instanceof Shared shared) {
      return sharedRows(shared.definition()).read(shared.outputs());
    } else if (plan instanceof Supplied supplied) {
      return slots.get(supplied).store().read(supplied.outputs());
    }
    return values((Values) plan);
  }

  private Operator openInput(PlanNode plan, Set<Symbol> wanted) {
    return open(plan.children().get(0), with(wanted, plan.expressions()));
  }

  private BatchStore sharedRows(Shared.Definition definition) {
    if (outer != null && !Plans.readsOuterSlot(definition.relation().plan())) {
      return outer.sharedRows(definition);
    }
    BatchStore rows = sharedRows.get(definition);
    if (rows == null) {
      rows = store(open(definition.relation()));
      sharedRows.put(definition, rows);
    }
    return rows;
  }

  private Operator values(Values values) {
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < values.outputs().size(); i++) {
      VectorBuilder column = VectorBuilder.of(values.outputs().get(i).type(), values.rows().size());
      for (List<Expr> row : values.rows()) {
        column.appendValue(
            (row.get(i) instanceof Literal literal ? literal : functions.evaluate(row.get(i)))
                .value());
      }
      columns.add(column.build());
    }
    return new BatchesOperator(values.outputs(), List.of(new Batch(columns, values.rows().size())));
  }
}
