package io.flatql.export;

import static org.apache.arrow.vector.types.Types.getMinorTypeForArrowType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The schema as Spark records it in a Parquet file's footer, and prefers it to Parquet's own. */
final class SparkSchema {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private SparkSchema() {}

  static Map<String, String> footer(Schema schema) {
    return Map.of(
        "org.apache.spark.sql.parquet.row.metadata",
        struct(schema.getFields()).toString(),
        // Without a version, Spark takes old dates to be of its earlier, Julian calendar.
        "org.apache.spark.version",
        "4.0.0");
  }

  private static JsonNode struct(List<Field> fields) {
    ObjectNode struct = JSON.objectNode().put("type", "struct");
    ArrayNode members = struct.putArray("fields");
    for (Field field : fields) {
      ObjectNode member = members.addObject().put("name", field.getName()).put("nullable", true);
      member.set("type", type(field));
      member.putObject("metadata");
    }
    return struct;
  }

  private static JsonNode type(Field field) {
    return switch (field.getType().getTypeID()) {
      case Struct -> struct(field.getChildren());
      case List ->
          JSON.objectNode()
              .put("type", "array")
              .put("containsNull", true)
              .set("elementType", type(field.getChildren().get(0)));
      default -> JSON.textNode(name(field.getType()));
    };
  }

  private static String name(ArrowType type) {
    if (type instanceof ArrowType.Decimal decimal) {
      return "decimal(" + decimal.getPrecision() + "," + decimal.getScale() + ")";
    }
    return switch (getMinorTypeForArrowType(type)) {
      case BIT -> "boolean";
      case TINYINT -> "byte";
      case SMALLINT -> "short";
      case INT, NULL -> "integer";
      // Spark 4.0 has no type for a time of day, so it reads the microseconds since midnight.
      case BIGINT, TIMEMICRO -> "long";
      case FLOAT4 -> "float";
      case FLOAT8 -> "double";
      case VARCHAR -> "string";
      case DATEDAY -> "date";
      case TIMESTAMPMICROTZ, TIMESTAMPNANOTZ -> "timestamp";
      case INTERVALMONTHDAYNANO -> "interval day to second";
      default -> throw new IllegalArgumentException("No Spark type stands for " + type);
    };
  }
}
