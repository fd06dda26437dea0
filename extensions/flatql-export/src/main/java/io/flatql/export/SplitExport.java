package io.flatql.export;

import io.flatql.Column;
import io.flatql.ColumnType;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.Split;
import io.flatql.SplitBy;
import io.flatql.Splits;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a relation to a folder one split after another, so that an export that was interrupted can
 * be run again and goes on where it stopped. An instance is immutable.
 *
 * <p>Each file appears when it is complete, and {@code _SUCCESS} when all are. After a failure the
 * points in time are left open for the next run, until their keep-alive ends.
 *
 * <pre>{@code
 * Export.of(orders)
 *     .inSplits(SplitBy.interval("placed", "1 day"))
 *     .toFolder(Path.of("orders"), Partitioning.byInterval("placed", Period.DAY));
 * }</pre>
 */
public final class SplitExport {
  private static final String INTERVAL_PREFIX = "from-";

  private final Relation rows;
  private final SplitBy by;
  private final Format format;
  private final boolean overwrite;
  private final @Nullable PartitionMode partitions;
  private final boolean newerSnapshot;

  /**
   * What the export has written, whichever run wrote it.
   *
   * @param rows the rows in all its files
   * @param files how many files hold them
   * @param bytes the size of those files
   */
  public record Result(long rows, long files, long bytes) {}

  SplitExport(
      Relation rows,
      SplitBy by,
      Format format,
      boolean overwrite,
      @Nullable PartitionMode partitions,
      boolean newerSnapshot) {
    this.rows = rows;
    this.by = by;
    this.format = format;
    this.overwrite = overwrite;
    this.partitions = partitions;
    this.newerSnapshot = newerSnapshot;
  }

  /**
   * Whether an interrupted export whose snapshot has expired may finish from a newer one. Finished
   * intervals are then kept, so a row whose time has changed meanwhile may be missing or appear
   * twice. Parts of two snapshots do not fit together, and are all written again.
   */
  public SplitExport acceptNewerSnapshot(boolean accepted) {
    return new SplitExport(rows, by, format, overwrite, partitions, accepted);
  }

  /**
   * Starts or continues the export. If overwriting is allowed, it always starts afresh.
   *
   * <p>With {@link Export#partitions}, the splits are written to a hidden folder beside this one,
   * and their partitions move in once all are finished.
   *
   * @param levels the nested folders, outermost first. Each split writes one file to each folder
   *     that it has rows for
   * @throws FileAlreadyExistsException if the folder holds anything but an unfinished export,
   *     unless overwriting is allowed
   * @throws FlatQLException if the statement fails, cannot be split, or is not the one that the
   *     folder was begun with
   */
  public Result toFolder(Path folder, Partitioning... levels) throws IOException {
    List<Partitioning> nesting = List.of(levels);
    if (partitions == null) {
      return write(
          folder,
          nesting,
          () -> Files.write(folder.resolve(HiveLayout.SUCCESS_MARKER), new byte[0]));
    }
    PartitionMerge merge = new PartitionMerge(folder, partitions, nesting);
    Path staging = merge.stagingFolder();
    if (!Journal.isIn(staging)) {
      // A run that was killed just after its merge has left empty folders.
      PendingOutput.delete(staging);
    }
    Result result = write(staging, nesting, () -> merge.moveFrom(staging));
    PendingOutput.delete(staging);
    return result;
  }

  /** What makes the finished splits visible as a whole. It can be repeated after a failure. */
  private interface Publication {
    void publish() throws IOException;
  }

  private Result write(Path folder, List<Partitioning> nesting, Publication publication)
      throws IOException {
    if (overwrite || !Journal.isIn(folder)) {
      begin(folder, nesting);
    }
    try (Journal journal = Journal.open(folder)) {
      Splits splits = resume(journal, nesting);
      removeUnfinished(folder, journal.finished());
      for (Split split : pending(splits, journal)) {
        String file = fileName(split);
        journal.finish(
            file,
            new PartWriter(format, false)
                .write(WriteLayout.of(splits.relation(split), nesting), folder, file));
      }
      publication.publish();
      splits.close();
      return journal.end();
    }
  }

