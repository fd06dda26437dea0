package io.flatql.es.read.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.expression.Selection;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.client.Request;
import io.flatql.es.decode.HitLocation;
import io.flatql.es.decode.HitPage;
import io.flatql.es.decode.PageDecoder;
import io.flatql.es.decode.ValueForm;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.Highlight;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.pushdown.KnnHandle;
import io.flatql.es.pushdown.MatchingObjects;
import io.flatql.es.pushdown.PredicateColumn;
import io.flatql.es.table.ResolvedTable;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a group's columns are asked for in hits, and read from them. The cheap form takes doc values
 * alone, and notices a document for which they may be wrong. The safe form takes {@code _source}:
 * only the wanted fields or, if filtering spoils their spelling, all of it.
 */
public final class HitForm {
  private static final String DOUBT = "flatql_doubt";
  private static final String RESPELT = "respelt by a filter of _source";
  private static final int BYTES_PER_HIT = 120;
  private static final int BYTES_PER_FIELD = 16;
  private static final int BYTES_PER_HIGHLIGHT = 600;

  /** What a hit's text is taken to reach in the worst case, where the mapping sets no limit. */
  private static final int LARGE_SOURCE_BYTES = 256 << 10;

  /** Lucene's limit on a keyword. */
  private static final int MOST_KEYWORD_BYTES = 32 << 10;

  private final GroupScan scan;
  private final List<Symbol> outputs;
  private final boolean cheap;
  private final ValueForm spelling;
  private final List<Symbol> fetched;
  private final List<HitLocation> places = new ArrayList<>();
  private final List<JsonNode> doubts = new ArrayList<>();
  private final List<JsonNode> innerHits = new ArrayList<>();
  private final List<Highlight> highlights = new ArrayList<>();
  private final Map<String, MappedField> droppable = new LinkedHashMap<>();
  private final List<MappedField> unreadable = new ArrayList<>();
  private final Set<String> fromSource = new LinkedHashSet<>();
  private final Set<String> stored = new LinkedHashSet<>();
  private final Set<JsonNode> docValues = new LinkedHashSet<>();
  private final Set<JsonNode> gathered = new LinkedHashSet<>();
  private final @Nullable Selection recheck;
  private boolean needsIds;
  private long bytesPerHit = BYTES_PER_HIT;

  private HitForm(GroupScan scan, List<Symbol> outputs, ValueForm spelling) {
    this.scan = scan;
    this.outputs = outputs;
    this.spelling = spelling;
    this.cheap = spelling == ValueForm.INDEXED;
    List<Expr> rechecks = rechecks(scan, cheap);
    this.fetched = fetched(scan, outputs, rechecks);
    this.recheck = rechecks.isEmpty() ? null : Selection.compile(Exprs.and(rechecks), fetched);
    if (cheap) {
      doubts.add(scan.guard());
    }
    fetched.forEach(symbol -> places.add(place(symbol)));
    if (spelling == ValueForm.WRITTEN) {
      bytesPerHit += scan.searches().table().sampledSourceBytes();
    }
  }

  /** The cheapest form that the columns allow. */
  public static HitForm of(GroupScan scan, List<Symbol> outputs) {
    return of(scan, outputs, scan.query().group().least(ConcreteIndex::maxDocValueFields));
  }

  public static HitForm of(GroupScan scan, List<Symbol> outputs, int mostDocValues) {
    List<Symbol> columns = fetched(scan, outputs, rechecks(scan, true));
    boolean cheap =
        scan.searches().can(Capability.DOC_VALUES)
            && columns.size() <= mostDocValues
            && columns.stream().allMatch(symbol -> isCheap(scan, symbol));
    return cheap ? new HitForm(scan, outputs, ValueForm.INDEXED) : ofSource(scan, outputs);
  }

  public static HitForm ofSource(GroupScan scan, List<Symbol> outputs) {
    boolean isWhole =
        fetched(scan, outputs, rechecks(scan, false)).stream()
            .map(scan::field)
            .anyMatch(field -> field != null && field.type() == FieldType.DOCUMENT);
    HitForm form = new HitForm(scan, outputs, isWhole ? ValueForm.WRITTEN : ValueForm.FILTERED);
    return !isWhole && form.wasRespelt() ? form.safe() : form;
  }

  public HitForm safe() {
    return new HitForm(scan, outputs, cheap ? ValueForm.FILTERED : ValueForm.WRITTEN);
  }

  /** Whether the engine may drop some of the hits. */
  public boolean rechecks() {
    return recheck != null;
  }

  public boolean hasUnreadableColumn() {
    return !unreadable.isEmpty();
  }

  public boolean isCheap() {
    return cheap;
  }

  /** The outputs, then the other columns that must be read. */
  public List<Symbol> fetched() {
    return fetched;
  }

  /** Where each of {@link #fetched} is found. */
  public List<HitLocation> places() {
    return places;
  }

  /** Matches the documents for which the cheap form may be wrong. */
  public JsonNode doubts() {
    return Dsl.or(doubts);
  }

  public long bytesPerHit() {
    return bytesPerHit;
  }

