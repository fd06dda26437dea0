package io.flatql.es.mapping;

import java.util.Map;

/**
 * One index behind a table.
 *
 * @param uuid tells the index from an earlier one of the same name
 * @param maxResultWindow the most hits in a page
 * @param maxTermsCount the most values in a {@code terms} query
 * @param maxDocValueFields the most {@code docvalue_fields} in a search
 * @param isMock whether the test kit's mocked client serves it
 */
public record ConcreteIndex(
    String name,
    String uuid,
    int shards,
    int maxResultWindow,
    int maxTermsCount,
    int maxDocValueFields,
    boolean isMock,
    IndexMapping mapping) {

  /** Reads flat settings, such as {@code index.uuid}. */
  public static ConcreteIndex of(String name, Map<String, String> settings, IndexMapping mapping) {
    return new ConcreteIndex(
        name,
        settings.getOrDefault("index.uuid", name),
        MappingSettings.number(settings.getOrDefault("index.number_of_shards", "1")),
        MappingSettings.number(settings.getOrDefault("index.max_result_window", "10000")),
        MappingSettings.number(settings.getOrDefault("index.max_terms_count", "65536")),
        MappingSettings.number(settings.getOrDefault("index.max_docvalue_fields_search", "100")),
        Boolean.parseBoolean(settings.get("index.flatql.mock")),
        mapping);
  }
}
