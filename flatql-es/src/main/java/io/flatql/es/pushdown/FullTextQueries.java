package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.collect.Items;
import java.util.List;

/** The queries of MATCH and its kin. Words that a field cannot hold match nothing. */
public final class FullTextQueries {
  private static final List<String> COMMON =
      List.of(
          "analyzer",
          "auto_generate_synonyms_phrase_query",
          "boost",
          "fuzzy_transpositions",
          "lenient",
          "minimum_should_match");
  private static final List<String> ONE_FIELD =
      Items.concat(
          COMMON,
          List.of(
              "fuzziness",
              "fuzzy_rewrite",
              "max_expansions",
              "operator",
              "prefix_length",
              "zero_terms_query"));
  private static final List<String> SEVERAL_FIELDS =
      Items.concat(ONE_FIELD, List.of("slop", "tie_breaker", "type"));
  private static final List<String> PHRASE =
      List.of("analyzer", "boost", "slop", "zero_terms_query");
  private static final List<String> ANY_SYNTAX =
      Items.concat(
          COMMON,
          List.of(
              "analyze_wildcard",
              "default_operator",
              "fuzzy_max_expansions",
              "fuzzy_prefix_length",
              "quote_field_suffix"));
  private static final List<String> SIMPLE_SYNTAX = Items.concat(ANY_SYNTAX, List.of("flags"));
  private static final List<String> FULL_SYNTAX =
      Items.concat(
          ANY_SYNTAX,
          List.of(
              "allow_leading_wildcard",
              "default_field",
              "enable_position_increments",
              "escape",
              "fuzziness",
              "fuzzy_rewrite",
              "max_determinized_states",
              "phrase_slop",
              "quote_analyzer",
              "rewrite",
              "tie_breaker",
              "time_zone",
              "type"));

  private static final int MOST_PARENTHESES = 16;

  private FullTextQueries() {}

  public static JsonNode of(SourcePredicate.Match match) {
    SourcePredicate.SearchedField first = match.fields().get(0);
    boolean isOneField =
        match.fields().size() == 1 && first.boost() == 1 && !first.name().contains("*");
    return switch (match.syntax()) {
      case MATCH ->
          isOneField && ONE_FIELD.containsAll(match.options().keySet())
              ? Dsl.onField("match", first.name(), lenient(parameters(match, ONE_FIELD)))
              : onFields("multi_match", match, parameters(match, SEVERAL_FIELDS));
      case MATCH_PHRASE ->
          isOneField
              ? Dsl.onField("match_phrase", first.name(), parameters(match, PHRASE))
              : onFields("multi_match", match, parameters(match, PHRASE).put("type", "phrase"));
      case SIMPLE_QUERY_STRING ->
          onFields(
              "simple_query_string",
              match,
              parameters(match, SIMPLE_SYNTAX).put("query", shallow(match.text())));
    };
  }

  public static JsonNode of(SourcePredicate.QueryString search) {
    return Dsl.object(
        "query_string",
        SearchOptions.of(search.options(), FULL_SYNTAX, "QUERY_STRING")
            .put("query", search.query()));
  }

  private static ObjectNode parameters(SourcePredicate.Match match, List<String> allowed) {
    return SearchOptions.of(match.options(), allowed, match.syntax().name())
        .put("query", match.text());
  }

  /** The node parses parentheses by recursion, so a text with very many loses them. */
  private static String shallow(String text) {
    return text.chars().filter(character -> character == '(').count() > MOST_PARENTHESES
        ? text.replace('(', ' ')
        : text;
  }

  private static JsonNode onFields(
      String type, SourcePredicate.Match match, ObjectNode parameters) {
    ArrayNode fields = parameters.putArray("fields");
    match.fields().forEach(field -> fields.add(field.toString()));
    return Dsl.object(type, lenient(parameters));
  }

  private static ObjectNode lenient(ObjectNode parameters) {
    return parameters.has("lenient") ? parameters : parameters.put("lenient", true);
  }
}
