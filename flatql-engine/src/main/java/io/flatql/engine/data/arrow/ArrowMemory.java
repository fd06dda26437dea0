package io.flatql.engine.data.arrow;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The JVM's off-heap memory for Arrow. Nothing of Arrow is loaded until this class is used. */
public final class ArrowMemory {
  // Sizes are not rounded up, so that what is allocated is what was reserved.
  private static final BufferAllocator ALLOCATOR =
      new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size);

  private ArrowMemory() {}

  /** The allocator of FlatQL's own buffers. Whoever keeps one reserves its size from the budget. */
  static BufferAllocator allocator() {
    return ALLOCATOR;
  }

  /** The bytes that FlatQL holds off the heap. */
  public static long allocated() {
    return ALLOCATOR.getAllocatedMemory();
  }

  /** Whether the JVM's and the container's limits leave room to keep that many more bytes. */
  public static boolean hasRoomFor(long bytes) {
    return allocated() + bytes <= Limit.BYTES;
  }

  /** Arrow's allocator is bound by no JVM setting, so the limits are applied here. */
  private static final class Limit {
    static final long BYTES = Math.min(directMemory(), spareMemory() / 2);

    private static long directMemory() {
      long configured = 0;
      if (ManagementFactory.getPlatformManagementInterfaces()
          .contains(HotSpotDiagnosticMXBean.class)) {
        HotSpotDiagnosticMXBean options =
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        configured = Long.parseLong(options.getVMOption("MaxDirectMemorySize").getValue());
      }
      return configured > 0 ? configured : Runtime.getRuntime().maxMemory();
    }

    /** What the container, or else the machine, has beyond the heap. */
    private static long spareMemory() {
      long total =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      return total - Runtime.getRuntime().maxMemory();
    }
  }
}
