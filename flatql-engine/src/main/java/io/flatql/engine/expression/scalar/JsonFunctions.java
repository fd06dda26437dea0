package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toBoolean;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.costly;
import static io.flatql.engine.expression.scalar.Implementation.seeingNulls;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_LIST;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.JSON;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.cast.JsonValues;
import io.flatql.engine.expression.cast.ValueText;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.text.JsonPath;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Functions that read and build JSON. */
final class JsonFunctions extends FunctionGroup {
  private static final Signature.Parameters DOCUMENT = Signature.of(VARCHAR);
  private static final SqlType ENTRIES =
      new ListType(
          new StructType(
              List.of(
                  new StructType.Field("key", VARCHAR),
                  new StructType.Field("value", JSON),
                  new StructType.Field("type", VARCHAR))));

  JsonFunctions() {
    super("JSON functions");
    declareReaders();
    declareBuilders();
  }

  /** What a function gives for the value at a path, and where there is none. */
  private record Reading(
      SqlType type, Function<JsonNode, @Nullable Object> present, @Nullable Object absent) {
    Reading(SqlType type, Function<JsonNode, @Nullable Object> present) {
      this(type, present, null);
    }

    @Nullable Object of(JsonNode document, JsonPath path, boolean asList, ArgumentRow row) {
      List<JsonNode> found = path.find(document, row.limits());
      if (!asList && path.hasWildcard()) {
        throw invalid("A JSON path with a wildcard must be a constant, and not in a list");
      }
      if (!asList) {
        return found.isEmpty() ? absent : present.apply(found.get(0));
      }
      List<@Nullable Object> values = new ArrayList<>();
      for (JsonNode node : found) {
        Object value = present.apply(node);
        row.willProduce(value instanceof String text ? text.length() : Long.BYTES);
        values.add(value);
      }
      return values;
    }
  }

  private void declareReaders() {
    atPath(
            "json_extract",
            "The JSON at a path such as $.a[0], or a key or an index.",
            new Reading(JSON, JsonNode::toString))
        .alias("json_extract_path");
    atPath(
            "json_extract_string",
            "The value at a path such as $.a[0], or a key or an index, as plain text.",
            new Reading(VARCHAR, JsonValues::plainText))
        .alias("json_extract_path_text", "jsonextractstring");
    atPath(
        "json_value",
        "The JSON text of the string, number or boolean at a path, and otherwise NULL.",
        new Reading(
            VARCHAR, node -> node.isContainerNode() || node.isNull() ? null : node.toString()));
    atPath(
        "json_exists",
        "Whether a path leads to a value.",
        new Reading(BOOLEAN, node -> true, false));
    whole(
        "json_type",
        "OBJECT, ARRAY, VARCHAR, UBIGINT, BIGINT, DOUBLE, BOOLEAN or NULL.",
        new Reading(VARCHAR, JsonFunctions::typeOf));
    whole(
        "json_keys",
        "The keys of an object, or none for another value.",
        new Reading(TEXTS, node -> Items.map(node.properties(), Map.Entry::getKey)));
    whole(
        "json_array_length",
        "The length of an array, or 0 for another value.",
        new Reading(BIGINT, node -> node.isArray() ? node.size() : 0));
    declare("json_entries", "The rows of json_each, as a list of (key, value, type).")
        .add(DOCUMENT.returns(ENTRIES), costly(call -> toValue(JsonFunctions::members)));
    declare("json_valid", "Whether the text is JSON.")
        .add(
            DOCUMENT.returns(BOOLEAN),
            costly(call -> toBoolean(row -> JsonValues.isValid(row.text(0)))));
    declare(
            "json_contains",
            "Whether the second JSON is, or is a part of, some value in the first.")
        .add(
            DOCUMENT.and(VARCHAR).returns(BOOLEAN),
            costly(call -> toBoolean(row -> contains(parse(row, 0), parse(row, 1), row.limits()))));
  }

