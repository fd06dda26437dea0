package io.flatql.es.decode;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the value of a {@code geo_point} field, in every spelling that Elasticsearch accepts. */
public final class GeoPoints {
  private static final Pattern WELL_KNOWN_TEXT =
      Pattern.compile("(?i)\\s*POINT\\s*\\(\\s*(\\S+)\\s+([^\\s)]+)(?:\\s+[^\\s)]+)?\\s*\\)\\s*");
  private static final String GEOHASH_DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";
  private static final int LONGEST_GEOHASH = 12;

  /** A position in degrees. */
  record Point(double lat, double lon) {}

  private GeoPoints() {}

  /**
   * The values that each spell one point. An array of numbers is one, and any other holds several.
   */
  public static List<JsonNode> split(JsonNode value) {
    if (value.isArray() && !value.path(0).isNumber()) {
      List<JsonNode> points = new ArrayList<>();
      value.forEach(element -> points.addAll(split(element)));
      return points;
    }
    return value.isNull() ? List.of() : List.of(value);
  }

  /** The point, or null if the value is malformed. */
  static @Nullable Point parse(JsonNode value) {
    try {
      if (value.isArray()) {
        return point(value.path(1).asText(), value.path(0).asText());
      }
      if (value.has("coordinates")) {
        return parse(value.get("coordinates"));
      }
      if (value.has("geohash")) {
        return geohash(value.get("geohash").asText());
      }
      return value.isTextual()
          ? parseText(value.asText())
          : point(value.path("lat").asText(), value.path("lon").asText());
    } catch (NumberFormatException notANumber) {
      return null;
    }
  }

  private static @Nullable Point parseText(String text) {
    Matcher wellKnown = WELL_KNOWN_TEXT.matcher(text);
    if (wellKnown.matches()) {
      return point(wellKnown.group(2), wellKnown.group(1));
    }
    String[] parts = text.split(",", -1);
    return parts.length == 1 ? geohash(text) : parts.length > 3 ? null : point(parts[0], parts[1]);
  }

  /** Elasticsearch takes a geohash for the south-west corner of its cell. */
  private static @Nullable Point geohash(String hash) {
    double[] corner = {-180, -90};
    double[] size = {360, 180};
    int axis = 0;
    for (int i = 0; i < Math.min(hash.length(), LONGEST_GEOHASH); i++) {
      int digit = GEOHASH_DIGITS.indexOf(hash.charAt(i));
      if (digit < 0) {
        return null;
      }
      for (int bit = 4; bit >= 0; bit--, axis ^= 1) {
        size[axis] /= 2;
        corner[axis] += (digit >> bit & 1) * size[axis];
      }
    }
    return hash.isEmpty() ? null : new Point(corner[1], corner[0]);
  }

  private static @Nullable Point point(String latitude, String longitude) {
    double lat = Double.parseDouble(latitude);
    double lon = Double.parseDouble(longitude);
    if (!Double.isFinite(lat) || !Double.isFinite(lon)) {
      return null;
    }
    // Under ignore_malformed, Elasticsearch wraps a point that is out of range round the globe.
    lat = wrapped(lat);
    return Math.abs(lat) > 90
        ? new Point(Math.copySign(180, lat) - lat, wrapped(lon + 180))
        : new Point(lat, wrapped(lon));
  }

  private static double wrapped(double degrees) {
    return Math.abs(degrees) <= 180 ? degrees : Math.IEEEremainder(degrees, 360);
  }
}
