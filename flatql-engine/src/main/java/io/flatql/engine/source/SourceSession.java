package io.flatql.engine.source;

import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.catalog.ReplanException;

/**
 * One statement's view of a source. It outlives a {@link ReplanException}: the statement is bound
 * again through the same session, which by then knows better.
 */
public interface SourceSession extends Catalog, AutoCloseable {
  @Override
  SourceTable table(String name);

  /**
   * Waits for the checks that were sent beside the reads so far. The engine calls it before it
   * hands out rows or reports their end.
   *
   * @throws ReplanException if a table is not as the statement was bound to it
   */
  void confirm();

  /**
   * Looks again at the tables named so far, after the statement failed in a way that a stale or
   * unsampled schema could explain.
   *
   * @return whether anything is different, so that another attempt makes sense
   */
  boolean refresh();

  /** Frees what the source holds for the statement. It does not throw. */
  @Override
  void close();
}
