package io.flatql.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * The file in which an unfinished export notes its splits, and which of them are written. It only
 * grows, and an entry counts only if its end mark reached the disk. One run at a time holds it.
 */
final class Journal implements Closeable {
  static final String NAME = "_flatql_unfinished";

  private static final String LAYOUT = "layout";
  private static final String SPLITS = "splits";
  private static final String WRITTEN = "written";
  private static final String END_MARK = " ;";

  private final Path path;
  private final FileChannel file;
  private final Map<String, SplitExport.Result> written = new LinkedHashMap<>();
  private String layout = "";
  private String splits = "";

  private Journal(Path path, FileChannel file) {
    this.path = path;
    this.file = file;
  }

  static boolean isIn(Path folder) {
    return Files.exists(folder.resolve(NAME));
  }

  static void create(Path folder, String layout, String splits) throws IOException {
    Files.writeString(
        folder.resolve(NAME),
        entry(LAYOUT, URLEncoder.encode(layout, UTF_8)) + entry(SPLITS, splits),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.DSYNC);
  }

  static Journal open(Path folder) throws IOException {
    Path path = folder.resolve(NAME);
    Journal journal =
        new Journal(
            path,
            FileChannel.open(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DSYNC));
    try {
      journal.lock();
      journal.apply(new String(Channels.newInputStream(journal.file).readAllBytes(), UTF_8));
      return journal;
    } catch (IOException | RuntimeException failure) {
      journal.close();
      throw failure;
    }
  }

  boolean hasLayout(String other) {
    return layout.equals(URLEncoder.encode(other, UTF_8));
  }

  String splits() {
    return splits;
  }

  /** The names that the files of finished splits have. */
  Set<String> finished() {
    return written.keySet();
  }

  void finish(String fileName, ExportResult result) throws IOException {
    append(entry(fileName, new SplitExport.Result(result.rows(), result.files(), result.bytes())));
  }

  /** Goes on with other splits, keeping the finished files whose names pass the test. */
  void restart(String newSplits, Predicate<String> kept) throws IOException {
    StringBuilder entries = new StringBuilder(entry(SPLITS, newSplits));
    written.forEach((name, result) -> entries.append(kept.test(name) ? entry(name, result) : ""));
    append(entries.toString());
  }

  /** Deletes the journal, and gives its totals. */
  SplitExport.Result end() throws IOException {
    Files.delete(path);
    return new SplitExport.Result(
        total(SplitExport.Result::rows),
        total(SplitExport.Result::files),
        total(SplitExport.Result::bytes));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private long total(ToLongFunction<SplitExport.Result> figure) {
    return written.values().stream().mapToLong(figure).sum();
  }

  private void lock() throws IOException {
    boolean locked;
    try {
      locked = file.tryLock() != null;
    } catch (OverlappingFileLockException inThisJvm) {
      locked = false;
    }
    if (!locked) {
      throw new FileSystemException(
          path.toString(), null, "is in use by an export that still runs");
    }
  }

  private void append(String entries) throws IOException {
    Channels.newOutputStream(file).write(entries.getBytes(UTF_8));
    apply(entries);
  }

  private void apply(String entries) {
    entries.lines().filter(line -> line.endsWith(END_MARK)).forEach(line -> apply(line.split(" ")));
  }

  private void apply(String[] words) {
    switch (words[0]) {
      case LAYOUT -> layout = words[1];
      case SPLITS -> {
        splits = words[1];
        written.clear();
      }
      default ->
          written.put(
              words[1],
              new SplitExport.Result(
                  Long.parseLong(words[2]), Long.parseLong(words[3]), Long.parseLong(words[4])));
    }
  }

  private static String entry(String fileName, SplitExport.Result result) {
    return entry(
        WRITTEN, fileName + " " + result.rows() + " " + result.files() + " " + result.bytes());
  }

  /** Starts with the line break, which sets it apart from an entry that was cut short. */
  private static String entry(String kind, String text) {
    return "\n" + kind + " " + text + END_MARK;
  }
}
