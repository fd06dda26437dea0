package io.flatql.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.Closeable;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The file in which an unfinished export notes its splits, and which of them are written. It only
 * grows, by a line of JSON at a time, and a line counts only if all of it reached the disk. One run
 * at a time holds it.
 */
final class Journal implements Closeable {
  static final String NAME = "_flatql_unfinished";

  private static final int VERSION = 2;
  private static final String VERSION_1_END = " ;";
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * The journals that this JVM holds. On POSIX, closing any channel to a file drops the process's
   * lock on it, so a second run must be refused before it opens one.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  /**
   * One line.
   *
   * @param splits new splits, which make the files of earlier lines unfinished again
   * @param written finished splits, by the name of their files
   */
  private record Entry(
      int version,
      @Nullable String layout,
      @Nullable String splits,
      Map<String, SplitExport.Result> written) {}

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
        line(new Entry(VERSION, layout, splits, Map.of())),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.DSYNC);
  }

  static Journal open(Path folder) throws IOException {
    Path path = folder.resolve(NAME).toRealPath();
    if (!HELD.add(path)) {
      throw inUse(path);
    }
    Journal journal;
    try {
      journal =
          new Journal(
              path,
              FileChannel.open(
                  path,
                  StandardOpenOption.READ,
                  StandardOpenOption.WRITE,
                  StandardOpenOption.DSYNC));
    } catch (IOException | RuntimeException failure) {
      HELD.remove(path);
      throw failure;
    }
    try {
      journal.lock();
      journal.read();
      return journal;
    } catch (IOException | RuntimeException failure) {
      journal.close();
      throw failure;
    }
  }

  boolean hasLayout(String other) {
    return layout.equals(other);
  }

  String splits() {
    return splits;
  }

  /** The names that the files of finished splits have. */
  Set<String> finished() {
    return written.keySet();
  }

  void finish(String fileName, ExportResult result) throws IOException {
    SplitExport.Result totals =
        new SplitExport.Result(result.rows(), result.files(), result.bytes());
    append(new Entry(VERSION, null, null, Map.of(fileName, totals)));
  }

  /** Goes on with other splits, keeping the finished files whose names pass the test. */
  void restart(String newSplits, Predicate<String> kept) throws IOException {
    Map<String, SplitExport.Result> finished = new LinkedHashMap<>(written);
    finished.keySet().removeIf(kept.negate());
    append(new Entry(VERSION, null, newSplits, finished));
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
    try {
      file.close();
    } finally {
      HELD.remove(path);
    }
  }

  private long total(ToLongFunction<SplitExport.Result> figure) {
    return written.values().stream().mapToLong(figure).sum();
  }

  private void lock() throws IOException {
    try {
      if (file.tryLock() == null) {
        throw inUse(path);
      }
    } catch (OverlappingFileLockException inAnotherClassLoader) {
      throw inUse(path);
    }
  }

  private void read() throws IOException {
    String text = new String(Channels.newInputStream(file).readAllBytes(), UTF_8);
    for (String line : text.lines().toList()) {
      (line.startsWith("{") ? parse(line) : parseVersion1(line)).ifPresent(this::apply);
    }
  }

  private Optional<Entry> parse(String line) throws IOException {
    JsonNode json;
    try {
      json = JSON.readTree(line);
    } catch (JsonProcessingException cutShort) {
      return Optional.empty();
    }
    if (json.path("version").asInt() > VERSION) {
      throw new FileSystemException(
          path.toString(), null, "was written by a later version of FlatQL");
    }
    return Optional.of(JSON.treeToValue(json, Entry.class));
  }

  /** In version 1 a line is a kind and its values, separated by spaces, and an end mark. */
  private static Optional<Entry> parseVersion1(String line) {
    if (!line.endsWith(VERSION_1_END)) {
      return Optional.empty();
    }
    String[] words = line.split(" ", -1);
    return Optional.of(
        switch (words[0]) {
          case "layout" -> new Entry(1, URLDecoder.decode(words[1], UTF_8), null, Map.of());
          case "splits" -> new Entry(1, null, words[1], Map.of());
          default -> {
            SplitExport.Result totals =
                new SplitExport.Result(
                    Long.parseLong(words[2]), Long.parseLong(words[3]), Long.parseLong(words[4]));
            yield new Entry(1, null, null, Map.of(words[1], totals));
          }
        });
  }

  private void append(Entry entry) throws IOException {
    Channels.newOutputStream(file).write(line(entry).getBytes(UTF_8));
    apply(entry);
  }

  private void apply(Entry entry) {
    if (entry.layout() != null) {
      layout = entry.layout();
    }
    if (entry.splits() != null) {
      splits = entry.splits();
      written.clear();
    }
    written.putAll(entry.written());
  }

  /** Starts with the line break, which sets it apart from a line that was cut short. */
  private static String line(Entry entry) throws IOException {
    return "\n" + JSON.writeValueAsString(entry);
  }

  private static FileSystemException inUse(Path path) {
    return new FileSystemException(path.toString(), null, "is in use by an export that still runs");
  }
}