  public long worstBytesPerHit() {
    long bytes = BYTES_PER_HIT + (long) highlights.size() * LARGE_SOURCE_BYTES;
    for (Symbol symbol : fetched) {
      MappedField field = scan.field(symbol);
      if (field != null && !field.type().isMetadata()) {
        bytes += worstBytes(symbol, field);
      }
    }
    return Math.min(LARGE_SOURCE_BYTES, bytes);
  }

  public Request prepare(Request search) {
    // Only JSON keeps a number in _source as it was spelt.
    return fromSource.isEmpty() ? search.withFormat(ReplyFormat.SMILE) : search;
  }

  public ObjectNode body(int size) {
    ObjectNode body = Dsl.object().put("size", size).put("track_total_hits", false);
    body.set("query", query());
    if (fromSource.isEmpty()) {
      body.put("_source", false);
    } else if (fromSource.contains(IndexMapping.SOURCE)
        && scan.query().group().indices().stream()
            .anyMatch(index -> index.profile().omitsVectors())) {
      body.putObject("_source").put("exclude_vectors", false);
    } else if (spelling == ValueForm.WRITTEN) {
      body.put("_source", true);
    } else {
      fromSource.forEach(body.putArray("_source")::add);
    }
    if (!stored.isEmpty()) {
      stored.forEach(body.putArray("stored_fields")::add);
    } else if (cheap && !needsIds) {
      body.put("stored_fields", "_none_").remove("_source");
    }
    if (!docValues.isEmpty()) {
      body.putArray("docvalue_fields").addAll(docValues);
    }
    if (!highlights.isEmpty()) {
      body.set("highlight", Highlight.section(highlights, scan.columns().values()));
    }
    if (!gathered.isEmpty()) {
      body.putArray("fields").addAll(gathered);
    }
    return body;
  }

  /** Whether the hits must carry their scores. */
  public boolean scores() {
    return places.stream()
        .anyMatch(
            place ->
                place instanceof HitLocation.Metadata in && in.field().type() == FieldType.SCORE);
  }

  /** The hits of a reply, unless it must be asked for again in the safe form. */
  public Optional<HitPage> decode(Reply reply, int size) {
    List<String> flags =
        Items.concat(
            droppable.keySet(), Dsl.or(doubts).equals(Dsl.NONE) ? List.of() : List.of(DOUBT));
    ResolvedTable table = scan.searches().table();
    HitPage page =
        new PageDecoder(
                Items.concat(places, Items.map(flags, HitLocation.Matched::new)),
                Items.concat(
                    Items.map(fetched, Symbol::type),
                    Collections.nCopies(flags.size(), ScalarType.BOOLEAN)),
                size,
                table.target(),
                arrays -> table.arraysFound(scan.query().group(), arrays))
            .decode(reply);
    scan.searches().checked(page.envelope());
    if (page.rows().rowCount() > 0 && !unreadable.isEmpty()) {
      throw cannotRead(
          unreadable.get(0),
          "it is not in _source, and no doc value or stored value can stand in for it");
    }
    for (int i = 0; i < flags.size(); i++) {
      if (Arrays.stream(((LongVector) page.rows().column(fetched.size() + i)).values())
          .anyMatch(flag -> flag != 0)) {
        MappedField dropped = droppable.get(flags.get(i));
        if (dropped != null) {
          throw cannotRead(
              dropped, "it is not in _source, and ignore_above dropped some of its values");
        }
        return Optional.empty();
      }
    }
    if (page.isRespelt()) {
      scan.searches().hints().put(RESPELT, fromSource, 1, PlanningHints.BRIEFLY);
      return Optional.empty();
    }
    return Optional.of(page);
  }

  /** Whether filtering spoilt these fields a moment ago, as it does the JSON of most points. */
  private boolean wasRespelt() {
    return places.stream()
            .anyMatch(
                place -> place instanceof HitLocation.Source in && in.field().type().isOpaque())
        && scan.searches().hints().number(RESPELT, fromSource).isPresent();
  }

  /** The wanted columns of the hits that pass the rechecks. */
  public Batch rows(Batch hits) {
    Batch passing = recheck == null ? hits : recheck.filter(hits);
    if (passing.rowCount() < hits.rowCount() && KnnHandle.in(scan.columns()).isPresent()) {
      throw KnnHandle.refusal(
          Exprs.and(scan.query().guardedRechecks()),
          "its index misrepresents one of the nearest documents");
    }
    return passing.select(IntStream.range(0, outputs.size()).toArray());
  }

  private static List<Expr> rechecks(GroupScan scan, boolean cheap) {
    return cheap
        ? scan.query().rechecks()
        : Items.concat(scan.query().rechecks(), scan.query().guardedRechecks());
  }

  private static List<Symbol> fetched(GroupScan scan, List<Symbol> outputs, List<Expr> rechecks) {
    Set<Symbol> columns = new LinkedHashSet<>(outputs);
    columns.addAll(Exprs.symbols(rechecks));
    columns.addAll(scan.query().watched());
    return List.copyOf(columns);
  }

