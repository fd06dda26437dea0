package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.ScalarType;
import java.io.IOException;

/** Collects the latitudes or the longitudes of a {@code geo_point} field. */
final class CoordinateDecoder extends FieldDecoder {
  private final DoubleVector.Builder values;

  CoordinateDecoder(Target target) {
    super(target);
    values = (DoubleVector.Builder) VectorBuilder.of(ScalarType.DOUBLE, target.capacity());
  }

  @Override
  void read(JsonParser parser) throws IOException {
    readElement(parser);
  }

  @Override
  void readElement(JsonParser parser) throws IOException {
    MappedField field = target.field();
    for (JsonNode written : GeoPoints.split(JsonText.tree(parser))) {
      GeoPoints.Point point = GeoPoints.parse(written);
      if (point != null) {
        values.append(field.type() == FieldType.LATITUDE ? point.lat() : point.lon());
      } else if (!field.ignoresMalformed()) {
        throw target.faults().malformed(field, written.toString());
      }
    }
  }

  @Override
  int elementCount() {
    return values.length();
  }

  @Override
  Vector elements() {
    return Casts.convert(values.build(), target.element());
  }
}
