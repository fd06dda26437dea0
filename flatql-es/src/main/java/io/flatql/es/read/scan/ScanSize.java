package io.flatql.es.read.scan;

/**
 * About how large a scan is.
 *
 * @param bytesPerRow as a random sample of the scan showed it, or 0 if none was taken
 */
public record ScanSize(long rows, long bytesPerRow) {
  /** The size of a part of the scan. */
  public ScanSize withRows(long count) {
    return new ScanSize(count, bytesPerRow);
  }
}
