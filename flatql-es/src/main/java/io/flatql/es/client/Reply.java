package io.flatql.es.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * A successful reply, not yet decoded. Decode it on a thread of the statement: a callback on the
 * future that delivers it runs on one of the client's I/O threads.
 *
 * @param bytes the body
 * @param format the encoding that came, which need not be the one asked for
 * @param elapsed from sending the attempt that succeeded to its last byte
 * @param warnings the {@code Warning} headers
 * @param onRead frees the memory that was reserved for the reply until it is read
 */
public record Reply(
    byte[] bytes, ReplyFormat format, Duration elapsed, List<String> warnings, Runnable onRead) {

  /** A reply for which no memory is reserved. */
  public Reply(byte[] bytes, ReplyFormat format, Duration elapsed, List<String> warnings) {
    this(bytes, format, elapsed, warnings, () -> {});
  }

  @Override
  public byte[] bytes() {
    onRead.run();
    return bytes;
  }

  /** The failure to throw when reading from {@link #parser()} fails. */
  public static QueryException malformed(IOException cause) {
    return new QueryException(
        ErrorCode.CLUSTER_ERROR, "Elasticsearch sent a reply that cannot be decoded", cause);
  }

  /** A reply like this one, in the same format, that holds the tree. */
  public Reply withBody(JsonNode tree) {
    try {
      return new Reply(format.mapper().writeValueAsBytes(tree), format, elapsed, warnings);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  public int byteCount() {
    return bytes.length;
  }

  /** A new parser before the first token of a JSON or SMILE body. */
  public JsonParser parser() {
    onRead.run();
    return peek();
  }

  /** The same, for a look at a reply that its statement has yet to read. */
  public JsonParser peek() {
    try {
      return format.mapper().createParser(bytes);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** Parses a JSON or SMILE body, on each call. */
  public JsonNode tree() {
    try {
      return format.mapper().readValue(bytes(), JsonNode.class);
    } catch (IOException e) {
      throw malformed(e);
    }
  }
}
