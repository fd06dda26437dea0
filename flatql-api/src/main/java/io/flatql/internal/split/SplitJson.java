package io.flatql.internal.split;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.flatql.engine.split.SplitScheme;
import io.flatql.engine.split.SplitShare;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Records as one line of text: {@code {"version": 2, "value": ...}}, compressed and in Base64. A
 * record is the JSON object of its components, so a new component needs no change here.
 */
final class SplitJson {
  private static final int VERSION = 2;
  private static final ObjectMapper JSON = mapper();

  private SplitJson() {}

  private record Versioned(int version, JsonNode value) {}

  /** Writes a member of a sealed interface under the simple name of its class. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  private interface Tagged {}

  /** Keeps Jackson from taking a record's methods, such as {@code isEmpty}, for components. */
  private static final class ComponentsOnly extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean hasIgnoreMarker(AnnotatedMember member) {
      RecordComponent[] components = member.getDeclaringClass().getRecordComponents();
      return member instanceof AnnotatedMethod
          && (components == null
              || Stream.of(components).noneMatch(part -> part.getName().equals(member.getName())));
    }
  }

  static String encode(Record value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream compressed = new GZIPOutputStream(bytes)) {
      JSON.writeValue(compressed, new Versioned(VERSION, JSON.valueToTree(value)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
  }

  /** Undoes the Base64 and the compression. */
  static byte[] unpack(String text) {
    try (InputStream bytes =
        new GZIPInputStream(
            new ByteArrayInputStream(Base64.getUrlDecoder().decode(text.strip())))) {
      return bytes.readAllBytes();
    } catch (IOException | IllegalArgumentException failure) {
      throw unreadable(failure.toString());
    }
  }

  static <T extends Record> T read(byte[] json, Class<T> type) {
    try {
      Versioned document = JSON.readValue(json, Versioned.class);
      if (document.version() != VERSION) {
        throw unreadable("its format has version " + document.version() + ", not " + VERSION);
      }
      return JSON.treeToValue(document.value(), type);
    } catch (IOException failure) {
      throw unreadable(failure.toString());
    }
  }

  /** The record, or null if the JSON has other components than the record has. */
  static <T extends Record> @Nullable T readIfItFits(JsonNode json, Class<T> type) {
    try {
      return JSON.treeToValue(json, type);
    } catch (JsonProcessingException otherShape) {
      return null;
    }
  }

  static QueryException unreadable(String reason) {
    return new QueryException(
        ErrorCode.INVALID_PARAMETER,
        "The text is not what encode() gives in this version of FlatQL: " + reason);
  }

  private static ObjectMapper mapper() {
    SimpleModule module = new SimpleModule();
    writeAsText(module, Instant.class, Instant::parse);
    writeAsText(module, Duration.class, Duration::parse);
    for (Class<?> sealed : List.of(SqlType.class, SplitScheme.class, SplitShare.class)) {
      module.setMixInAnnotation(sealed, Tagged.class);
      for (Class<?> member : sealed.getPermittedSubclasses()) {
        module.registerSubtypes(new NamedType(member, member.getSimpleName()));
      }
    }
    return JsonMapper.builder()
        .annotationIntrospector(new ComponentsOnly())
        .addModule(module)
        .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
        .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
        .build();
  }

  private static <T> void writeAsText(
      SimpleModule module, Class<T> type, Function<String, T> parser) {
    module.addSerializer(type, ToStringSerializer.instance);
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return parser.apply(json.getText());
          }
        });
  }
}
