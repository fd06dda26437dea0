package io.flatql.es.client;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongPredicate;

/**
 * Collects a reply's body on one of the client's I/O threads, and drops one that there is no room
 * for. Running out of memory on that thread would end the application's client for good. A dropped
 * body is still read to its end, since the client shuns a node whose reply was broken off.
 */
final class ReplyBuffer {
  private static final byte[] EMPTY = new byte[0];

  private final LongPredicate hasRoomFor;
  private byte[] bytes = EMPTY;
  private volatile long length;
  private volatile boolean isDropped;

  /** A buffer that asks, with the length so far, each time before it keeps more. */
  ReplyBuffer(LongPredicate hasRoomFor) {
    this.hasRoomFor = hasRoomFor;
  }

  /** Starts on a body. The client receives another when it tries a further node. */
  void clear() {
    bytes = EMPTY;
    length = 0;
    isDropped = false;
  }

  /** Consumes all that the chunk has left. */
  void add(ByteBuffer chunk) {
    long start = length;
    long end = start + chunk.remaining();
    length = end;
    if (isDropped || !hasRoomFor.test(end)) {
      isDropped = true;
      bytes = EMPTY;
      chunk.position(chunk.limit());
      return;
    }
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(end, start + start / 2)));
    }
    chunk.get(bytes, (int) start, chunk.remaining());
  }

  /** Hands over the body, which is empty if it was dropped. */
  InputStream takeContent() {
    InputStream content = new ByteArrayInputStream(bytes, 0, keptLength());
    bytes = EMPTY;
    return content;
  }

  int keptLength() {
    return isDropped ? 0 : (int) length;
  }

  long length() {
    return length;
  }

  boolean isDropped() {
    return isDropped;
  }
}
