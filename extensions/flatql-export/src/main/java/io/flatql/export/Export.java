package io.flatql.export;

import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.SplitBy;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes a relation to files, in bounded memory. An instance is immutable.
 *
 * <p>The target appears only when it is complete; after a failure it is as it was. Time-outs,
 * cancellation and progress are set on the relation. Repeated column names are told apart as {@link
 * ColumnNames#distinct} does.
 */
public final class Export {
  private static final String ONLY_PART = "0";

  private final Relation rows;
  private final @Nullable Format format;
  private final boolean overwrite;
  private final @Nullable PartitionMode partitions;

  private Export(
      Relation rows,
      @Nullable Format format,
      boolean overwrite,
      @Nullable PartitionMode partitions) {
    this.rows = rows;
    this.format = format;
    this.overwrite = overwrite;
    this.partitions = partitions;
  }

  /** An export that overwrites nothing. It writes Parquet, unless a file's name says otherwise. */
  public static Export of(Relation rows) {
    return new Export(rows, null, false, null);
  }

  /** The same export in this format, whatever the file's name. */
  public Export format(Format other) {
    return new Export(rows, other, overwrite, partitions);
  }

  /** Whether to replace an existing file, or a folder that holds nothing but an earlier export. */
  public Export overwrite(boolean allowed) {
    return new Export(rows, format, allowed, partitions);
  }

  /**
   * Makes {@link #toFolder} write only the partitions that the statement has rows for, and keep the
   * folder's others, even if overwriting is allowed.
   *
   * <pre>{@code
   * Export.of(yesterday).partitions(PartitionMode.REPLACE).toFolder(lake, byInterval("placed", DAY));
   * }</pre>
   */
  public Export partitions(PartitionMode mode) {
    return new Export(rows, format, overwrite, Objects.requireNonNull(mode));
  }

  /** The same export, written split by split to a folder, so that it survives an interruption. */
  public SplitExport inSplits(SplitBy by) {
    return new SplitExport(rows, by, folderFormat(), overwrite, partitions, false);
  }

  /**
   * Runs the relation into one file, in its order. Text is compressed if the name ends in {@code
   * .gz}.
   *
   * @throws FileAlreadyExistsException before anything runs, unless overwriting is allowed
   * @throws IllegalArgumentException if the name suits no format, or asks to compress Parquet or
   *     Arrow
   * @throws FlatQLException if the statement fails, or the format cannot hold one of its values
   */
  public ExportResult toFile(Path file) throws IOException {
    PendingOutput.requireReplaceableFile(file, overwrite);
    Format chosen = format == null ? Format.of(file) : format;
    Optional<TextFormat> text = chosen.text();
    if (text.isPresent()) {
      return TextFile.write(rows, text.get(), file, overwrite);
    }
    if (TextFile.isGzip(file)) {
      throw new IllegalArgumentException(
          "Only CSV and JSON Lines are gzipped, as in rows.csv.gz, and not " + file);
    }
    Path target = file.toAbsolutePath();
    return new PartWriter(chosen, overwrite)
        .write(
            WriteLayout.of(rows, List.of()),
            Objects.requireNonNull(target.getParent()),
            String.valueOf(target.getFileName()));
  }

  /**
   * Runs the relation into a Hive-style folder, with one file per partition and an empty {@code
   * _SUCCESS}.
   *
   * @param levels the nested folders, outermost first; with none, the folder holds one file
   * @throws FileAlreadyExistsException before anything runs, if the folder is not empty, unless
   *     overwriting is allowed or {@link #partitions} is set
   * @throws IllegalArgumentException if the format is text
   * @throws FlatQLException if the statement fails, or the format cannot hold one of its values
   */
  public ExportResult toFolder(Path folder, Partitioning... levels) throws IOException {
    if (partitions != null) {
      PartitionMerge merge = new PartitionMerge(folder, partitions, List.of(levels));
      try (PendingOutput output = PendingOutput.folderBeside(folder, false)) {
        ExportResult result = write(output.draft(), levels);
        merge.moveFrom(output.draft());
        return result;
      }
    }
    try (PendingOutput output = PendingOutput.folder(folder, overwrite)) {
      ExportResult result = write(output.draft(), levels);
      Files.createFile(output.draft().resolve(HiveLayout.SUCCESS_MARKER));
      output.publish();
      return result;
    }
  }

  private ExportResult write(Path folder, Partitioning[] levels) throws IOException {
    return new PartWriter(folderFormat(), false)
        .write(
            WriteLayout.of(rows, List.of(levels)),
            folder,
            HiveLayout.fileName(ONLY_PART, folderFormat()));
  }

  private Format folderFormat() {
    Format chosen = Objects.requireNonNullElse(format, Format.PARQUET);
    if (chosen.text().isPresent()) {
      throw new IllegalArgumentException("A folder holds Parquet or Arrow, and not " + chosen);
    }
    return chosen;
  }
}
