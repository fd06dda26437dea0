package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.mock.Field.Term;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Turns Query DSL into a test on the documents of one index. */
final class Queries {
  private static final Set<String> OPTIONS = Set.of("boost", "_name");

  private static final Set<String> MATCH_OPTIONS = Set.of("query", "operator", "lenient");

  private final Index index;

  private Queries(Index index) {
    this.index = index;
  }

  /** A missing query matches every document. */
  static Predicate<Document> compile(JsonNode query, Index index) {
    return query.isMissingNode() ? document -> true : new Queries(index).compile(query);
  }

  private Predicate<Document> compile(JsonNode query) {
    Map.Entry<String, JsonNode> clause = subject(query);
    JsonNode body = clause.getValue();
    return switch (clause.getKey()) {
      case "match_all" -> document -> true;
      case "match_none" -> document -> false;
      case "constant_score" -> compile(body.path("filter"));
      case "bool" -> bool(body);
      case "ids" -> terms("_id", body.path("values"));
      case "terms" -> terms(subject(body).getKey(), subject(body).getValue());
      case "term" -> terms(subject(body).getKey(), value(body));
      case "prefix" -> prefix(subject(body).getKey(), value(body).asText());
      case "range" ->
          anyTerm(subject(body).getKey(), field -> range(field, subject(body).getValue()));
      case "match" -> match(subject(body).getKey(), subject(body).getValue());
      case "exists" -> exists(body.path("field").asText());
      default -> throw ErrorReplyException.unknownQuery(clause.getKey());
    };
  }

  private Predicate<Document> bool(JsonNode body) {
    List<Predicate<Document>> filters = clauses(body, "filter");
    List<Predicate<Document>> musts = clauses(body, "must");
    List<Predicate<Document>> exclusions = clauses(body, "must_not");
    List<Predicate<Document>> options = clauses(body, "should");
    boolean optionsAlone = filters.isEmpty() && musts.isEmpty() && !options.isEmpty();
    int fewest = body.path("minimum_should_match").asInt(optionsAlone ? 1 : 0);
    return document ->
        filters.stream().allMatch(clause -> clause.test(document))
            && musts.stream().allMatch(clause -> clause.test(document))
            && exclusions.stream().noneMatch(clause -> clause.test(document))
            && options.stream().filter(clause -> clause.test(document)).count() >= fewest;
  }

  private List<Predicate<Document>> clauses(JsonNode body, String kind) {
    return Json.elements(body.path(kind)).stream().map(this::compile).toList();
  }

  private Predicate<Document> terms(String name, JsonNode wanted) {
    if (wanted.isObject()) {
      throw ErrorReplyException.unsupported("a terms lookup");
    }
    List<JsonNode> values = Json.elements(wanted);
    if (name.equals("_id") || name.equals("_index")) {
      Set<String> texts = values.stream().map(JsonNode::asText).collect(Collectors.toSet());
      return document -> texts.contains(name.equals("_id") ? document.id() : index.name());
    }
    return anyTerm(
        name,
        field -> {
          // A value is a span, as a date without a time is a whole day.
          NavigableMap<Term, Term> spans = new TreeMap<>();
          values.forEach(
              value -> spans.put(field.queried(value, "", false), field.queried(value, "", true)));
          return term -> {
            Map.Entry<Term, Term> span = spans.floorEntry(term);
            return span != null && span.getValue().compareTo(term) >= 0;
          };
        });
  }

  /** Any of the words, or all of them. A field that is not text has one, its whole value. */
  private Predicate<Document> match(String name, JsonNode body) {
    body.fieldNames()
        .forEachRemaining(
            option -> {
              if (!OPTIONS.contains(option) && !MATCH_OPTIONS.contains(option)) {
                throw ErrorReplyException.unsupported("the match option [" + option + "]");
              }
            });
    JsonNode text = body.isObject() ? body.path("query") : body;
    Field field = index.mapping().find(name).orElse(null);
    if (field == null || !field.isText()) {
      return terms(name, text);
    }
    Set<String> wanted = field.words(text.asText());
    boolean needsAll = body.path("operator").asText().equalsIgnoreCase("and");
    return document -> {
      Set<String> found = new HashSet<>();
      field.terms(document).forEach(value -> found.addAll(field.words(value.text())));
      found.retainAll(wanted);
      return !found.isEmpty() && (!needsAll || found.size() == wanted.size());
    };
  }

  private Predicate<Document> prefix(String name, String prefix) {
    return anyTerm(name, field -> term -> term.text().startsWith(prefix));
  }

  private static Predicate<Term> range(Field field, JsonNode bounds) {
    String format = bounds.path("format").asText("");
    Predicate<Term> within = term -> true;
    for (Map.Entry<String, JsonNode> entry : bounds.properties()) {
      String operator = entry.getKey();
      if (OPTIONS.contains(operator) || operator.equals("format") || entry.getValue().isNull()) {
        continue;
      }
      if (!operator.matches("[gl]te?")) {
        throw ErrorReplyException.unsupported("the range option [" + operator + "]");
      }
      Term bound = field.queried(entry.getValue(), format, operator.matches("gt|lte"));
      int side = operator.startsWith("g") ? 1 : -1;
      int least = operator.endsWith("e") ? 0 : 1;
      within = within.and(term -> Integer.signum(term.compareTo(bound)) * side >= least);
    }
    return within;
  }

  private Predicate<Document> exists(String name) {
    if (name.equals("_id") || name.equals("_index")) {
      return document -> true;
    }
    Optional<Field> field = index.mapping().find(name);
    if (field.isEmpty()) {
      return document -> false;
    }
    JsonNode children = field.get().definition().path("properties");
    return children
        .propertyStream()
        .map(child -> exists(name + "." + child.getKey()))
        .reduce(Predicate::or)
        .orElse(field.get()::existsIn);
  }

  /** An unmapped field matches nothing. Nor does {@code _ignored}: the mock indexes every value. */
  private Predicate<Document> anyTerm(String name, Function<Field, Predicate<Term>> condition) {
    Optional<Field> field = index.mapping().find(name);
    if (field.isEmpty()) {
      return document -> false;
    }
    Predicate<Term> test = condition.apply(field.get());
    return document -> field.get().terms(document).stream().anyMatch(test);
  }

  /** The value of a {@code term} or {@code prefix} query, in its short or its long form. */
  private static JsonNode value(JsonNode body) {
    JsonNode value = subject(body).getValue();
    if (value.path("case_insensitive").asBoolean()) {
      throw ErrorReplyException.unsupported("a query that ignores case");
    }
    return value.isObject() ? value.path("value") : value;
  }

  /** The one member that is not an option: the kind of a query, or the field of its body. */
  private static Map.Entry<String, JsonNode> subject(JsonNode object) {
    return object
        .propertyStream()
        .filter(member -> !OPTIONS.contains(member.getKey()) || member.getValue().isContainerNode())
        .findFirst()
        .or(() -> object.propertyStream().findFirst())
        .orElseThrow(() -> ErrorReplyException.invalid("an empty query"));
  }
}
