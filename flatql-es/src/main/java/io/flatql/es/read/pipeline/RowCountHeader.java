package io.flatql.es.read.pipeline;

import static io.flatql.planner.esql.EsqlExpr.constant;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.source.Work;
import io.flatql.es.esql.EsqlCommand;
import io.flatql.es.esql.EsqlCommand.Measure;
import io.flatql.es.esql.EsqlCommand.Order;
import io.flatql.planner.collect.Items;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Project;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Ends an ES|QL query with commands that put its number of rows in the first row. ES|QL cuts a
 * reply at a limit that the cluster sets, without a word, and the number shows whether it has. The
 * rows come last first, so that those before an offset stay on the cluster.
 */
final class RowCountHeader {
  /** The cells of a row that come before its outputs. */
  static final int FIRST_OUTPUT = 2;

  /** By default ES|QL returns 10,000 rows, of which the tally is one. */
  private static final long MOST_ROWS = 9_999;

  /** Each of a node's drivers keeps this many rows for a top-N. */
  private static final long MOST_OFFSET = 100_000;

  private static final String IS_TALLY = DocumentFields.OWN_PREFIX + "tally";
  private static final String COPIES = DocumentFields.OWN_PREFIX + "copies";

  private final long limit;
  private final long offset;

  /** No limit of the cluster can cut one row, so it goes without a tally, which takes time. */
  private final boolean isOneRow;

  RowCountHeader(Work.Pipeline work) {
    if (work.offset() > MOST_OFFSET) {
      throw new UntranslatableException("the offset is too large for ES|QL");
    }
    this.limit = work.limit();
    this.offset = work.offset();
    this.isOneRow =
        offset == 0
            && limit > 0
            && work.steps().stream()
                .filter(step -> !(step instanceof Project))
                .reduce((first, last) -> last)
                .filter(last -> last instanceof Aggregate aggregate && aggregate.keys().isEmpty())
                .isPresent();
  }

  /** Whether a whole reply may lack some rows of the pipeline. */
  boolean leavesRowsOut() {
    return limit <= MOST_ROWS;
  }

  /**
   * The commands that follow the sort. They make two copies of each row, blank one, and group them:
   * the blank copies become the tally, and equal rows become one with their number.
   *
   * @param columns the outputs and the keys of the order
   * @param doubt the column that marks a doubtful row
   */
  List<EsqlCommand> commands(
      List<String> columns, List<String> outputs, List<Order> order, String doubt) {
    EsqlCommand keep = new EsqlCommand.Keep(Items.concat(List.of(COPIES, doubt), outputs));
    if (isOneRow) {
      return List.of(
          new EsqlCommand.Eval(Map.of(COPIES, constant(1))), new EsqlCommand.Limit(1), keep);
    }
    EsqlExpr isTally = new EsqlExpr.Name(IS_TALLY);
    Map<String, EsqlExpr> keys = new LinkedHashMap<>(Map.of(IS_TALLY, isTally));
    for (String column : columns) {
      keys.put(column, new EsqlExpr.Name(column).onlyIf(isTally.infix("==", constant(0))));
    }
    Map<String, Measure> measures = new LinkedHashMap<>();
    measures.put(COPIES, Measure.countOfRows());
    measures.put(doubt, Measure.of("MAX", new EsqlExpr.Name(doubt)));
    return List.of(
        new EsqlCommand.Limit(offset + Math.min(limit, MOST_ROWS + 1)),
        new EsqlCommand.Eval(Map.of(IS_TALLY, new EsqlExpr.Token("[0, 1]"))),
        new EsqlCommand.Expand(IS_TALLY),
        new EsqlCommand.Stats(measures, keys),
        new EsqlCommand.Sort(
            Items.concat(List.of(Order.descendingBy(IS_TALLY)), Items.map(order, Order::reversed))),
        new EsqlCommand.Limit(Math.min(limit, MOST_ROWS) + 1),
        keep);
  }

  /** How many rows a reply has besides the tally. */
  int rowsSent(JsonNode values) {
    return Math.max(0, values.size() - (isOneRow ? 0 : 1));
  }

  /**
   * The rows after the offset, in order.
   *
   * @throws GaveUpException if one is missing or doubtful
   */
  List<JsonNode> rows(JsonNode values) {
    if (values.path(0).path(1).asBoolean()) {
      throw new GaveUpException("some document has a value that the index does not hold");
    }
    if (isOneRow && values.size() == 1) {
      return List.of(values.get(0));
    }
    long wanted = values.path(0).path(0).asLong() - offset;
    List<JsonNode> rows = new ArrayList<>();
    for (int i = 1; i < values.size() && rows.size() < wanted; i++) {
      long copies = Math.min(values.get(i).path(0).asLong(), wanted - rows.size());
      rows.addAll(Collections.nCopies((int) copies, values.get(i)));
    }
    if (rows.size() < wanted || wanted > MOST_ROWS) {
      throw new GaveUpException("the result has more rows than ES|QL returns");
    }
    Collections.reverse(rows);
    return rows;
  }
}
