package io.flatql.es.catalog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.MappingSettings;
import io.flatql.es.profile.ClusterProfile;
import io.flatql.es.profile.IndexProfile;
import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the names of one statement's tables stand for, and reads their indices' mappings and
 * settings.
 */
public final class SchemaLoader {
  public static final Comparator<ConcreteIndex> BY_NAME = Comparator.comparing(ConcreteIndex::name);

  /** Up to this size, describing the indices again is the cheapest way to check them. */
  private static final int MOST_SMALL_BYTES = 32 * 1024;

  public static final int LONGEST_TARGET = 3000;

  private static final int MOST_PREFETCHED = 8;

  private final Requests requests;
  private final SchemaCache cache;
  private final ClusterProfile profile;
  private final Map<String, CompletableFuture<Reply>> prefetched = new ConcurrentHashMap<>();
  private Supplier<Set<String>> expected = Set::of;
  private boolean hasLoaded;

  public SchemaLoader(Requests requests, SchemaCache cache, ClusterProfile profile) {
    this.profile = profile;
    this.requests = requests;
    this.cache = cache;
  }

  /** A request about the indices that a search of the target would read. */
  public static Request about(Api api, String target) {
    return Request.to(api, target)
        .withParameter("expand_wildcards", "open")
        .withParameter("allow_no_indices", false)
        .withFormat(ReplyFormat.SMILE);
  }

  /** What a name and its comma add to a request line. */
  public static int encodedLength(String name) {
    return URLEncoder.encode(name, StandardCharsets.UTF_8).length() + 1;
  }

  /** Splits names into comma lists that each fit in a request line. */
  public static List<String> inShortLists(Collection<String> names) {
    List<String> lists = new ArrayList<>();
    List<String> list = new ArrayList<>();
    int length = 0;
    for (String name : names) {
      int encoded = encodedLength(name);
      if (length + encoded > LONGEST_TARGET && !list.isEmpty()) {
        lists.add(String.join(",", list));
        list.clear();
        length = 0;
      }
      list.add(name);
      length += encoded;
    }
    if (!list.isEmpty()) {
      lists.add(String.join(",", list));
    }
    return lists;
  }

  /** Notes the tables that the statement names. The first load fetches all that are not cached. */
  public void expect(Supplier<Set<String>> names) {
    if (!hasLoaded) {
      expected = names;
    }
  }

  /** Loads a table for the first time in the statement, and caches it. */
  public TableSchema load(String name) {
    if (!hasLoaded) {
      hasLoaded = true;
      expected.get().stream()
          .filter(other -> !other.equals(name) && cache.get(other) == null)
          .limit(MOST_PREFETCHED)
          .forEach(this::prefetch);
    }
    return loadNow(name);
  }

  /** Loads a table by a request that is sent from now on, and caches it. */
  public TableSchema reload(String name) {
    prefetched.values().forEach(reply -> reply.cancel(false));
    prefetched.clear();
    return loadNow(name);
  }

  private void prefetch(String name) {
    try {
      String target = IndexExpression.of(name).requireLocal().toString();
      prefetched.put(target, describe(target));
    } catch (QueryException invalidName) {
      // Binding the table reports it, with its place in the statement.
    }
  }

  private CompletableFuture<Reply> describe(String target) {
    return requests.send(about(Api.GET_INDEX, target).shrinkable());
  }

  private TableSchema loadNow(String name) {
    String written = IndexExpression.of(name).requireLocal().toString();
    cache.remove(name);
    TableSchema schema = loadAnyCase(written);
    profile.learnFrom(
        Items.map(schema.indices(), ConcreteIndex::profile), schema.target(), requests);
    cache.put(name, schema);
    return schema;
  }

  /** The open indices, the aliases and the data streams that the user may see. */
  public List<Catalog.Entry> tables() {
    Request request = Request.to(Api.RESOLVE_INDEX, "*").withParameter("expand_wildcards", "open");
    JsonNode found = requests.fetch(request).tree();
    List<Catalog.Entry> tables = new ArrayList<>();
    Map.of("indices", "index", "aliases", "alias", "data_streams", "data stream")
        .forEach(
            (section, kind) -> {
              for (JsonNode table : found.path(section)) {
                tables.add(new Catalog.Entry(table.path("name").asText(), kind));
              }
            });
    tables.sort(Comparator.comparing(Catalog.Entry::name, CodePoints.ORDER));
    return tables;
  }

