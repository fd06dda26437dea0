package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toDouble;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.planner.type.ScalarType.DOUBLE;

import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Functions of positions on the globe. */
final class GeoFunctions extends FunctionGroup {
  /** The mean radius in metres, which Elasticsearch uses too. */
  private static final double EARTH_RADIUS = 6_371_008.7714;

  GeoFunctions() {
    super("Geography");
    SqlType doubles = new ListType(DOUBLE);
    declare(
            "geo_distance",
            "The metres from one latitude and longitude, or the nearest of several, to another. A geo_point field can stand for the first two, or one for each pair.")
        .add(
            Signature.of(DOUBLE, DOUBLE, DOUBLE, DOUBLE).returns(DOUBLE),
            strict(toDouble(row -> metres(row.real(0), row.real(1), row.real(2), row.real(3)))))
        .add(
            Signature.of(doubles, doubles, DOUBLE, DOUBLE).returns(DOUBLE),
            strict(toValue(GeoFunctions::fromNearest)));
  }

  private static @Nullable Double fromNearest(ArgumentRow row) {
    Double least = null;
    for (int i = 0; i < Math.min(row.size(0), row.size(1)); i++) {
      if (row.elements(0).get(row.start(0) + i) instanceof Double lat
          && row.elements(1).get(row.start(1) + i) instanceof Double lon) {
        double metres = metres(lat, lon, row.real(2), row.real(3));
        least = least == null ? metres : Math.min(least, metres);
      }
    }
    return least;
  }

  /** The haversine formula. */
  private static double metres(double lat, double lon, double otherLat, double otherLon) {
    if (Math.abs(lat) > 90 || Math.abs(otherLat) > 90) {
      throw invalid("A latitude is from -90 to 90, and geo_distance takes it before the longitude");
    }
    double north = Math.sin(Math.toRadians(otherLat - lat) / 2);
    double east = Math.sin(Math.toRadians(otherLon - lon) / 2);
    double haversine =
        north * north
            + Math.cos(Math.toRadians(lat)) * Math.cos(Math.toRadians(otherLat)) * east * east;
    return 2 * EARTH_RADIUS * Math.asin(Math.min(1, Math.sqrt(haversine)));
  }
}
