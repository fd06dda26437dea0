package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code geo_distance} from a {@code geo_point} field to a fixed point. The cluster's
 * distances differ a little from the engine's, since it rounds points to a centimetre and takes its
 * cosines from a table.
 *
 * @param unit how many metres make one of what the expression gives, such as 1,000 for kilometres
 */
public record GeoDistance(MappedField field, double lat, double lon, double unit) {
  private static final double NEAR_METRES = 1_000_000;
  private static final double ERROR_NEAR = 0.05;
  private static final double ERROR_FAR = 2;

  /** The distance that the expression computes, if it is one that the cluster can compute too. */
  public static Optional<GeoDistance> of(
      Expr expr, Function<Symbol, @Nullable MappedField> fields) {
    if (expr instanceof Call division
        && division.is(BuiltIn.DIVIDE)
        && division.arguments().get(1) instanceof Literal divisor
        && divisor.value() instanceof Double unit
        && unit >= 1
        && unit <= NEAR_METRES) {
      return of(division.arguments().get(0), fields)
          .filter(metres -> metres.unit == 1)
          .map(metres -> new GeoDistance(metres.field, metres.lat, metres.lon, unit));
    }
    if (!(expr instanceof Call call && call.is(BuiltIn.GEO_DISTANCE))) {
      return Optional.empty();
    }
    List<Expr> arguments = call.arguments();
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
        ? Optional.of(new GeoDistance(latitude, lat, lon, 1))
        : Optional.empty();
  }

  /** The most metres by which the cluster's figure for about that distance can be off. */
  public static double error(double metres) {
    return metres < NEAR_METRES ? ERROR_NEAR : ERROR_FAR;
  }

  /** The key of a sort that puts the nearest first, and documents without a point last. */
  public JsonNode nearestFirst() {
    return Dsl.object("_geo_distance", fromOrigin().put("order", "asc"));
  }

  /** Matches the documents with a point at most that far away, by the cluster's measure. */
  JsonNode within(double metres) {
    return metres <= 0
        ? Dsl.NONE
        : Dsl.object("geo_distance", fromOrigin().put("distance", metres));
  }

  private ObjectNode fromOrigin() {
    return Dsl.object(field.name(), Dsl.object().put("lat", lat).put("lon", lon))
        .put("ignore_unmapped", true);
  }
}
