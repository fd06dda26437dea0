package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.vector.Batch;
import io.flatql.engine.vector.Vector;
import io.flatql.es.client.Api;
import io.flatql.es.client.Format;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.decode.ArrowPage;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How a group's columns are asked of ES|QL, and read from its Arrow reply. They are the doc values
 * of {@link HitForm}'s cheap form, with the same doubts and rechecks.
 */
final class EsqlForm {
  private static final Set<FieldType> EXACT_TYPES =
      EnumSet.of(
          FieldType.KEYWORD,
          FieldType.BYTE,
          FieldType.SHORT,
          FieldType.INTEGER,
          FieldType.LONG,
          FieldType.HALF_FLOAT,
          FieldType.FLOAT,
          FieldType.DOUBLE,
          FieldType.BOOLEAN,
          FieldType.DATE,
          FieldType.DATE_NANOS);

  private final GroupScan scan;
  private final HitForm hits;
  private final Map<Symbol, MappedField> fields;
  private final Map<String, SqlType> columns = new LinkedHashMap<>();

  private EsqlForm(GroupScan scan, HitForm hits, Map<Symbol, MappedField> fields) {
    this.scan = scan;
    this.hits = hits;
    this.fields = fields;
    fields.values().forEach(field -> columns.put(field.name(), field.type().sqlType()));
  }

  /** The form, if ES|QL returns every column exactly. */
  static Optional<EsqlForm> of(GroupScan scan, List<Symbol> outputs) {
    HitForm hits = HitForm.of(scan, outputs);
    Map<Symbol, MappedField> fields = new LinkedHashMap<>();
    for (Symbol symbol : hits.fetched()) {
      Optional<MappedField> values =
          scan.comparableValues(symbol)
              .map(IndexedField::field)
              .filter(field -> EXACT_TYPES.contains(field.type()))
              .filter(field -> field.type().sqlType().equals(symbol.type()));
      if (values.isPresent()) {
        fields.put(symbol, values.get());
      } else if (!scan.lacks(symbol)) {
        return Optional.empty();
      }
    }
    return hits.isCheap() && !fields.isEmpty()
        ? Optional.of(new EsqlForm(scan, hits, fields))
        : Optional.empty();
  }

  /** Matches the documents whose doc values may not be their cells. */
  JsonNode doubts() {
    return hits.doubts();
  }

  long bytesPerRow() {
    return fields.keySet().stream()
        .map(scan::field)
        .mapToLong(
            field -> Long.BYTES + (field == null ? 0 : scan.searches().table().sampledBytes(field)))
        .sum();
  }

  /** The statement, less its limit. */
  String statement() {
    // Arrow output has no nanosecond dates.
    String conversions =
        fields.values().stream()
            .filter(field -> field.type() == FieldType.DATE_NANOS)
            .map(field -> " | EVAL %1$s = TO_LONG(%1$s)".formatted(identifier(field.name())))
            .distinct()
            .collect(Collectors.joining());
    String target = scan.searches().table().target();
    return "FROM \"%s\"%s | KEEP %s"
        .formatted(
            target.replace("\\", "\\\\").replace("\"", "\\\""),
            conversions,
            String.join(", ", Items.map(columns.keySet(), EsqlForm::identifier)));
  }

  /** Asks for the scan's documents that also match the filter. */
  Request request(JsonNode filter, long limit) {
    return Request.to(Api.ESQL)
        .withFormat(Format.ARROW)
        .withParameter("allow_partial_results", false)
        .withBody(
            Dsl.object()
                .put("query", statement() + " | LIMIT " + limit)
                .set("filter", Dsl.and(scan.filter(), filter)));
  }

  /**
   * A row for each document, unless one of them holds an array.
   *
   * @throws IOException if the reply is not the page that was asked for
   */
  Optional<Batch> decode(Reply reply) throws IOException {
    return ArrowPage.decode(reply, columns);
  }

  /** The wanted columns of the documents that pass the rechecks. */
  Batch rows(Batch page) {
    List<String> names = List.copyOf(columns.keySet());
    List<Vector> fetched = new ArrayList<>();
    for (Symbol symbol : hits.fetched()) {
      MappedField field = fields.get(symbol);
      fetched.add(
          field == null
              ? Vector.constant(symbol.type(), null, page.rowCount())
              : page.column(names.indexOf(field.name())));
    }
    return hits.rows(new Batch(fetched, page.rowCount()));
  }

  private static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
