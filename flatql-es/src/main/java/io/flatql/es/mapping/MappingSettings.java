package io.flatql.es.mapping;

import io.flatql.es.profile.IndexProfile;
import java.util.HashMap;
import java.util.Map;

/**
 * The index settings that change what a mapping means.
 *
 * @param sourceMode {@code stored}, {@code synthetic} or {@code disabled}
 * @param omitsVectors whether vectors are left out of {@code _source}
 * @param dropsFields whether new fields are left unmapped once the index has too many
 * @param maxTerms the most values in a {@code terms} query
 * @param lateDocuments those that have been found, by the name of the field
 */
public record MappingSettings(
    MappedField.Defaults defaults,
    String sourceMode,
    boolean omitsVectors,
    boolean dropsFields,
    int maxTerms,
    Map<String, LateDocuments> lateDocuments) {
  /** Reads flat settings, such as {@code index.mode}. */
  public static MappingSettings of(Map<String, String> settings) {
    IndexProfile index = new IndexProfile(settings);
    return new MappingSettings(
        new MappedField.Defaults(
            index.ignoreAbove(),
            index.ignoresMalformed(),
            index.coerces(),
            index.defaultIndexing()),
        index.sourceMode(),
        index.omitsVectors(),
        index.dropsFieldsOverLimit(),
        index.maxTermsCount(),
        Map.of());
  }

  public MappingSettings withLateDocuments(Map<String, LateDocuments> byField) {
    Map<String, LateDocuments> searchable = new HashMap<>(byField);
    searchable.replaceAll((field, late) -> late.listingAtMost(maxTerms));
    return new MappingSettings(
        defaults, sourceMode, omitsVectors, dropsFields, maxTerms, searchable);
  }
}
