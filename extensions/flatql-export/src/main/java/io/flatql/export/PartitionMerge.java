package io.flatql.export;

import io.flatql.FlatQLException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Moves the partitions of a finished export into a folder that holds those of earlier exports. */
final class PartitionMerge {
  private final Path target;
  private final PartitionMode mode;

  /** Refuses, before anything runs, what cannot be merged whatever the rows are. */
  PartitionMerge(Path target, PartitionMode mode, List<Partitioning> levels) throws IOException {
    if (levels.isEmpty()) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER,
          "To add or replace partitions, say how the folder is partitioned");
    }
    this.target = PendingOutput.resolve(target);
    this.mode = mode;
    requireFinishedFolder();
  }

  /** Where an export in splits gathers its partitions. The next run finds it by its name. */
  Path stagingFolder() {
    return target.resolveSibling(PendingOutput.DRAFT_PREFIX + target.getFileName() + ".unfinished");
  }

  /** Checks every partition, and then moves each. Called again, it moves those that are left. */
  void moveFrom(Path source) throws IOException {
    requireFinishedFolder();
    requireSameLayout(source);
    List<Path> partitions = partitionsOf(source);
    for (Path partition : partitions) {
      requireRoomFor(target.resolve(partition));
    }
    Path marker = Files.createDirectories(target).resolve(HiveLayout.SUCCESS_MARKER);
    Files.deleteIfExists(marker);
    for (Path partition : partitions) {
      Path destination = target.resolve(partition);
      Files.createDirectories(Objects.requireNonNull(destination.getParent()));
      PendingOutput.replaceFolder(
          source.resolve(partition), destination, PendingOutput.hiddenSiblingOf(target));
    }
    Files.write(marker, new byte[0]);
  }

  private void requireFinishedFolder() throws IOException {
    PendingOutput.requireFolderOrNothing(target);
    if (Journal.isIn(target)) {
      throw new FileSystemException(
          target.toString(), null, "holds an unfinished export. Finish that one first");
    }
  }

  private void requireRoomFor(Path partition) throws IOException {
    if (mode == PartitionMode.ADD && Files.exists(partition)) {
      throw new FileAlreadyExistsException(
          partition.toString(),
          null,
          "already exists, so no partition was added. Replace it (partitions(REPLACE), or"
              + " --partitions replace)");
    }
    PendingOutput.requireReplaceableFolder(partition, true);
  }

  /** Readers fail on a folder that mixes keys or formats, or miss some of its rows. */
  private void requireSameLayout(Path source) throws IOException {
    Optional<String> old = layoutOf(target);
    Optional<String> added = layoutOf(source);
    if (old.isPresent() && added.isPresent() && !old.equals(added)) {
      throw new FileSystemException(
          target.toString(),
          null,
          "holds %s, and this export writes %s. Use the same partitions and format, or another folder"
              .formatted(old.get(), added.get()));
    }
  }

  /** The path of one of the folder's files, with a star for each value and for the file's name. */
  private static Optional<String> layoutOf(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return Optional.empty();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(HiveLayout::isPart)
          .findAny()
          .map(folder::relativize)
          .map(PartitionMerge::pattern);
    }
  }

  private static String pattern(Path file) {
    StringJoiner names = new StringJoiner("/");
    file.forEach(name -> names.add(name.toString()));
    return names.toString().replaceAll("=[^/]*", "=*").replaceFirst("[^/]*(\\.\\w+)$", "*$1");
  }

  private static List<Path> partitionsOf(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(HiveLayout::isPart)
          .map(file -> folder.relativize(Objects.requireNonNull(file.getParent())))
          .distinct()
          .sorted()
          .toList();
    }
  }
}