  private void declareBuilders() {
    declare("json", "The JSON of a text, without spaces.")
        .add(DOCUMENT.returns(JSON), costly(call -> toValue(row -> parse(row, 0).toString())));
    declare("to_json", "A value as JSON. A text becomes a string, and a struct an object.")
        .alias("json_quote", "row_to_json", "array_to_json")
        .add(Signature.of(ANY).returns(JSON), strict(toValue(row -> write(row, 0))));
    Implementation array = seeingNulls(toValue(JsonFunctions::array));
    declare("json_array", "A JSON array of the arguments.")
        .alias("json_build_array", "jsonb_build_array")
        .add(Signature.none().returns(JSON), array)
        .add(Signature.of(ANY).repeated().returns(JSON), array);
    Implementation object = seeingNulls(toValue(JsonFunctions::object));
    declare("json_object", "A JSON object of keys and values in turn.")
        .alias("json_build_object", "jsonb_build_object")
        .add(Signature.none().returns(JSON), object)
        .add(
            Signature.of(VARCHAR).and(ANY).repeated().returns("JSON", JsonFunctions::objectType),
            object);
    declare("json_from_entries", "A JSON object of a list of (key, value) rows.")
        .add(
            Signature.of(ANY_LIST).returns("JSON", JsonFunctions::entriesType),
            strict(toValue(JsonFunctions::entries)));
    declare(
            "json_merge_patch",
            "The first JSON with the changes of the second, as RFC 7396 applies them.")
        .add(
            DOCUMENT.and(VARCHAR).returns(JSON),
            seeingNulls(
                toValue(
                    row ->
                        row.isNull(1)
                            ? null
                            : row.isNull(0)
                                ? parse(row, 1).toString()
                                : patch(parse(row, 0), parse(row, 1)))));
  }

  /** Declares a function whose path may be left out. */
  private void whole(String name, String help, Reading reading) {
    atPath(name, help, reading)
        .add(
            DOCUMENT.returns(reading.type()),
            costly(call -> toValue(row -> reading.present().apply(parse(row, 0)))));
  }

  private Declaration<Implementation> atPath(String name, String help, Reading reading) {
    SqlType type = reading.type();
    Implementation one =
        costly(
            call -> {
              PreparedArgument<JsonPath> path =
                  new PreparedArgument<>(call, JsonFunctions::path, 1);
              boolean asList = !call.type().equals(type);
              return toValue(row -> reading.of(parse(row, 0), path.get(row), asList, row));
            });
    return declare(name, help)
        .add(
            DOCUMENT
                .and(Parameter.constant(Parameter.of(VARCHAR)))
                .returns(
                    type + ", or a list for a wildcard",
                    arguments ->
                        constant(arguments, 1) instanceof String path && hasWildcard(path)
                            ? new ListType(type)
                            : type),
            one)
        .add(DOCUMENT.and(VARCHAR).returns(type), one)
        .add(DOCUMENT.and(BIGINT).returns(type), one)
        .add(
            DOCUMENT.and(CONSTANT_TEXTS).returns(new ListType(type)),
            costly(call -> atEach(call, reading)));
  }

  private static boolean hasWildcard(String path) {
    return (path.contains("*") || path.contains("..")) && new JsonPath(path).hasWildcard();
  }

  private static Kernel atEach(Call call, Reading reading) {
    List<JsonPath> paths =
        constant(call.arguments(), 1) instanceof List<?> texts
            ? Items.map(texts, text -> new JsonPath(Objects.toString(text, "$[")))
            : List.of();
    return toValue(
        row -> {
          JsonNode document = parse(row, 0);
          row.willProduce((double) paths.size() * row.size(0));
          List<@Nullable Object> values = new ArrayList<>();
          paths.forEach(path -> values.add(reading.of(document, path, false, row)));
          return values;
        });
  }

  private static JsonPath path(ArgumentRow row) {
    return new JsonPath(row.type(1) == VARCHAR ? row.text(1) : "$[" + row.integer(1) + "]");
  }

  private static JsonNode parse(ArgumentRow row, int argument) {
    return JsonValues.parse(row.text(argument));
  }

  /** An array's keys are its positions from 0. A lone value is one entry with no key. */
  private static List<Map<String, String>> members(ArgumentRow row) {
    JsonNode json = parse(row, 0);
    row.willProduce(row.size(0));
    row.limits().willBox(json.size());
    List<Map<String, String>> entries = new ArrayList<>();
    if (json.isObject()) {
      json.properties().forEach(member -> entries.add(entry(member.getKey(), member.getValue())));
    } else if (json.isArray()) {
      json.forEach(value -> entries.add(entry(Integer.toString(entries.size()), value)));
    } else {
      entries.add(Map.of("value", json.toString(), "type", typeOf(json)));
    }
    return entries;
  }

