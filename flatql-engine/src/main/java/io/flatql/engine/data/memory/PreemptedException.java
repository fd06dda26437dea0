package io.flatql.engine.data.memory;

/**
 * Tells a statement that has handed out no rows to free what it holds and start again, because
 * other statements need its memory first. It is no QueryException, so that nothing takes it for a
 * failure of the statement.
 */
public final class PreemptedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  PreemptedException() {
    super("Other statements need this statement's memory first");
  }
}