  private static boolean isCheap(GroupScan scan, Symbol symbol) {
    MappedField field = scan.field(symbol);
    return field == null
        || field.type().isMetadata()
        || scan.docValues(symbol)
            .filter(values -> values.field().origin() != ValueOrigin.RUNTIME)
            .isPresent();
  }

  private long worstBytes(Symbol symbol, MappedField field) {
    if (field.type().sqlType() != ScalarType.VARCHAR && !(symbol.type() instanceof ListType)) {
      return (long) BYTES_PER_FIELD + field.name().length();
    }
    return scan.docValues(symbol)
        .filter(values -> cheap)
        .map(values -> Math.min(MOST_KEYWORD_BYTES, values.field().ignoreAbove()))
        .orElse(LARGE_SOURCE_BYTES);
  }

  private JsonNode query() {
    Map<String, JsonNode> named = new LinkedHashMap<>();
    droppable.forEach((name, field) -> named.put(name, Dsl.ignored(field.root())));
    named.put(DOUBT, Dsl.or(doubts));
    named.values().remove(Dsl.NONE);
    if (named.isEmpty() && innerHits.isEmpty()) {
      return scan.filter();
    }
    ObjectNode bool = Dsl.object().set("must", scan.filter());
    ArrayNode optional = bool.putArray("should").addAll(innerHits);
    named.forEach((name, query) -> optional.add(Dsl.named(name, query)));
    return Dsl.object().set("bool", bool);
  }

  private HitLocation place(Symbol symbol) {
    if (scan.column(symbol).handle() instanceof Highlight highlight) {
      highlights.add(highlight);
      needsIds = true;
      bytesPerHit += BYTES_PER_HIGHLIGHT;
      return new HitLocation.Fragments(highlight.field());
    }
    if (scan.column(symbol).handle() instanceof MatchingObjects objects) {
      innerHits.add(objects.clause());
      needsIds = true;
      return new HitLocation.InnerHits(objects.name(), objects.path());
    }
    MappedField field = scan.field(symbol);
    if (field == null) {
      return scan.column(symbol).handle() instanceof PredicateColumn predicate
          ? new HitLocation.Matched(predicate.name())
          : new HitLocation.Constant(null, symbol.type());
    }
    if (field.type() == FieldType.CONSTANT_KEYWORD) {
      return new HitLocation.Constant(field.constantValue(), ScalarType.VARCHAR);
    }
    needsIds |=
        field.type() == FieldType.ID
            || field.type() == FieldType.ROUTING
            || scan.searches().table().isDeclaredScalar(field);
    if (field.type().isMetadata()) {
      return new HitLocation.Metadata(field);
    }
    bytesPerHit +=
        BYTES_PER_FIELD + field.name().length() + scan.searches().table().sampledBytes(field);
    if (cheap) {
      IndexedField values = scan.docValues(symbol).orElseThrow();
      doubts.add(values.guard());
      return ask(docValues, field, values.field().name());
    }
    boolean clusterParses =
        field.hasLocalNames() && scan.searches().table().profile().can(Capability.DOC_VALUES);
    if (field.origin().isInSource() && !clusterParses) {
      fromSource.add(field.root());
      return new HitLocation.Source(field, spelling);
    }
    if (field.origin() == ValueOrigin.NOT_IN_SOURCE) {
      return kept(field, symbol);
    }
    watchForDrops(field, field);
    return ask(gathered, field, field.name());
  }

  private void watchForDrops(MappedField field, MappedField holder) {
    if (holder.ignoreAbove() != MappedField.NO_LIMIT) {
      droppable.put("flatql_dropped_" + field.name(), holder);
    }
  }

  /** Where Elasticsearch keeps a field that {@code _source} does not hold. */
  private HitLocation kept(MappedField field, Symbol symbol) {
    boolean storedIsExact =
        field.isStored() && (!field.hasDocValues() || field.type().sqlType().isTextual());
    MappedField holder =
        storedIsExact || field.hasDocValues()
            ? field
            : field.subFields().stream()
                .filter(subField -> subField.type() == FieldType.KEYWORD && subField.hasDocValues())
                .min(Comparator.comparing(MappedField::hasNormalizer))
                .orElse(null);
    if (holder == null || holder.type() == FieldType.FLATTENED) {
      unreadable.add(field);
      return new HitLocation.Constant(null, symbol.type());
    }
    watchForDrops(field, holder);
    if (storedIsExact) {
      stored.add(field.name());
      return new HitLocation.Fields(field, field.name(), ValueForm.WRITTEN);
    }
    return ask(docValues, field, holder.name());
  }

  private static HitLocation ask(Set<JsonNode> option, MappedField field, String name) {
    ObjectNode entry = Dsl.object().put("field", name);
    option.add(
        field.type().sqlType().isTimestamp()
            ? entry.put("format", HitLocation.DATE_FORMAT)
            : entry.get("field"));
    return new HitLocation.Fields(field, name, ValueForm.INDEXED);
  }

  private QueryException cannotRead(MappedField field, String reason) {
    return new QueryException(
        ErrorCode.UNREADABLE_FIELD,
        "Cannot read the field %s of %s: %s"
            .formatted(field.name(), scan.query().group().names().get(0), reason));
  }
}
