package io.flatql.planner.bind.check;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Shared;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/** Refuses a statement before its size can exhaust the stack, or its repetitions the heap. */
public final class StatementLimits {
  private static final int MOST_NESTED_QUERIES = 100;
  private static final int MOST_NESTED_JOINS = 200;
  private static final int MOST_CHAINED_STEPS = 400;
  private static final int MOST_STEPS_IN_ALL = 10_000;
  private static final int MOST_NESTED_EXPRESSIONS = 500;
  private static final int MOST_PLAN_DEPTH = 500;
  private static final int MOST_REPEATED_TERMS = 500_000;

  public final Nesting queries = new Nesting(MOST_NESTED_QUERIES, "queries and common tables");
  public final Nesting steps = new Nesting(MOST_CHAINED_STEPS, "fluent calls");
  public final Nesting joins = new Nesting(MOST_NESTED_JOINS, "joins");
  public final Nesting expressions = new Nesting(MOST_NESTED_EXPRESSIONS, "expressions");

  private final IdentityHashMap<PlanNode, Integer> depths = new IdentityHashMap<>();
  private final Runnable checkpoint;
  private int stepsInAll;
  private int repetitions;
  private int repeatedTerms;

  public StatementLimits(Runnable checkpoint) {
    this.checkpoint = checkpoint;
  }

  /** How deep one kind of construct is nested at the moment. */
  public static final class Nesting {
    private final int most;
    private final String constructs;
    private int depth;

    private Nesting(int most, String constructs) {
      this.most = most;
      this.constructs = constructs;
    }

    /** Does work one level deeper, placing its faults at the span. */
    public <T> T within(Span span, Supplier<T> work) {
      try {
        if (++depth > most) {
          throw exceeded("has more than " + most + " levels of " + constructs);
        }
        return work.get();
      } catch (QueryException e) {
        throw e.at(span);
      } finally {
        depth--;
      }
    }
  }

  /** Binds again some text that was bound before, such as the expression behind an alias. */
  public <T> T again(Supplier<T> work) {
    repetitions++;
    T result = work.get();
    repetitions--;
    return result;
  }

  /** Notes that a fluent call is being bound, as it is once for each use of its relation. */
  public void countStep() {
    if (++stepsInAll > MOST_STEPS_IN_ALL) {
      throw exceeded("has more than " + MOST_STEPS_IN_ALL + " fluent calls");
    }
  }

  /** Notes that one term is being bound. */
  public void countTerm() {
    checkpoint.run();
    if (repetitions > 0) {
      countRepeatedTerm();
    }
  }

  /** Notes that an expression is written into the plan once more. */
  public Expr repeated(Expr expr) {
    List<Expr> parts = Exprs.parts(expr);
    if (!parts.isEmpty()) {
      countRepeatedTerm();
      parts.forEach(this::repeated);
    }
    return expr;
  }

  /** Notes the arguments that a call's expansion holds more than once, as NULLIF's does. */
  public void countCopies(List<Expr> arguments, Expr expansion) {
    IdentityHashMap<Expr, Boolean> isSeen = new IdentityHashMap<>();
    arguments.forEach(argument -> isSeen.put(argument, false));
    Deque<Expr> open = new ArrayDeque<>(List.of(expansion));
    while (!open.isEmpty()) {
      Expr part = open.pop();
      Boolean wasSeen = isSeen.replace(part, true);
      if (wasSeen == null) {
        open.addAll(part.children());
      } else if (wasSeen) {
        repeated(part);
      }
    }
  }

  public PlanNode checked(PlanNode plan) {
    if (depth(plan) > MOST_PLAN_DEPTH) {
      throw exceeded("needs more than " + MOST_PLAN_DEPTH + " steps, one on top of another");
    }
    return plan;
  }

  private int depth(PlanNode plan) {
    Integer known = depths.get(plan);
    if (known != null) {
      return known;
    }
    int below = plan instanceof Shared shared ? depth(shared.definition().relation().plan()) : 0;
    for (PlanNode child : plan.children()) {
      below = Math.max(below, depth(child));
    }
    depths.put(plan, below + 1);
    return below + 1;
  }

  private void countRepeatedTerm() {
    if (++repeatedTerms > MOST_REPEATED_TERMS) {
      throw exceeded(
          "grows by more than "
              + MOST_REPEATED_TERMS
              + " terms when its aliases and shorthands are written out");
    }
  }

  private static QueryException exceeded(String how) {
    return new QueryException(ErrorCode.LIMIT_EXCEEDED, "The statement " + how);
  }
}
