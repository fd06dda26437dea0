package io.flatql.es.mapping;

import io.flatql.es.profile.IndexProfile;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/**
 * The index settings that change what a mapping means.
 *
 * @param sourceMode {@code stored}, {@code synthetic} or {@code disabled}
 * @param omitsVectors whether vectors are left out of {@code _source}
 * @param dropsFields whether new fields are left unmapped once the index has too many
 * @param lateFields those that some documents may have in {@code _source} alone
 */
public record MappingSettings(
    MappedField.Defaults defaults,
    String sourceMode,
    boolean omitsVectors,
    boolean dropsFields,
    Set<LateField> lateFields) {
  /** A field with its {@link MappedField#unindexedBelow}. */
  public record LateField(String name, long unindexedBelow) {}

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
        Set.of());
  }

  /** These settings, for an index in which any string may have been ignored for its length. */
  public MappingSettings withLiftedLimit() {
    int limit = Math.min(defaults.ignoreAbove(), MappedField.LIFTED_LIMIT);
    return new MappingSettings(
        new MappedField.Defaults(
            limit, defaults.ignoresMalformed(), defaults.coerces(), defaults.indexing()),
        sourceMode,
        omitsVectors,
        dropsFields,
        lateFields);
  }

  public MappingSettings withLateFields(Collection<LateField> fields) {
    return new MappingSettings(defaults, sourceMode, omitsVectors, dropsFields, Set.copyOf(fields));
  }
}
