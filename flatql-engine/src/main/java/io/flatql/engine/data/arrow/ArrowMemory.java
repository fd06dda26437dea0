package io.flatql.engine.data.arrow;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The off-heap memory through which a batch passes on its way to or from Arrow. Arrow needs {@code
 * sun.misc.Unsafe}, which a JVM may deny. Nothing of Arrow is loaded until this class is used.
 */
public final class ArrowMemory {
  private static final Startup STARTUP = start();

  /** The allocator, or else the reason why Arrow could not start. */
  private record Startup(@Nullable BufferAllocator allocator, @Nullable Throwable failure) {}

  private ArrowMemory() {}

  /** Whether Arrow works in this JVM. */
  public static boolean isAvailable() {
    return STARTUP.allocator() != null;
  }

  /** Fails the statement unless Arrow works in this JVM. */
  public static void require() {
    allocator();
  }

  /** The bytes that FlatQL holds off the heap. */
  public static long allocated() {
    return allocator().getAllocatedMemory();
  }

  static BufferAllocator allocator() {
    BufferAllocator allocator = STARTUP.allocator();
    if (allocator == null) {
      throw new QueryException(
          ErrorCode.UNSUPPORTED,
          "Spilling and Arrow results need Apache Arrow 19 or later, which cannot start in this"
              + " JVM. It needs the module jdk.unsupported, and not"
              + " --sun-misc-unsafe-memory-access=deny",
          STARTUP.failure());
    }
    return allocator;
  }

  private static Startup start() {
    try {
      // Sizes are not rounded up, since no buffer ever grows.
      BufferAllocator allocator =
          new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size);
      try (ArrowBuf probe = allocator.buffer(Long.BYTES)) {
        probe.setLong(0, 0);
      }
      return new Startup(allocator, null);
    } catch (LinkageError | RuntimeException denied) {
      return new Startup(null, denied);
    }
  }
}
