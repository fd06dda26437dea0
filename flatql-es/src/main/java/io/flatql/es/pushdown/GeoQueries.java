package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import org.jspecify.annotations.Nullable;

/**
 * Translates bounds on a point's coordinates, and on its distance. The index holds rounded points,
 * so a query is exact only outside a narrow band round its border, which is its guard.
 */
final class GeoQueries {
  static final double MOST_LATITUDE = 90;
  static final double MOST_LONGITUDE = 180;

  /** A little more than the step to which the index rounds a coordinate. */
  private static final double ERROR_DEGREES = 2e-7;

  private GeoQueries() {}

  /** The documents for which the test has the wanted value; null unless it is such a bound. */
  static @Nullable GradedQuery translate(
      @Nullable ValueTest test, boolean wanted, FieldScope scope, IndexLimits limits) {
    if (!(test instanceof ValueTest.Between range) || !limits.allows(Capability.RICH_QUERIES)) {
      return null;
    }
    GeoDistance distance = GeoDistance.of(range.operand(), scope.fields()::get).orElse(null);
    if (distance != null) {
      double near = distance.threshold(range::reachesLower);
      double far = distance.threshold(value -> !range.keepsUnderUpper(value));
      return graded(
          distance.field(), ring(distance, near, far, 1), ring(distance, near, far, -1), wanted);
    }
    if (range.operand().type() != ScalarType.DOUBLE) {
      return null;
    }
    double low = value(range.lower(), Double.NEGATIVE_INFINITY);
    double high = value(range.upper(), Double.POSITIVE_INFINITY);
    if (Double.isNaN(low) || Double.isNaN(high)) {
      return null;
    }
    MappedField field =
        range.operand() instanceof Symbol column ? scope.fields().get(column) : null;
    return field != null && field.isGeoPoint() && holdsCells(field)
        ? graded(
            field,
            strip(field, low - ERROR_DEGREES, high + ERROR_DEGREES),
            strip(field, low + ERROR_DEGREES, high - ERROR_DEGREES),
            wanted)
        : null;
  }

  /** Whether the index has the points that the documents have, and no others. */
  static boolean holdsCells(MappedField field) {
    return field.isIndexed() && field.nullValue() == null && field.origin().isInSource();
  }

  /** For a test that can hold only in the outer area, and that surely holds in the inner one. */
  private static GradedQuery graded(
      MappedField field, JsonNode outer, JsonNode inner, boolean wanted) {
    return new GradedQuery(
        wanted ? outer : Dsl.and(Dsl.exists(field.name()), Dsl.not(inner)),
        outer.equals(inner) ? Dsl.NONE : Dsl.and(outer, Dsl.not(inner)),
        null);
  }

  /** The documents whose nearest point is between the distances, widened by so many errors. */
  private static JsonNode ring(GeoDistance distance, double low, double high, int errors) {
    return Dsl.and(
        distance.within(Math.min(GeoDistance.MOST_METRES, high + errors * GeoDistance.error(high))),
        Dsl.not(
            distance.within(
                Math.min(GeoDistance.MOST_METRES, low - errors * GeoDistance.error(low)))));
  }

  /** The strip round the globe in which the field's coordinate is between the bounds. */
  private static JsonNode strip(MappedField field, double low, double high) {
    boolean isLatitude = field.type() == FieldType.LATITUDE;
    double most = isLatitude ? MOST_LATITUDE : MOST_LONGITUDE;
    double from = Math.max(low, -most);
    double to = Math.min(high, most);
    if (from >= to) {
      return Dsl.NONE;
    }
    ObjectNode box =
        Dsl.object()
            .put("bottom", isLatitude ? from : -MOST_LATITUDE)
            .put("top", isLatitude ? to : MOST_LATITUDE)
            .put("left", isLatitude ? -MOST_LONGITUDE : from)
            .put("right", isLatitude ? MOST_LONGITUDE : to);
    return Dsl.object(
        "geo_bounding_box", Dsl.object(field.name(), box).put("ignore_unmapped", true));
  }

  private static double value(ValueTest.@Nullable Bound bound, double absent) {
    return bound == null ? absent : ((Number) bound.value()).doubleValue();
  }
}
