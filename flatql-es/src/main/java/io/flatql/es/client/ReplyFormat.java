package io.flatql.es.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.smile.SmileFactory;

/** The encodings of a reply. */
public enum ReplyFormat {
  JSON("application/json"),
  SMILE("application/smile"),
  /** An Arrow IPC stream, which only ES|QL sends. */
  ARROW("application/vnd.apache.arrow.stream");

  private static final StreamReadConstraints ANY_STRING =
      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
  private static final ObjectMapper JSON_MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(ANY_STRING)
              .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
              .build());
  private static final ObjectMapper SMILE_MAPPER =
      new ObjectMapper(SmileFactory.builder().streamReadConstraints(ANY_STRING).build());

  private final String mediaType;

  ReplyFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  static ReplyFormat ofContentType(String contentType) {
    if (contentType.contains("smile")) {
      return SMILE;
    }
    return contentType.contains("arrow") ? ARROW : JSON;
  }

  String mediaType() {
    return mediaType;
  }

  /** Reads this format; for Arrow, the JSON in which its errors come. */
  ObjectMapper mapper() {
    return this == SMILE ? SMILE_MAPPER : JSON_MAPPER;
  }
}
