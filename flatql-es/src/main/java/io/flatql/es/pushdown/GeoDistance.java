package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.expression.ChainBounds;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.ScaledDistance;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code geo_distance} from a {@code geo_point} field to a fixed point. The cluster's
 * distances differ a little from the engine's, since it rounds points to a centimetre and takes its
 * cosines from a table.
 *
 * @param metres the call
 * @param scale makes the value of the expression round the call, such as whole kilometres
 */
public record GeoDistance(
    MappedField field, double lat, double lon, Call metres, ChainBounds scale) {
  /** Farther than any two points are apart. */
  static final double MOST_METRES = 21_000_000;

  private static final double MILLIMETRES = 1_000;
  private static final double NEAR_METRES = 1_000_000;
  private static final double ERROR_NEAR = 0.05;
  private static final double ERROR_FAR = 2;

  /** The distance that the expression computes, if it is one that the cluster can compute too. */
  public static Optional<GeoDistance> of(
      Expr expr, Function<Symbol, @Nullable MappedField> fields) {
    return ScaledDistance.of(expr).flatMap(distance -> of(distance, fields));
  }

  private static Optional<GeoDistance> of(
      ScaledDistance distance, Function<Symbol, @Nullable MappedField> fields) {
    ChainBounds scale = new ChainBounds(distance.scale());
    List<Expr> arguments = distance.metres().arguments();
    MappedField latitude = arguments.get(0) instanceof Symbol column ? fields.apply(column) : null;
    MappedField longitude = arguments.get(1) instanceof Symbol column ? fields.apply(column) : null;
    return latitude != null
            && longitude != null
            && latitude.type() == FieldType.LATITUDE
            && longitude.type() == FieldType.LONGITUDE
            && latitude.name().equals(longitude.name())
            && GeoQueries.holdsCells(latitude)
            && arguments.get(2) instanceof Literal first
            && first.value() instanceof Double lat
            && arguments.get(3) instanceof Literal second
            && second.value() instanceof Double lon
            && Math.abs(lat) <= GeoQueries.MOST_LATITUDE
            && Math.abs(lon) <= GeoQueries.MOST_LONGITUDE
            && scale.over(0.0, MOST_METRES) instanceof ChainBounds.Between
        ? Optional.of(new GeoDistance(latitude, lat, lon, distance.metres(), scale))
        : Optional.empty();
  }

  /** The most metres by which the cluster's figure for about that distance can be off. */
  public static double error(double metres) {
    return metres < NEAR_METRES ? ERROR_NEAR : ERROR_FAR;
  }

  /** Whether the expression is less at the first distance than at the second. */
  public boolean isLess(double distance, double other) {
    return ValueScale.compare(valueAt(distance), valueAt(other)) < 0;
  }

  /**
   * The distance, to a millimetre, from which on the expression passes a test that only greater
   * values pass. It is infinite if all distances pass, or none.
   */
  double threshold(Predicate<Object> test) {
    if (test.test(valueAt(0))) {
      return Double.NEGATIVE_INFINITY;
    }
    if (!test.test(valueAt(MOST_METRES))) {
      return Double.POSITIVE_INFINITY;
    }
    long failing = 0;
    long passing = (long) (MOST_METRES * MILLIMETRES);
    while (passing - failing > 1) {
      long middle = (failing + passing) / 2;
      if (test.test(valueAt(middle / MILLIMETRES))) {
        passing = middle;
      } else {
        failing = middle;
      }
    }
    return passing / MILLIMETRES;
  }

  private Object valueAt(double distance) {
    double possible = Math.max(0, distance);
    return ((ChainBounds.Between) scale.over(possible, possible)).least();
  }

  /** The key of a sort that puts the nearest first, and documents without a point last. */
  public JsonNode nearestFirst() {
    return Dsl.object("_geo_distance", fromOrigin().put("order", "asc"));
  }

  /** Matches the documents with a point at most that far away, by the cluster's measure. */
  JsonNode within(double radius) {
    return radius <= 0
        ? Dsl.NONE
        : Dsl.object("geo_distance", fromOrigin().put("distance", radius));
  }

  private ObjectNode fromOrigin() {
    return Dsl.object(field.name(), Dsl.object().put("lat", lat).put("lon", lon))
        .put("ignore_unmapped", true);
  }
}
