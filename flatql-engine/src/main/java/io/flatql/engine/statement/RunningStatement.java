package io.flatql.engine.statement;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.memory.PreemptedException;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.exec.PlanExplainer;
import io.flatql.engine.exec.PlanRunner;
import io.flatql.engine.function.FunctionRegistry;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.bind.Binder;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.LookAhead;
import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.optimize.Optimizer;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.syntax.SqlStatement;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One statement on its way through the engine. Until rows have been handed out, a schema that turns
 * out to be different makes it start again, and so does a preemption by the memory budget. Not
 * thread-safe, except for its {@link Cancellation}.
 */
public final class RunningStatement implements AutoCloseable {
  /** Stops a statement whose schema keeps changing. An attempt that finds a list does not count. */
  private static final int MOST_ATTEMPTS = 64;

  /** The failures that a cached or unsampled schema can cause. */
  private static final Set<ErrorCode> SCHEMA_SYMPTOMS =
      Set.of(
          ErrorCode.UNKNOWN_COLUMN,
          ErrorCode.UNKNOWN_FUNCTION,
          ErrorCode.AMBIGUOUS_NAME,
          ErrorCode.TYPE_MISMATCH,
          ErrorCode.INVALID_STATEMENT,
          ErrorCode.INVALID_VALUE,
          ErrorCode.OVERFLOW,
          ErrorCode.UNSUPPORTED,
          ErrorCode.UNREADABLE_FIELD,
          ErrorCode.UNKNOWN_TABLE,
          ErrorCode.CLUSTER_ERROR);

  private static final Functions FUNCTIONS = FunctionRegistry.standard();

  private final StatementRequest request;
  private final SourceSession session;
  private final Cancellation cancellation;
  private final StatementTrace trace;
  private final Deque<Batch> ready = new ArrayDeque<>();
  private ExecutionContext context;
  private @Nullable Attempt attempt;
  private int failedAttempts;

  private record Attempt(StructType columns, Operator rows) {
    Attempt withRows(Operator others) {
      return new Attempt(columns, others);
    }
  }

  private RunningStatement(
      StatementRequest request, SourceSession session, Cancellation cancellation) {
    this.request = request;
    this.session = session;
    this.cancellation = cancellation;
    this.trace = new StatementTrace(request.options().fetchLimit(), request.requests());
    this.context = newContext(request, cancellation);
    trace.observe(request.observer());
  }

  /** Runs the statement up to its first rows. It owns the session from now on. */
  public static RunningStatement stream(
      StatementRequest request, SourceSession session, Cancellation cancellation) {
    return new RunningStatement(request, session, cancellation).start(false);
  }

  /**
   * Runs the statement to its end, holding its rows within the memory budget until it is closed.
   */
  public static RunningStatement whole(
      StatementRequest request, SourceSession session, Cancellation cancellation) {
    return new RunningStatement(request, session, cancellation).start(true);
  }

  /** The statement as it would run: bound, optimised and rewritten. */
  public static BoundQuery compile(StatementRequest request, Catalog catalog) {
    return compile(request, catalog, LookAhead.REFUSED, new Cancellation(null));
  }

  private static BoundQuery compile(
      StatementRequest request, Catalog catalog, LookAhead lookAhead, Cancellation cancellation) {
    BoundQuery bound =
        Binder.bind(
            request.statement(),
            catalog,
            request.definitions().functions(),
            request.definitions().views(),
            lookAhead,
            request.parameters(),
            request.now(),
            cancellation::check);
    PlanWithOutputs optimized = optimize(bound.relation(), cancellation);
    return request.rewrite().apply(new BoundQuery(optimized, bound.names()));
  }

  /** The names and types of a statement's columns. */
  public static List<StructType.Field> columns(BoundQuery query) {
    List<Symbol> symbols = query.relation().columns();
    return IntStream.range(0, symbols.size())
        .mapToObj(i -> new StructType.Field(query.names().get(i), symbols.get(i).type()))
        .toList();
  }

  /** The names and types of the result's columns. Names may repeat. */
  public List<StructType.Field> columns() {
    return current().columns().fields();
  }

  public StatementTrace trace() {
    return trace;
  }

  /**
   * Runs the statement to its end, and puts one cell that describes the run in place of its rows.
   */
  public RunningStatement explained(Function<RunningStatement, String> describe) {
    try (this) {
      Batch unread = next();
      while (unread != null) {
        unread = next();
      }
    }
    Vector text = Vector.constant(ScalarType.VARCHAR, describe.apply(this), 1);
    StructType cell = new StructType(List.of(new StructType.Field("explain", ScalarType.VARCHAR)));
    attempt = new Attempt(cell, current().rows());
    ready.add(new Batch(List.of(text), 1));
    return this;
  }

