package io.flatql.engine.source;

/**
 * Thrown by the operator of a read whose {@link Work} says that it may, when a reply shows that the
 * source cannot do the work after all. The engine drops the rows and plans otherwise.
 */
public final class GaveUpException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The reason is what the explain shows. */
  public GaveUpException(String reason) {
    super(reason, null, false, false);
  }
}
