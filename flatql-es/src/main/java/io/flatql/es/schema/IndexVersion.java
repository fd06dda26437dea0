package io.flatql.es.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.profile.IndexProfile;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * What tells one state of an index's definition from another.
 *
 * @param settings those that bear on reading it, by flat name
 * @param extras the parts of the mapping that change columns without changing any mapped field
 * @param digest of the whole mapping
 */
record IndexVersion(Map<String, String> settings, String extras, UUID digest) {
  /** The {@code filter_path} that keeps the settings of a version. */
  static final String SETTINGS_FILTER =
      IndexProfile.SETTINGS.stream()
          .map(name -> "*.settings." + name + "*")
          .collect(Collectors.joining(","));

  /** The {@code filter_path} that keeps its extras. */
  static final String EXTRAS_FILTER = "*.mappings.runtime,*.mappings._meta";

  /** Reads one index's part of the reply that describes indices. */
  static IndexVersion of(JsonNode index) {
    byte[] mapping = index.path("mappings").toString().getBytes(StandardCharsets.UTF_8);
    return new IndexVersion(settingsOf(index), extrasOf(index), UUID.nameUUIDFromBytes(mapping));
  }

  static Map<String, String> settingsOf(JsonNode index) {
    return IndexProfile.of(index.path("settings")).settings();
  }

  static String extrasOf(JsonNode index) {
    return index.path("mappings").path("runtime") + "," + index.path("mappings").path("_meta");
  }
}
