package io.flatql.export;

/**
 * What an export does with its own partitions in a folder that holds others, which stay as they
 * are. A partition is an innermost folder that the statement has rows for.
 */
public enum PartitionMode {
  /** Adds them. If one of them exists, the export fails and adds none. */
  ADD,
  /** Adds them, each in place of the partition of its name, if there is one. */
  REPLACE
}
