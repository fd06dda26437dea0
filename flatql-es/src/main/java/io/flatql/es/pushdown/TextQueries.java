package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.profile.Capability;
import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tests of an analysed field. Its tokens narrow the search to a superset. A runtime field without a
 * script then has the node test the text in {@code _source} of those documents, which is exact.
 */
final class TextQueries {
  /** The node prints a number in {@code _source} its own way, and not as it was written. */
  private static final String NUMBER_CHARACTERS = "0123456789+-.eE";

  /**
   * The standard tokenizer cuts a word after 255 UTF-16 units, perhaps within the sought letters.
   */
  private static final String CUT_TOKEN = ".{120,}";

  private static final int SHORTEST_WORD = 3;
  private static final int LONGEST_WORD = 40;
  private static final int MOST_WORDS = 3;
  private static final int MOST_OPTIONS = 16;
  private static final RegexTree SPACE = RegexTree.letter(' ', LetterCase.KEPT);

  private final MappedField field;
  private final IndexLimits limits;

  TextQueries(MappedField field, IndexLimits limits) {
    this.field = field;
    this.limits = limits;
  }

  /** Whether the field is text with tokens to search. */
  boolean isSearchable() {
    return field.type() == FieldType.TEXT && IndexedField.isSearchable(field);
  }

  /** The documents in which some value passes the test. */
  GradedQuery passing(ValueTest test, String obstacle) {
    JsonNode candidates = candidates(test);
    GradedQuery tested = onSource(test);
    return tested == null || !tested.isPushed()
        ? GradedQuery.superset(candidates, obstacle)
        : GradedQuery.and(List.of(GradedQuery.exact(candidates), tested));
  }

  /** Matches at least the documents that pass the test, by their tokens alone. */
  JsonNode candidates(ValueTest test) {
    if (!isSearchable() || !limits.allows(Capability.RICH_QUERIES)) {
      return Dsl.ALL;
    }
    if (test instanceof ValueTest.OneOf oneOf) {
      return withTokensOf(oneOf.values());
    }
    ValueTest.Matches matches = test.asMatches();
    return matches != null
            && matches.options().size() <= MOST_OPTIONS
            && limits.allows(Capability.EXPENSIVE_QUERIES)
            && limits.hasStandardAnalyzer()
            && Set.of("standard", "default").contains(analyzer())
        ? Dsl.or(Items.map(matches.options(), this::withWordsOf))
        : Dsl.ALL;
  }

  private @Nullable GradedQuery onSource(ValueTest test) {
    if (!isSearchable()
        || field.origin() != ValueOrigin.SOURCE
        || !limits.allows(Capability.RUNTIME_FIELDS)
        || !limits.allows(Capability.EXPENSIVE_QUERIES)) {
      return null;
    }
    String name = SourceKeywords.of(field);
    if (test instanceof ValueTest.OneOf oneOf) {
      List<String> values = Items.map(oneOf.values(), String.class::cast);
      return values.stream()
              .allMatch(value -> KeywordQueries.isWellFormed(value) && !mayBeNumber(value))
          ? GradedQuery.exact(
              Dsl.terms(name, Items.map(values, TextNode::valueOf), limits.maxTerms()))
          : null;
    }
    ValueTest.Matches matches = test.asMatches();
    return matches == null
            || matches.options().stream()
                .anyMatch(
                    option ->
                        !option.equals(RegexTree.Sequence.EMPTY)
                            && option.mayMatchOnly(NUMBER_CHARACTERS))
        ? null
        : RegexQueries.translate(name, matches, limits);
  }

  private static boolean mayBeNumber(String text) {
    return !text.isEmpty() && text.chars().allMatch(each -> NUMBER_CHARACTERS.indexOf(each) >= 0);
  }

  /** The same text gives the same tokens under any analyzer, so an equal one has all of them. */
  private JsonNode withTokensOf(List<Object> values) {
    if (values.size() > IndexLimits.MOST_CLAUSES) {
      return Dsl.ALL;
    }
    List<JsonNode> matches = new ArrayList<>();
    for (Object value : values) {
      if (!KeywordQueries.isWellFormed((String) value)) {
        return Dsl.ALL;
      }
      ObjectNode match =
          Dsl.object()
              .put("query", (String) value)
              .put("operator", "and")
              .put("analyzer", analyzer())
              .put("zero_terms_query", "all")
              .put("auto_generate_synonyms_phrase_query", false);
      matches.add(Dsl.onField("match", field.name(), match));
    }
    return Dsl.or(matches);
  }

  /** The standard analyzer keeps a run of Latin letters and digits in one token, in lower case. */
  private JsonNode withWordsOf(RegexTree pattern) {
    if (!(pattern instanceof RegexTree.Sequence sequence)) {
      return pattern.equals(RegexTree.Choice.NOTHING) ? Dsl.NONE : Dsl.ALL;
    }
    List<RegexTree> parts = sequence.parts();
    List<JsonNode> words = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= parts.size() && words.size() < MOST_WORDS; end++) {
      if (end < parts.size() && isInWord(parts.get(end))) {
        continue;
      }
      if (end - start >= SHORTEST_WORD) {
        int cut = Math.min(end, start + LONGEST_WORD);
        words.add(
            withToken(
                parts.subList(start, cut),
                start == 0 || parts.get(start - 1).equals(SPACE),
                cut == parts.size() || parts.get(cut).equals(SPACE)));
      }
      start = end + 1;
    }
    return Dsl.and(words);
  }

  private JsonNode withToken(List<RegexTree> letters, boolean startsToken, boolean endsToken) {
    StringBuilder pattern = new StringBuilder(startsToken ? "" : ".*");
    for (RegexTree letter : letters) {
      List<Integer> cases = ((RegexTree.Letter) letter).cases();
      pattern.append(
          new RegexTree.Letter(cases.stream().map(Character::toLowerCase).distinct().toList())
              .syntax());
    }
    JsonNode whole = Dsl.regexp(field.name(), pattern + (endsToken ? "" : ".*"));
    return startsToken ? whole : Dsl.or(whole, Dsl.regexp(field.name(), CUT_TOKEN));
  }

  private static boolean isInWord(RegexTree part) {
    return part instanceof RegexTree.Letter letter
        && letter.cases().stream().anyMatch(each -> each <= 'z' && Character.isLetterOrDigit(each));
  }

  private String analyzer() {
    return field.definition().path("analyzer").asText("default");
  }
}
