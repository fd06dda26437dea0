package io.flatql.es.client;

import io.flatql.engine.data.memory.MemoryAccount;
import io.flatql.engine.data.memory.Reservation;
import io.flatql.engine.trace.RequestPurpose;

/** Counts the reply to one request, from its first byte until the statement reads it. */
final class ReplyMemory implements AutoCloseable {
  /** A reply is held by the client, and once more while it is decoded. */
  private static final int COPIES = 2;

  /** The statement's starting charge covers a smaller reply. */
  private static final long GRAIN = 16 << 10;

  private static final long LOWEST_LIMIT = 8 << 20;
  private static final long HIGHEST_LIMIT = 1 << 30;

  private final Reservation memory;
  private final long limit;
  private final long reservedBySender;
  private volatile boolean wasWaitedFor;

  ReplyMemory(Request request, MemoryAccount account) {
    this.memory = account.reserve("reply");
    long share = account.statement().budget().limit() / 4;
    this.limit =
        Math.min(request.replyLimit(), Math.max(LOWEST_LIMIT, Math.min(HIGHEST_LIMIT, share)));
    // These replies must never be dropped: others may share them, or they outlast the statement.
    boolean isVital =
        request.purpose() == RequestPurpose.POINT_IN_TIME
            || request.purpose() == RequestPurpose.SCHEMA_CHECK;
    this.reservedBySender = isVital ? limit : request.reservedBytes();
  }

  /** The length past which a reply is too large, however much memory is free. */
  long limit() {
    return limit;
  }

  /** Whether a reply of this length may be kept. It does not wait. */
  boolean tryHold(long length) {
    long charge = chargeFor(length);
    return length <= limit
        && (charge <= memory.size() || memory.tryCoverNow(charge) || wasWaitedFor);
  }

  /** Waits for room for a reply that was dropped, which is then certain to be kept. */
  void awaitRoomFor(long length) {
    memory.cover(chargeFor(length));
    wasWaitedFor = true;
  }

  @Override
  public void close() {
    memory.close();
  }

  private long chargeFor(long length) {
    return COPIES * (Math.max(0, length - reservedBySender) / GRAIN * GRAIN);
  }
}
