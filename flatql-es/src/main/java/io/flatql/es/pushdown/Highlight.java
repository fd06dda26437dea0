package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The handle of a column that lists the fragments of a field in which the words were found. */
public record Highlight(String field, ObjectNode options) implements SearchColumn {
  private static final String ENCODER = "encoder";
  private static final List<String> TAGS = List.of("pre_tags", "post_tags");
  private static final List<String> OPTIONS =
      Items.concat(
          TAGS,
          List.of(
              "boundary_scanner",
              "boundary_scanner_locale",
              ENCODER,
              "fragment_size",
              "max_analyzed_offset",
              "no_match_size",
              "number_of_fragments",
              "order",
              "require_field_match",
              "type"));

  public static Highlight of(String field, Map<String, String> written) {
    ObjectNode options = SearchOptions.of(written, OPTIONS, "highlight");
    TAGS.stream()
        .filter(written::containsKey)
        .forEach(tag -> options.putArray(tag).add(written.get(tag)));
    // The cluster would take any other word for "default", and so escape nothing.
    String encoder = written.getOrDefault(ENCODER, "html").toLowerCase(Locale.ROOT);
    if (!encoder.equals("html") && !encoder.equals("default")) {
      throw new QueryException(
          ErrorCode.INVALID_STATEMENT, "The encoder of highlight is html, or default for none");
    }
    return new Highlight(field, options.put(ENCODER, encoder));
  }

  /**
   * The part of a search that asks for highlights. It has a query of its own, because the cluster
   * would also mark the words of whichever other conditions were pushed.
   *
   * @param columns all the columns of the scan, among which are its searches
   */
  public static JsonNode section(List<Highlight> highlights, Collection<TableColumn> columns) {
    ObjectNode section = Dsl.object();
    ObjectNode fields = section.putObject("fields");
    for (Highlight highlight : highlights) {
      ObjectNode options = highlight.options().deepCopy();
      JsonNode encoder = options.remove(ENCODER);
      JsonNode earlierEncoder = section.replace(ENCODER, encoder);
      JsonNode earlierOptions = fields.replace(highlight.field(), options);
      if ((earlierEncoder != null && !earlierEncoder.equals(encoder))
          || (earlierOptions != null && !earlierOptions.equals(options))) {
        throw new QueryException(
            ErrorCode.UNSUPPORTED,
            "The highlights of one table must have one encoder, and those of one field the same options");
      }
    }
    List<JsonNode> searches = new ArrayList<>();
    for (TableColumn column : columns) {
      if (column.handle() instanceof PredicateColumn predicate && predicate.isHighlighted()) {
        searches.add(predicate.query());
      }
    }
    return section.set("highlight_query", Dsl.or(searches));
  }
}
