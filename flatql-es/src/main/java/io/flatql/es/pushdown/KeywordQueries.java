package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.es.mapping.CodePoints;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.profile.Capability;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests of strings, on a field that indexes each of them whole. */
final class KeywordQueries {
  /** The cluster builds an automaton for a pattern or a bound, and refuses a large one. */
  private static final int LONGEST_PATTERN = 200;

  /** On a wildcard field each value costs older clusters an automaton and several clauses. */
  private static final int MOST_WILDCARD_TERMS = 64;

  private static final GradedQuery TOO_LONG =
      GradedQuery.notPushed("the text is too long for the cluster");

  private final MappedField field;
  private final IndexLimits limits;

  KeywordQueries(MappedField field, IndexLimits limits) {
    this.field = field;
    this.limits = limits;
  }

  GradedQuery translate(ValueTest test) {
    if (test instanceof ValueTest.OneOf oneOf) {
      return oneOf(oneOf.values());
    }
    if (field.hasNormalizer()) {
      return GradedQuery.notPushed(normalizerFlaw());
    }
    if (field.type() == FieldType.VERSION || field.type() == FieldType.ROUTING) {
      return GradedQuery.notPushed("the cluster can test " + field.name() + " only for equality");
    }
    if (!limits.allows(Capability.STRING_RANGES)) {
      return IndexLimits.REFUSED;
    }
    ValueTest.Matches matches = test.asMatches();
    if (test instanceof ValueTest.Like like && !(like.ignoresCase() && takesRegexes())) {
      return like(like);
    }
    if (matches != null && takesRegexes()) {
      return RegexQueries.translate(field.name(), matches, limits);
    }
    return test instanceof ValueTest.Between between && field.type() != FieldType.FLATTENED_KEY
        ? between(between)
        : GradedQuery.notPushed(
            "the cluster cannot test " + field.mappingType() + " fields that way");
  }

  /** Whether the text has no lone surrogate, which the cluster would read as another character. */
  static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      if (Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
        return false;
      }
    }
    return true;
  }

  private boolean takesRegexes() {
    return field.type() == FieldType.KEYWORD
        && field.isIndexed()
        && limits.allows(Capability.EXPENSIVE_QUERIES);
  }

  private GradedQuery oneOf(List<Object> values) {
    if (field.type() == FieldType.WILDCARD && values.size() > MOST_WILDCARD_TERMS) {
      return GradedQuery.notPushed(
          "so many values on a wildcard field cost the cluster too much memory");
    }
    List<JsonNode> terms = new ArrayList<>(values.size());
    for (Object value : values) {
      String text = (String) value;
      if (!isWellFormed(text) || !canFind(text, text.length())) {
        return GradedQuery.notPushed("the index of " + field.name() + " cannot hold such a value");
      }
      terms.add(TextNode.valueOf(text));
    }
    JsonNode query = Dsl.terms(field.name(), terms, limits.maxTerms());
    return field.hasNormalizer()
        ? GradedQuery.superset(query, normalizerFlaw())
        : GradedQuery.exact(query);
  }

  /** A flattened field indexes no key that holds an object, and drops long values without trace. */
  private boolean canFind(String start, int longest) {
    return field.type() != FieldType.FLATTENED_KEY
        || (!start.startsWith("{") && !start.startsWith("[") && longest <= field.ignoreAbove());
  }

  private GradedQuery between(ValueTest.Between test) {
    if (field.type() == FieldType.WILDCARD) {
      return GradedQuery.notPushed("a range on a wildcard field misses text outside ASCII");
    }
    if (field.origin() == ValueOrigin.RUNTIME && (isHigh(test.lower()) || isHigh(test.upper()))) {
      return GradedQuery.notPushed(
          "a runtime field compares text by UTF-16 units, not by code points");
    }
    ObjectNode range = Dsl.object();
    boolean fits = addBound(range, "gt", test.lower()) && addBound(range, "lt", test.upper());
    return fits ? GradedQuery.exact(Dsl.onField("range", field.name(), range)) : TOO_LONG;
  }

  private static boolean isHigh(ValueTest.@Nullable Bound bound) {
    return bound != null && !CodePoints.ordersAsUtf16((String) bound.value());
  }

  private static boolean addBound(ObjectNode range, String name, ValueTest.@Nullable Bound bound) {
    if (bound == null) {
      return true;
    }
    String text = (String) bound.value();
    range.put(bound.isIncluded() ? name + "e" : name, text);
    return fits(text);
  }

  private GradedQuery like(ValueTest.Like test) {
    TextPattern pattern = test.ignoresCase() ? test.pattern().foldingOnlyAscii() : test.pattern();
    String prefix = test.ignoresCase() ? "" : pattern.prefix();
    boolean isFlattened = field.type() == FieldType.FLATTENED_KEY;
    if (!fits(pattern.wildcard())) {
      return TOO_LONG;
    }
    if (field.type() == FieldType.WILDCARD
        && pattern.wildcard().codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
      return GradedQuery.notPushed("a pattern on a wildcard field misses characters such as emoji");
    }
    if (isFlattened && (prefix.isEmpty() || !canFind(prefix, MappedField.NO_LIMIT))) {
      return GradedQuery.notPushed("the cluster cannot match a pattern on a flattened field");
    }
    JsonNode starts =
        prefix.isEmpty()
            ? Dsl.exists(field.name())
            : Dsl.onField("prefix", field.name(), TextNode.valueOf(prefix));
    if (pattern.isPrefix() && !test.ignoresCase()) {
      return GradedQuery.exact(starts);
    }
    // An empty wildcard finds nothing, not even an empty text.
    if (isFlattened
        || pattern.wildcard().isEmpty()
        || !pattern.isSimpleEnough()
        || !limits.allows(Capability.EXPENSIVE_QUERIES)) {
      return GradedQuery.superset(
          prefix.isEmpty() ? Dsl.ALL : starts, "the cluster is not asked to match such a pattern");
    }
    ObjectNode wildcard = Dsl.object().put("value", pattern.wildcard());
    return test.ignoresCase()
        ? GradedQuery.superset(
            Dsl.onField("wildcard", field.name(), wildcard.put("case_insensitive", true)),
            "the cluster folds only the case of ASCII")
        : GradedQuery.exact(Dsl.onField("wildcard", field.name(), wildcard));
  }

  private static boolean fits(String text) {
    return text.length() <= LONGEST_PATTERN && isWellFormed(text);
  }

  private String normalizerFlaw() {
    return field.name() + " has a normalizer";
  }
}
