package io.flatql.es.read.esql;

import io.flatql.engine.data.arrow.ArrowMemory;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.decode.ArrowPage;
import io.flatql.es.esql.EsqlCommand;
import io.flatql.es.esql.EsqlQuery;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.HitForm;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Asks ES|QL for pages of doc values, and decodes them from Arrow. */
final class ColumnPages implements PageForm {
  /**
   * The types that come back exactly. Each column is converted, which changes nothing unless the
   * field has just become an {@code ip} or a {@code version}: Arrow output breaks on those as it
   * does on {@code _source}. It has no nanosecond dates.
   */
  private static final Map<FieldType, String> CONVERSIONS =
      Map.ofEntries(
          Map.entry(FieldType.KEYWORD, "TO_STRING"),
          Map.entry(FieldType.BYTE, "TO_INTEGER"),
          Map.entry(FieldType.SHORT, "TO_INTEGER"),
          Map.entry(FieldType.INTEGER, "TO_INTEGER"),
          Map.entry(FieldType.LONG, "TO_LONG"),
          Map.entry(FieldType.HALF_FLOAT, "TO_DOUBLE"),
          Map.entry(FieldType.FLOAT, "TO_DOUBLE"),
          Map.entry(FieldType.DOUBLE, "TO_DOUBLE"),
          Map.entry(FieldType.BOOLEAN, "TO_BOOLEAN"),
          Map.entry(FieldType.DATE, "TO_DATETIME"),
          Map.entry(FieldType.DATE_NANOS, "TO_LONG"));

  private static final int MOST_COLUMNS = 1_000;

  private final GroupScan scan;
  private final HitForm hits;
  private final Map<Symbol, MappedField> fields;
  private final Map<String, SqlType> columns = new LinkedHashMap<>();

  private ColumnPages(GroupScan scan, HitForm hits, Map<Symbol, MappedField> fields) {
    this.scan = scan;
    this.hits = hits;
    this.fields = fields;
    fields.values().forEach(field -> columns.put(field.name(), field.type().sqlType()));
  }

  /** The form, if ES|QL returns every column exactly and this JVM lets Arrow run. */
  static Optional<PageForm> of(GroupScan scan, List<Symbol> outputs) {
    HitForm hits = HitForm.of(scan, outputs, MOST_COLUMNS);
    Map<Symbol, MappedField> fields = new LinkedHashMap<>();
    for (Symbol symbol : hits.fetched()) {
      Optional<MappedField> values =
          scan.comparableValues(symbol)
              .map(IndexedField::field)
              .filter(field -> CONVERSIONS.containsKey(field.type()))
              .filter(field -> field.type().sqlType().equals(symbol.type()));
      if (values.isPresent()) {
        fields.put(symbol, values.get());
      } else if (!scan.lacks(symbol)) {
        return Optional.empty();
      }
    }
    return hits.isCheap() && !fields.isEmpty() && ArrowMemory.isAvailable()
        ? Optional.of(new ColumnPages(scan, hits, fields))
        : Optional.empty();
  }

  @Override
  public HitForm hits() {
    return hits;
  }

  @Override
  public long bytesPerRow() {
    return fields.keySet().stream()
        .map(scan::field)
        .mapToLong(
            field -> Long.BYTES + (field == null ? 0 : scan.searches().table().sampledBytes(field)))
        .sum();
  }

  @Override
  public ReplyFormat format() {
    return ReplyFormat.ARROW;
  }

  @Override
  public EsqlQuery query() {
    Map<String, EsqlExpr> converted = new LinkedHashMap<>();
    for (MappedField field : fields.values()) {
      String conversion = Objects.requireNonNull(CONVERSIONS.get(field.type()));
      converted.put(field.name(), new EsqlExpr.Name(field.name()).then(conversion));
    }
    return new EsqlQuery(
        scan.searches().table().target(),
        List.of(),
        List.of(
            new EsqlCommand.Eval(converted), new EsqlCommand.Keep(List.copyOf(columns.keySet()))));
  }

  @Override
  public Optional<Batch> decode(Reply reply, int rows) throws IOException {
    return ArrowPage.decode(reply, columns).map(this::inOrder);
  }

  private Batch inOrder(Batch page) {
    List<String> names = List.copyOf(columns.keySet());
    List<Vector> fetched = new ArrayList<>();
    for (Symbol symbol : hits.fetched()) {
      MappedField field = fields.get(symbol);
      fetched.add(
          field == null
              ? Vector.constant(symbol.type(), null, page.rowCount())
              : page.column(names.indexOf(field.name())));
    }
    return new Batch(fetched, page.rowCount());
  }
}
