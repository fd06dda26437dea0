package io.flatql.export;

import io.flatql.Explain;

/**
 * What an export wrote.
 *
 * @param rows the rows in all its files
 * @param files how many files hold them
 * @param bytes the size of those files
 * @param explain how the statement ran
 */
public record ExportResult(long rows, long files, long bytes, Explain explain) {
  /** The figures, without the explain. */
  @Override
  public String toString() {
    return "ExportResult[rows=%d, files=%d, bytes=%d]".formatted(rows, files, bytes);
  }
}
