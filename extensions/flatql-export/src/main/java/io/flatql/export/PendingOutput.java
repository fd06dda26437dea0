package io.flatql.export;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A file or folder that is written under a hidden name beside its target, and takes the target's
 * name only once it is complete. Closing it before that deletes what was written.
 */
public final class PendingOutput implements Closeable {
  static final String DRAFT_PREFIX = ".flatql-";

  private final Path target;
  private final boolean overwrite;
  private final Path draft;

  private PendingOutput(Path target, boolean overwrite) throws IOException {
    this.target = resolve(target);
    this.overwrite = overwrite;
    draft = hiddenSiblingOf(this.target);
    Files.createDirectories(Objects.requireNonNull(draft.getParent()));
  }

  /**
   * Prepares for one file, which the caller creates at {@link #draft}.
   *
   * @throws FileAlreadyExistsException if the target exists and may not be overwritten
   */
  public static PendingOutput file(Path target, boolean overwrite) throws IOException {
    requireReplaceableFile(target, overwrite);
    return new PendingOutput(target, overwrite);
  }

  static void requireReplaceableFile(Path target, boolean overwrite) throws IOException {
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new FileSystemException(target.toString(), null, "exists and is not a regular file");
    }
    if (!overwrite && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw exists(target);
    }
  }

  /** Prepares for a folder. Only an empty folder, or one that an export wrote, is ever replaced. */
  static PendingOutput folder(Path target, boolean overwrite) throws IOException {
    requireReplaceableFolder(target, overwrite);
    return folderBeside(target, overwrite);
  }

  /** Prepares for a folder without looking at the target. */
  static PendingOutput folderBeside(Path target, boolean overwrite) throws IOException {
    PendingOutput output = new PendingOutput(target, overwrite);
    Files.createDirectory(output.draft);
    return output;
  }

  /** Where to write. */
  public Path draft() {
    return draft;
  }

  /** Gives what was written the target's name. */
  public void publish() throws IOException {
    if (Files.isDirectory(draft)) {
      publishFolder();
      return;
    }
    // Otherwise a crash could leave the name on the disk without the contents.
    try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      written.force(true);
    }
    if (overwrite) {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.move(draft, target);
    }
  }

  @Override
  public void close() throws IOException {
    delete(draft);
  }

  private void publishFolder() throws IOException {
    requireReplaceableFolder(target, overwrite);
    replaceFolder(draft, target, hiddenSiblingOf(target));
  }

  /** The target's absolute name, which is the name of what it links to if it is a link. */
  static Path resolve(Path target) throws IOException {
    return Files.exists(target) ? target.toRealPath() : target.toAbsolutePath().normalize();
  }

  static Path hiddenSiblingOf(Path target) {
    return target.resolveSibling(DRAFT_PREFIX + UUID.randomUUID() + ".tmp");
  }

  /** Renames a folder. What had the name is moved aside, and deleted once the rename succeeded. */
  static void replaceFolder(Path source, Path target, Path aside) throws IOException {
    if (!Files.exists(target)) {
      Files.move(source, target);
      return;
    }
    Files.move(target, aside, StandardCopyOption.ATOMIC_MOVE);
    try {
      Files.move(source, target);
    } catch (IOException failure) {
      Files.move(aside, target);
      throw failure;
    }
    delete(aside);
  }

  static void requireFolderOrNothing(Path target) throws IOException {
    if (Files.exists(target) && !Files.isDirectory(target)) {
      throw new FileSystemException(target.toString(), null, "exists and is not a folder");
    }
  }

  static void requireReplaceableFolder(Path target, boolean overwrite) throws IOException {
    requireFolderOrNothing(target);
    if (!Files.exists(target)) {
      return;
    }
    if (overwrite && Journal.isIn(target)) {
      // This fails while another run holds it, which would go on writing into the new folder.
      Journal.open(target).close();
    }
    try (Stream<Path> contents = Files.walk(target.toRealPath()).skip(1)) {
      Optional<Path> kept = contents.filter(path -> !overwrite || !HiveLayout.owns(path)).findAny();
      if (kept.isPresent() && overwrite) {
        throw new FileSystemException(
            target.toString(), null, "is not overwritten, as no export wrote " + kept.get());
      }
      if (kept.isPresent()) {
        throw new FileAlreadyExistsException(
            target.toString(),
            null,
            "already exists. To keep its other partitions, add or replace only this export's"
                + " (partitions(ADD), or --partitions add). To delete all that it holds, allow"
                + " overwriting (overwrite(true), or --overwrite)");
      }
    }
  }

  private static FileAlreadyExistsException exists(Path target) {
    return new FileAlreadyExistsException(
        target.toString(),
        null,
        "already exists. Choose another name, or allow overwriting (overwrite(true), or --overwrite)");
  }

  static void delete(Path root) throws IOException {
    if (Files.exists(root)) {
      try (Stream<Path> paths = Files.walk(root)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
