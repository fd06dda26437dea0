package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * The handle of a column that lists which objects of a nested field match a query.
 *
 * @param name the name of the inner hits that say so
 * @param path the nested field
 */
public record MatchingObjects(String name, String path, JsonNode query) implements SearchColumn {
  /** The most inner hits that an index returns for a document, by default. */
  private static final int MOST_INNER_HITS = 100;

  /**
   * An optional clause that has each hit list its matching objects, and adds nothing to a score.
   */
  public JsonNode clause() {
    ObjectNode nested = Dsl.nested(path, query).deepCopy();
    nested
        .withObject("/nested/inner_hits")
        .put("name", name)
        .put("size", MOST_INNER_HITS)
        .put("_source", false);
    return Dsl.unscored(nested);
  }
}
