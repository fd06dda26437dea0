package io.flatql.es.mapping;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.io.Serializable;
import java.util.Collection;
import java.util.Locale;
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
    Set<LateField> lateFields)
    implements Serializable {
  private static final int LOGS_IGNORE_ABOVE = 8191;

  /** A field with its {@link MappedField#unindexedBelow}. */
  public record LateField(String name, long unindexedBelow) implements Serializable {}

  /** Reads flat settings, such as {@code index.mode}. */
  public static MappingSettings of(Map<String, String> settings) {
    String mode = settings.getOrDefault("index.mode", "standard");
    boolean isLogs = mode.equals("logsdb");
    int standardLimit = isLogs ? LOGS_IGNORE_ABOVE : MappedField.NO_LIMIT;
    String limit = settings.get("index.mapping.ignore_above");
    String malformed = settings.get("index.mapping.ignore_malformed");
    String standardSource = isLogs || mode.equals("time_series") ? "synthetic" : "stored";
    return new MappingSettings(
        new MappedField.Defaults(
            limit == null ? standardLimit : number(limit),
            malformed == null ? isLogs : Boolean.parseBoolean(malformed),
            Boolean.parseBoolean(settings.getOrDefault("index.mapping.coerce", "true"))),
        settings.getOrDefault("index.mapping.source.mode", standardSource).toLowerCase(Locale.ROOT),
        Boolean.parseBoolean(settings.get("index.mapping.exclude_source_vectors")),
        Boolean.parseBoolean(
            settings.getOrDefault(
                "index.mapping.total_fields.ignore_dynamic_beyond_limit", String.valueOf(isLogs))),
        Set.of());
  }

  /** These settings, for an index in which any string may have been ignored for its length. */
  public MappingSettings withLiftedLimit() {
    int limit = Math.min(defaults.ignoreAbove(), MappedField.LIFTED_LIMIT);
    return new MappingSettings(
        new MappedField.Defaults(limit, defaults.ignoresMalformed(), defaults.coerces()),
        sourceMode,
        omitsVectors,
        dropsFields,
        lateFields);
  }

  public MappingSettings withLateFields(Collection<LateField> fields) {
    return new MappingSettings(defaults, sourceMode, omitsVectors, dropsFields, Set.copyOf(fields));
  }

  static int number(String setting) {
    try {
      return Integer.parseInt(setting);
    } catch (NumberFormatException e) {
      throw new QueryException(
          ErrorCode.CLUSTER_ERROR,
          "Elasticsearch gave \"" + setting + "\" for a numeric index setting",
          e);
    }
  }
}