  /** Index names are in lower case, but an alias need not be. */
  private TableSchema loadAnyCase(String written) {
    ClusterException denial = null;
    for (String target : new LinkedHashSet<>(List.of(written, written.toLowerCase(Locale.ROOT)))) {
      try {
        TableSchema schema = read(target);
        if (schema != null) {
          return schema;
        }
        denial = null;
      } catch (ClusterException e) {
        if (e.code() != ErrorCode.ACCESS_DENIED) {
          throw e;
        }
        denial = e;
      }
    }
    if (denial != null) {
      throw denial;
    }
    List<String> known = knownNames();
    List<String> sameLetters = known.stream().filter(written::equalsIgnoreCase).toList();
    TableSchema schema = sameLetters.size() == 1 ? read(sameLetters.get(0)) : null;
    if (schema == null) {
      throw QueryException.unknown(ErrorCode.UNKNOWN_TABLE, "table", written, known, Span.NONE);
    }
    return schema;
  }

  private List<String> knownNames() {
    try {
      return Items.map(tables(), Catalog.Entry::name);
    } catch (ClusterException e) {
      return List.of();
    }
  }

  /** Null if the target, or a part of it other than an exclusion, matches nothing. */
  private @Nullable TableSchema read(String target) {
    IndexExpression expression = IndexExpression.of(target);
    Indices indices = new Indices(expression);
    boolean isSmall = false;
    try {
      CompletableFuture<Reply> early = prefetched.remove(target);
      Reply reply = requests.await(early == null ? describe(target) : early);
      indices.addAll(reply);
      isSmall = reply.byteCount() <= MOST_SMALL_BYTES;
    } catch (ClusterException e) {
      if (e.hasType("index_not_found_exception") || e.hasType("invalid_index_name_exception")) {
        // If the exclusion comes to match an index, the schema check sees that index appear.
        IndexExpression rest = expression.withoutExclusion(e.index());
        return rest.equals(expression) || rest.parts().isEmpty() ? null : read(rest.toString());
      }
      if (!e.isTooLarge()) {
        throw e;
      }
      readInParts(target, indices);
    }
    return indices.list.isEmpty()
        ? null
        : new TableSchema(target, indices.sorted(), indices.versions, isSmall, cache);
  }

  private void readInParts(String target, Indices indices) {
    Request names =
        about(Api.SETTINGS, target).withParameter("filter_path", "*.settings.index.uuid");
    JsonNode found = requests.fetch(names).tree();
    for (String part : inShortLists(Items.map(found.properties(), Map.Entry::getKey))) {
      indices.addAll(requests.fetch(about(Api.GET_INDEX, part)));
    }
  }

  /** Parses one index at a time, and each distinct mapping once. */
  private final class Indices {
    private record Definition(UUID digest, MappingSettings settings) {}

    private final IndexExpression table;
    private final List<ConcreteIndex> list = new ArrayList<>();
    private final Map<String, IndexVersion> versions = new HashMap<>();
    private final Map<Definition, IndexMapping> mappings = new HashMap<>();
    private final Map<MappedField, MappedField> fields = new HashMap<>();

    Indices(IndexExpression table) {
      this.table = table;
    }

    void addAll(Reply reply) {
      try (JsonParser parser = reply.parser()) {
        parser.nextToken();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          add(name, parser.readValueAsTree());
        }
      } catch (IOException e) {
        throw Reply.malformed(e);
      }
    }

    List<ConcreteIndex> sorted() {
      return list.stream().sorted(BY_NAME).toList();
    }

    private void add(String name, JsonNode index) {
      IndexVersion version = IndexVersion.of(index, table);
      MappingSettings settings =
          cache
              .notes(new IndexProfile(version.settings()).uuidOr(name))
              .correct(MappingSettings.of(version.settings()));
      IndexMapping mapping =
          mappings.computeIfAbsent(
              new Definition(version.digest(), settings),
              definition ->
                  IndexMapping.parse(index.path("mappings"), definition.settings, fields));
      list.add(ConcreteIndex.of(name, version.settings(), mapping));
      versions.put(name, version);
    }
  }
}
