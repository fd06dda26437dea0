package io.flatql.engine.trace;

/** How a request ended. */
public enum RequestOutcome {
  /** The reply has not come yet. */
  RUNNING,
  SUCCEEDED,
  /** The request failed, and was to be sent again. */
  RETRIED,
  FAILED,
  /** The statement stopped waiting for the reply. */
  ABANDONED
}
