package io.flatql.engine.data.time;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import java.time.ZoneId;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds time zones by name. */
public final class Zones {
  private static final Map<String, String> NAMES = names();

  private Zones() {}

  /** The zone with this name, in any case, or null. */
  public static @Nullable ZoneId find(String name) {
    String known = NAMES.get(name.strip());
    return known == null ? null : ZoneId.of(known, ZoneId.SHORT_IDS);
  }

  public static ZoneId named(String name) {
    ZoneId zone = find(name);
    if (zone == null) {
      throw QueryException.unknown(
          ErrorCode.INVALID_VALUE, "time zone", name, NAMES.values(), Span.NONE);
    }
    return zone;
  }

  private static Map<String, String> names() {
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ZoneId.getAvailableZoneIds().forEach(name -> names.put(name, name));
    ZoneId.SHORT_IDS.keySet().forEach(name -> names.put(name, name));
    return names;
  }
}
