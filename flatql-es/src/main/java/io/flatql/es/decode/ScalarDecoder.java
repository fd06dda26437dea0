package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.io.IOException;

/** Collects the strings, numbers, booleans or dates of a field. */
final class ScalarDecoder extends FieldDecoder {
  private final MappedField field;
  private final VectorBuilder values;
  private final ValueReader reader;

  /** Whether a fraction may have lost its spelling, which is what such a field indexes. */
  private final boolean distrustsFractions;

  ScalarDecoder(Target target) {
    super(target);
    field = target.field();
    SqlType type = field.type().sqlType();
    values = VectorBuilder.of(type, target.capacity());
    reader = ValueReaders.of(field, values, target.spelling() != ValueForm.INDEXED);
    distrustsFractions = target.spelling() == ValueForm.FILTERED && !type.isNumeric();
  }

  @Override
  void readElement(JsonParser parser) throws IOException {
    if (distrustsFractions && mayBeRespelt(parser)) {
      target.faults().noteRespelling();
      return;
    }
    try {
      if (reader.read(parser)) {
        return;
      }
    } catch (ArithmeticException outOfRange) {
      throw target.faults().unreadable(field, "it is out of range for " + target.element());
    }
    // A flattened key that holds an object has no value itself.
    if (!field.ignoresMalformed() && field.type() != FieldType.FLATTENED_KEY) {
      throw target.faults().malformed(field, JsonText.of(parser));
    }
    parser.skipChildren();
  }

  /** Elasticsearch prints the latest instant that a doc value can hold as null. */
  @Override
  void readNull() {
    if (target.spelling() == ValueForm.INDEXED && field.type() == FieldType.DATE_NANOS) {
      ((LongVector.Builder) values).append(Long.MAX_VALUE);
    }
  }

  @Override
  int elementCount() {
    return values.length();
  }

  @Override
  Vector elements() {
    try {
      return Casts.convert(values.build(), target.element());
    } catch (QueryException outOfRange) {
      throw new QueryException(
          outOfRange.code(),
          "%s is date_nanos in other indices of the table, which holds only the years 1678 to 2261: %s. Filter such dates out, or query the indices apart"
              .formatted(field.name(), outOfRange.getMessage()),
          outOfRange);
    }
  }

  /** Filtering also turns -0 into 0. */
  private boolean mayBeRespelt(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    return token == JsonToken.VALUE_NUMBER_FLOAT
        || (token == JsonToken.VALUE_NUMBER_INT
            && values.type() == ScalarType.VARCHAR
            && parser.getText().equals("0"));
  }
}
