package io.flatql;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Works around a class loader leak in Java 17, which keeps a strong reference to the last record
 * class whose {@code equals}, {@code hashCode} or {@code toString} it has linked. Java 18 does not.
 */
final class RecordLinkageCache {
  private static final boolean CAN_PIN_THIS_LOADER =
      Runtime.version().feature() == 17
          && !ClassLoader.getSystemClassLoader().equals(RecordLinkageCache.class.getClassLoader());

  private RecordLinkageCache() {}

  /** Links those methods for a class of the JDK, which takes the place of FlatQL's last record. */
  static void evict() {
    if (!CAN_PIN_THIS_LOADER) {
      return;
    }
    MethodHandle getter = MethodHandles.identity(String.class);
    try {
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method, MethodHandle.class, String.class, "value", getter);
      }
    } catch (Throwable failure) {
      LoggerFactory.getLogger(FlatQL.class).debug("The JDK may keep FlatQL's classes", failure);
    }
  }
}
