package io.flatql.es.read.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.esql.EsqlValues;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.source.Work;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.PlanningHints;
import io.flatql.es.read.scan.Searches;
import io.flatql.es.table.ResolvedTable;
import io.flatql.planner.collect.Items;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a pipeline in one request, which is one moment. Any sign that the reply is not exact makes
 * the read give up, and keeps the same query from being tried again for a while.
 */
public final class PipelineRead {
  private static final String SHAPE = "ES|QL pipeline";
  private static final String READ_TWICE =
      "the table is read again, and ES|QL has no point in time";
  private static final long MOST_REPLY_BYTES = 32 << 20;

  /** How long a query is avoided, with any values, that the cluster rejected or had no room for. */
  private static final Duration AFTER_REJECTION = Duration.ofMinutes(10);

  /** Why a query was given up. */
  private record Setback(String reason) {}

  private final Searches searches;
  private final ResolvedTable table;
  private final List<Symbol> outputs;
  private final RowCountHeader tally;
  private final Request request;

  private PipelineRead(List<GroupScan> groups, Work.Pipeline work) {
    this.searches = groups.get(0).searches();
    this.table = searches.table();
    this.outputs = work.outputs();
    this.tally = new RowCountHeader(work);
    JsonNode filter = Dsl.or(Items.map(groups, GroupScan::filter));
    if (filter.findValue("knn") != null) {
      throw new UntranslatableException("ES|QL does not find the nearest rows of a whole table");
    }
    this.request =
        PipelineTranslation.translate(groups, work, tally)
            .over(Dsl.unscored(filter))
            .shrinkable(MOST_REPLY_BYTES);
  }

  /** The read of at least one group of indices, or else the reason why ES|QL cannot do the work. */
  public static Optional<PipelineRead> of(
      List<GroupScan> groups, Work.Pipeline work, Consumer<String> refusal) {
    Searches searches = groups.get(0).searches();
    if (!searches.can(Capability.ESQL) || !searches.table().profile().can(Capability.ESQL)) {
      refusal.accept("the cluster does not run ES|QL");
    } else if (searches.table().snapshot().isRequired()) {
      refusal.accept(READ_TWICE);
    } else {
      try {
        PipelineRead read = new PipelineRead(groups, work);
        Optional<Setback> setback = read.recall();
        setback.map(Setback::reason).ifPresent(refusal);
        return Optional.of(read).filter(unused -> setback.isEmpty());
      } catch (UntranslatableException e) {
        refusal.accept(e.reason());
      }
    }
    return Optional.empty();
  }

  /** Records the request, and sends nothing. */
  public void describe() {
    searches.record(SHAPE, request);
  }

  /**
   * Sends the request.
   *
   * @param onSuccess runs once the reply is known to be exact
   */
  public Operator open(Runnable onSuccess) {
    CompletableFuture<Reply> pending = searches.send(SHAPE, request);
    return new ConcatOperator(
        outputs,
        List.of(
            () -> {
              Batch rows = rowsOf(await(pending));
              onSuccess.run();
              return new BatchesOperator(outputs, List.of(rows));
            }));
  }

  private Optional<Setback> recall() {
    PlanningHints hints = searches.hints();
    return hints.get(Setback.class, text()).or(() -> hints.get(Setback.class, request.body()));
  }

  private Reply await(CompletableFuture<Reply> pending) {
    try {
      Reply reply = table.requests().await(pending);
      searches.trace().addReply(reply.byteCount(), reply.elapsed().toNanos());
      return reply;
    } catch (ClusterException failure) {
      table.profile().learnFromEsql(failure);
      Setback setback = new Setback("ES|QL failed. " + failure.getMessage());
      if (failure.isTooLarge() || failure.status() == HttpURLConnection.HTTP_BAD_REQUEST) {
        searches.hints().put(text(), setback, AFTER_REJECTION);
      } else if (!failure.isTransient()) {
        searches.hints().put(request.body(), setback, PlanningHints.BRIEFLY);
      }
      throw new GaveUpException(setback.reason());
    }
  }

  private Batch rowsOf(Reply reply) {
    if (table.snapshot().isRequired()) {
      throw new GaveUpException(READ_TWICE);
    }
    JsonNode body = reply.tree();
    JsonNode values = body.path("values");
    searches.trace().addRows(tally.rowsSent(values));
    if (!values.isArray() || body.path("is_partial").asBoolean()) {
      throw new GaveUpException("ES|QL sent only a part of the result");
    }
    try {
      // A warning is all that ES|QL says when it puts NULL in place of a value.
      if (!reply.warnings().isEmpty()) {
        throw new GaveUpException("ES|QL met an array, an overflow or a division by zero");
      }
      return decode(tally.rows(values));
    } catch (GaveUpException inexact) {
      searches
          .hints()
          .put(
              request.body(),
              new Setback(String.valueOf(inexact.getMessage())),
              PlanningHints.BRIEFLY);
      throw inexact;
    }
  }

  private Batch decode(List<JsonNode> rows) {
    List<Vector> columns = new ArrayList<>();
    for (Symbol output : outputs) {
      VectorBuilder column = VectorBuilder.of(output.type(), rows.size());
      int position = RowCountHeader.FIRST_OUTPUT + columns.size();
      rows.forEach(row -> column.appendValue(valueOf(row.path(position), output.type())));
      columns.add(column.build());
    }
    return new Batch(columns, rows.size());
  }

  private static @Nullable Object valueOf(JsonNode cell, SqlType type) {
    if (cell.isNull()) {
      return null;
    } else if (type.isTextual()) {
      return checked(cell, cell.isTextual()).textValue();
    } else if (type == ScalarType.BOOLEAN) {
      return checked(cell, cell.isBoolean()).booleanValue();
    } else if (type == ScalarType.FLOAT) {
      return checked(cell, cell.isNumber()).floatValue();
    } else if (type == ScalarType.DOUBLE) {
      return checked(cell, cell.isNumber()).doubleValue();
    }
    return EsqlValues.fromLong(type, checked(cell, cell.isIntegralNumber()).longValue());
  }

  private static JsonNode checked(JsonNode cell, boolean hasItsType) {
    if (!hasItsType) {
      throw new GaveUpException("ES|QL sent a value of another type");
    }
    return cell;
  }

  private String text() {
    return request.body().path("query").asText();
  }
}
