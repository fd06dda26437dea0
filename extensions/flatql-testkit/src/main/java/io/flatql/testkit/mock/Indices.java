package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The indices of the mock, found by name, alias or pattern. */
final class Indices {
  private final Map<String, Index> byName = new TreeMap<>();
  private long added;

  void create(String name, JsonNode definition) {
    if (byName.putIfAbsent(name, new Index(name, definition)) != null) {
      throw ErrorReplyException.invalid("index [" + name + "] already exists");
    }
  }

  void delete(String target, RecordedRequest request) {
    resolve(target, request).forEach(index -> byName.remove(index.name()));
  }

  void add(String name, JsonNode id, String source) {
    long position = added++;
    byName
        .computeIfAbsent(name, missing -> new Index(name, Json.object()))
        .add(id.asText("generated-" + position), position, source);
  }

  List<Index> resolve(String target, RecordedRequest request) {
    boolean emptyPatterns = !"false".equals(request.parameters().get("allow_no_indices"));
    for (String part : target.split(",")) {
      boolean optional =
          isPattern(part)
              ? emptyPatterns
              : part.startsWith("-") || request.isSet("ignore_unavailable");
      if (!optional && matching(part).isEmpty()) {
        throw ErrorReplyException.noSuchIndex(part);
      }
    }
    return matching(target);
  }

  /** The documents that the target shows now, in the order in which they were added. */
  List<Document> snapshot(String target, RecordedRequest request) {
    Predicate<String> named = names(target);
    List<Document> documents = new ArrayList<>();
    resolve(target, request).forEach(index -> documents.addAll(index.documentsSeenAs(named)));
    documents.sort(Comparator.comparingLong(Document::position));
    return documents;
  }

  /** The part of the field capabilities that names the indices which an index filter leaves. */
  ObjectNode matchingFilter(String target, RecordedRequest request) {
    JsonNode filter = request.json().path("index_filter");
    ObjectNode reply = Json.object();
    ArrayNode names = reply.putArray("indices");
    for (Index index : resolve(target, request)) {
      if (filter.isMissingNode()
          || index.documentsSeenAs(name -> true).stream()
              .anyMatch(Queries.compile(filter, index))) {
        names.add(index.name());
      }
    }
    return reply;
  }

  ObjectNode resolveNames(String target) {
    Predicate<String> named = names(target);
    ObjectNode reply = Json.object();
    ArrayNode indices = reply.putArray("indices");
    ArrayNode aliases = reply.putArray("aliases");
    reply.putArray("data_streams");
    Map<String, ArrayNode> members = new TreeMap<>();
    for (Index index : byName.values()) {
      if (named.test(index.name())) {
        indices.addObject().put("name", index.name()).putArray("attributes").add("open");
      }
      for (String alias : index.aliases().filter(named).toList()) {
        members
            .computeIfAbsent(
                alias, name -> aliases.addObject().put("name", name).putArray("indices"))
            .add(index.name());
      }
    }
    return reply;
  }

  private List<Index> matching(String target) {
    Predicate<String> named = names(target);
    return byName.values().stream()
        .filter(index -> named.test(index.name()) || index.aliases().anyMatch(named))
        .toList();
  }

  private static Predicate<String> names(String target) {
    Predicate<String> named = name -> false;
    for (String part : target.split(",")) {
      named =
          part.startsWith("-") ? named.and(glob(part.substring(1)).negate()) : named.or(glob(part));
    }
    return named;
  }

  private static boolean isPattern(String part) {
    return part.contains("*") || part.equals("_all");
  }

  private static Predicate<String> glob(String pattern) {
    String expression =
        Stream.of((pattern.equals("_all") ? "*" : pattern).split("\\*", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*"));
    return Pattern.compile(expression).asMatchPredicate();
  }
}
