package io.flatql.engine.split;

import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.type.ScalarType;
import java.time.Instant;
import java.util.function.Function;

/** The rows of a statement that one split computes. */
public sealed interface SplitShare {
  /** The optimised statement, narrowed to this share. */
  BoundQuery narrow(BoundQuery query);

  /** All of them: the statement is not cut. */
  record Whole() implements SplitShare {
    @Override
    public BoundQuery narrow(BoundQuery query) {
      return query;
    }
  }

  /** Those of one part of a table. */
  record Part(ScanAddress scan, SourcePredicate.Positions positions) implements SplitShare {
    @Override
    public BoundQuery narrow(BoundQuery query) {
      Scan cut = scan.in(query.relation().plan());
      return keep(query, cut, cut.table().predicate(positions), inPart -> inPart);
    }
  }

  /** Those of the table's rows whose time is from {@code start} up to {@code end}. */
  record Period(ScanAddress scan, String column, Instant start, Instant end) implements SplitShare {
    private static final Instant LAST_IN_NANOS = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

    @Override
    public BoundQuery narrow(BoundQuery query) {
      Scan cut = scan.in(query.relation().plan());
      return keep(query, cut, cut.table().column(column).orElseThrow(), this::holds);
    }

    private Expr holds(Symbol time) {
      Expr from =
          new Comparison(
              Comparison.Operator.GREATER_OR_EQUAL, time, new Literal(start, time.type()));
      if (time.type() == ScalarType.TIMESTAMP_NS && end.isAfter(LAST_IN_NANOS)) {
        return from;
      }
      return Exprs.and(
          from, new Comparison(Comparison.Operator.LESS, time, new Literal(end, time.type())));
    }
  }

  /** Those of the table's rows whose time is NULL. */
  record Timeless(ScanAddress scan, String column) implements SplitShare {
    @Override
    public BoundQuery narrow(BoundQuery query) {
      Scan cut = scan.in(query.relation().plan());
      return keep(query, cut, cut.table().column(column).orElseThrow(), IsNull::new);
    }
  }

  private static BoundQuery keep(
      BoundQuery query, Scan scan, TableColumn column, Function<Symbol, Expr> condition) {
    return new BoundQuery(
        query
            .relation()
            .withPlan(
                ScanColumn.of(scan, column)
                    .keep(new TieBreakers(scan).settle(query.relation().plan()), condition)),
        query.names());
  }
}