  private void begin(Path folder, List<Partitioning> nesting) throws IOException {
    try (PendingOutput output = PendingOutput.folder(folder, overwrite)) {
      Optional<Splits> abandoned = unfinishedIn(folder);
      Splits splits = rows.splits(by);
      try {
        var unused = WriteLayout.of(splits.relation(splits.list().get(0)), nesting);
        Journal.create(output.draft(), layout(splits, nesting), splits.encode());
        output.publish();
      } catch (IOException | RuntimeException failure) {
        splits.close();
        throw failure;
      }
      abandoned.ifPresent(Splits::close);
    }
  }

  /** The splits of an earlier run of this export. Those of another are left to expire. */
  private Optional<Splits> unfinishedIn(Path folder) throws IOException {
    if (!Journal.isIn(folder)) {
      return Optional.empty();
    }
    try (Journal journal = Journal.open(folder)) {
      return Optional.of(rows.resumeSplits(by, journal.splits()));
    } catch (FlatQLException another) {
      return Optional.empty();
    }
  }

  private Splits resume(Journal journal, List<Partitioning> nesting) throws IOException {
    Splits splits = rows.resumeSplits(by, journal.splits());
    if (!journal.hasLayout(layout(splits, nesting))) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER,
          "The folder was begun in another format or with other partitions. Use those, or overwrite it");
    }
    return canFinish(splits, journal) ? splits : replace(splits, journal);
  }

  private boolean canFinish(Splits splits, Journal journal) {
    try {
      if (!pending(splits, journal).isEmpty()) {
        splits.renew();
      }
      return true;
    } catch (FlatQLException failure) {
      if (failure.code() != FlatQLException.Code.SNAPSHOT_EXPIRED) {
        throw failure;
      }
      if (!newerSnapshot) {
        throw new FlatQLException(
            failure.code(),
            "The snapshot of the unfinished export has expired, or is another version's."
                + " Accept a newer snapshot for the rest of it, or overwrite the folder");
      }
      return false;
    }
  }

  private static Splits replace(Splits expired, Journal journal) throws IOException {
    expired.close();
    Splits newer = expired.onNewerSnapshot();
    try {
      if (!asStored(newer.columns()).equals(asStored(expired.columns()))) {
        throw new FlatQLException(
            FlatQLException.Code.SCHEMA_CHANGED,
            "The export was begun with the columns %s, which are now %s. Overwrite the folder"
                .formatted(expired.columns(), newer.columns()));
      }
      journal.restart(newer.encode(), file -> file.contains(INTERVAL_PREFIX));
      return newer;
    } catch (IOException | RuntimeException failure) {
      newer.close();
      throw failure;
    }
  }

  /** What files keep of columns. To them an IP or JSON is text, as it was to earlier releases. */
  private static List<?> asStored(List<Column> columns) {
    return columns.stream().map(column -> List.of(column.name(), asStored(column.type()))).toList();
  }

  private static List<?> asStored(ColumnType type) {
    return List.of(
        type.kind(),
        type.precision(),
        type.scale(),
        type.element().map(SplitExport::asStored),
        asStored(type.members()));
  }

  private List<Split> pending(Splits splits, Journal journal) {
    return splits.list().stream()
        .filter(split -> !journal.finished().contains(fileName(split)))
        .toList();
  }

  /** An interval's files have the same name in every snapshot. */
  private String fileName(Split split) {
    return HiveLayout.fileName(
        split
            .start()
            .map(start -> INTERVAL_PREFIX + start.toString().replace(":", ""))
            .orElse(Integer.toString(split.number())),
        format);
  }

  private String layout(Splits splits, List<Partitioning> nesting) {
    return format
        + nesting.stream()
            .map(level -> level.resolve(splits.columns()).expression())
            .collect(Collectors.joining(", ", " by ", ""));
  }

  /** Deletes what the split that was interrupted had written. */
  private static void removeUnfinished(Path folder, Set<String> finished) throws IOException {
    try (Stream<Path> contents = Files.walk(folder.toRealPath())) {
      for (Path file : contents.filter(Files::isRegularFile).filter(HiveLayout::owns).toList()) {
        String name = String.valueOf(file.getFileName());
        if (!name.equals(Journal.NAME) && !finished.contains(name)) {
          Files.delete(file);
        }
      }
    }
  }
}