  private static Map<String, String> entry(String key, JsonNode value) {
    return Map.of("key", key, "value", value.toString(), "type", typeOf(value));
  }

  private static String typeOf(JsonNode node) {
    if (node.isIntegralNumber()) {
      boolean isUnsigned =
          node.bigIntegerValue().signum() >= 0 && node.bigIntegerValue().bitLength() <= Long.SIZE;
      return isUnsigned ? "UBIGINT" : node.canConvertToLong() ? "BIGINT" : "DOUBLE";
    }
    if (node.isContainerNode()) {
      return node.isArray() ? "ARRAY" : "OBJECT";
    }
    if (node.isNull()) {
      return "NULL";
    }
    return node.isNumber() ? "DOUBLE" : node.isBoolean() ? "BOOLEAN" : "VARCHAR";
  }

  private static boolean contains(JsonNode whole, JsonNode part, FunctionLimits limits) {
    return covers(whole, part, limits) || anyChild(whole, child -> contains(child, part, limits));
  }

  /** Whether a value has all the members or elements of another, or else equals it. */
  private static boolean covers(JsonNode whole, JsonNode part, FunctionLimits limits) {
    limits.willWork(1);
    if (whole.isObject() && part.isObject()) {
      return part.properties().stream()
          .allMatch(member -> covers(whole.path(member.getKey()), member.getValue(), limits));
    }
    return whole.isArray() && part.isArray()
        ? !anyChild(part, wanted -> !anyChild(whole, element -> covers(element, wanted, limits)))
        : whole.equals(part);
  }

  private static boolean anyChild(JsonNode node, Predicate<JsonNode> test) {
    for (JsonNode child : node) {
      if (test.test(child)) {
        return true;
      }
    }
    return false;
  }

  private static String patch(JsonNode target, JsonNode changes) {
    if (!changes.isObject()) {
      return changes.toString();
    }
    StringJoiner object = new StringJoiner(",", "{", "}");
    target.properties().stream()
        .filter(kept -> !changes.has(kept.getKey()))
        .forEach(kept -> object.add(member(kept.getKey(), kept.getValue().toString())));
    changes.properties().stream()
        .filter(change -> !change.getValue().isNull())
        .forEach(
            change ->
                object.add(
                    member(
                        change.getKey(), patch(target.path(change.getKey()), change.getValue()))));
    return object.toString();
  }

  private static String array(ArgumentRow row) {
    StringJoiner array = new StringJoiner(",", "[", "]");
    for (int i = 0; i < row.argumentCount(); i++) {
      array.add(write(row, i));
    }
    return array.toString();
  }

  private static SqlType objectType(List<Expr> arguments) {
    if (arguments.size() % 2 != 0) {
      throw new QueryException(ErrorCode.TYPE_MISMATCH, "json_object takes a value for each key");
    }
    return JSON;
  }

  private static String object(ArgumentRow row) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i < row.argumentCount(); i += 2) {
      if (!row.isNull(i)) {
        object.add(member(ValueText.format(row.vector(i), row.index()), write(row, i + 1)));
      }
    }
    return object.toString();
  }

  private static SqlType entriesType(List<Expr> arguments) {
    if (((ListType) arguments.get(0).type()).element() instanceof StructType entry
        && entry.fields().size() == 2) {
      return JSON;
    }
    throw new QueryException(
        ErrorCode.TYPE_MISMATCH, "json_from_entries takes a list of (key, value) rows");
  }

  private static String entries(ArgumentRow row) {
    StructVector entries = (StructVector) row.elements(0);
    Vector keys = entries.fields().get(0);
    Vector values = entries.fields().get(1);
    row.limits().willBox(row.size(0));
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int at = row.start(0); at < row.start(0) + row.size(0); at++) {
      if (!entries.isNull(at) && !keys.isNull(at)) {
        object.add(
            member(ValueText.format(keys, at), JsonValues.write(values.get(at), values.type())));
      }
    }
    return object.toString();
  }

  private static String member(String key, String json) {
    return JsonValues.write(key, VARCHAR) + ":" + json;
  }

  private static String write(ArgumentRow row, int argument) {
    Vector values = row.vector(argument);
    row.willProduce((double) values.byteSize(row.index(), 1));
    if (values instanceof ListVector) {
      row.limits().willBox(row.size(argument));
    }
    return JsonValues.write(values.get(row.index()), values.type());
  }
}