  /** The next rows, or null at the end. */
  public @Nullable Batch next() {
    if (!ready.isEmpty()) {
      return ready.remove();
    }
    Batch batch = context.run(current().rows()::next);
    // The batch may come from a table that had not been read before.
    session.confirm();
    return batch;
  }

  /** An empty reservation that lasts until the statement is closed. */
  public Reservation reserve(String owner) {
    return context.reserve(owner);
  }

  @Override
  public void close() {
    try (session) {
      abandonAttempt();
    }
  }

  private RunningStatement start(boolean toTheEnd) {
    boolean started = false;
    try {
      while (!started) {
        started = tryOnce(toTheEnd);
      }
      return this;
    } finally {
      request.memory().setRestartable(false);
      if (!started) {
        close();
      }
    }
  }

  private boolean tryOnce(boolean toTheEnd) {
    try {
      context = newContext(request, cancellation);
      if (toTheEnd) {
        context.holdResult();
      }
      context.memory().admit();
      attempt = context.run(() -> readAhead(begin(), toTheEnd));
      session.confirm();
      return true;
    } catch (PreemptedException preempted) {
      abandonAttempt();
      trace.startAgainUncharged();
      return false;
    } catch (QueryException failure) {
      abandonAttempt();
      request.memory().setRestartable(false);
      if (failure instanceof ReplanException replan && replan.isProgress()) {
        return false;
      }
      if (++failedAttempts < MOST_ATTEMPTS
          && (failure instanceof ReplanException
              || (SCHEMA_SYMPTOMS.contains(failure.code()) && schemaMoved()))) {
        trace.startAgain();
        return false;
      }
      throw failure;
    }
  }

  private boolean schemaMoved() {
    try {
      return session.refresh();
    } catch (ReplanException moved) {
      return true;
    }
  }

  private Attempt begin() {
    BoundQuery bound = compile(request, session, this::lookAhead, cancellation);
    PlanWithOutputs plan = bound.relation();
    StructType columns = new StructType(columns(bound));
    if (request.statement() instanceof SqlStatement.Explain explain && !explain.analyze()) {
      PlanExplainer.explain(plan, FUNCTIONS, context, trace);
      return new Attempt(columns, BatchesOperator.empty(List.of()));
    }
    return new Attempt(columns, PlanRunner.run(plan, FUNCTIONS, context, trace));
  }

  private static PlanWithOutputs optimize(PlanWithOutputs query, Cancellation cancellation) {
    return new Optimizer(FUNCTIONS, new PlanningLimit(cancellation)::check).optimize(query);
  }

  /** The statement then reads the same snapshot, so it meets no value that is not among these. */
  private List<String> lookAhead(PlanWithOutputs query) {
    Plans.findEverywhere(query.plan(), Scan.class)
        .forEach(scan -> TableScanner.table(scan).pinSnapshot());
    List<String> texts = new ArrayList<>();
    try (Operator rows = PlanRunner.run(optimize(query, cancellation), FUNCTIONS, context, trace)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          if (batch.column(0).get(row) instanceof String text) {
            texts.add(text);
          }
        }
      }
    }
    return texts;
  }

  private Attempt readAhead(Attempt running, boolean toTheEnd) {
    Reservation memory = context.reserve("result");
    for (Batch batch = running.rows().next();
        batch != null;
        batch = toTheEnd ? running.rows().next() : null) {
      if (toTheEnd) {
        hold(memory, batch);
      }
      ready.add(batch);
    }
    return running;
  }

  /** A large result leaves room, or it would fail other statements before it fails itself. */
  private void hold(Reservation memory, Batch batch) {
    long budget = request.options().memory().limit();
    if (!memory.tryGrowNeeded(batch.retainedBytes())) {
      throw new QueryException(
          ErrorCode.MEMORY_LIMIT,
          "The result does not fit the memory budget of %d MB. Read it with stream, or raise memoryLimit"
              .formatted(budget >> 20));
    }
  }

  private void abandonAttempt() {
    ready.clear();
    context.close();
    if (attempt != null) {
      // The operators must not outlive their reservations, however long the statement is kept.
      attempt = attempt.withRows(BatchesOperator.empty(List.of()));
    }
  }

  private static ExecutionContext newContext(StatementRequest request, Cancellation cancellation) {
    return new ExecutionContext(request.options(), cancellation, request.memory());
  }

  private Attempt current() {
    return Objects.requireNonNull(attempt);
  }
}
