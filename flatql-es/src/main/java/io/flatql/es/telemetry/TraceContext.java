package io.flatql.es.telemetry;

import io.opentelemetry.context.Context;
import java.util.concurrent.Executor;

/**
 * Carries the caller's OpenTelemetry context to other threads, so that the client's spans join the
 * caller's trace. The client brings that library, but an application may leave it out.
 */
public final class TraceContext {
  private static final boolean IS_AVAILABLE = isAvailable();

  private TraceContext() {}

  /** An executor that runs its tasks on the given one, in the context that is current now. */
  public static Executor keptOn(Executor executor) {
    return IS_AVAILABLE ? Context.current().wrap(executor) : executor;
  }

  private static boolean isAvailable() {
    try {
      return Context.root() != null;
    } catch (NoClassDefFoundError absent) {
      return false;
    }
  }
}
