package io.flatql.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names in an exported folder: {@code key=value/.../part-NAME.parquet}, and a marker. */
final class HiveLayout {
  static final String SUCCESS_MARKER = "_SUCCESS";

  private static final String PART_PREFIX = "part-";
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern PLAIN = Pattern.compile("[\\w.@-]*");
  private static final HexFormat PERCENT = HexFormat.of().withPrefix("%").withUpperCase();

  private HiveLayout() {}

  static String fileName(String part, Format format) {
    return PART_PREFIX + part + format.extension();
  }

  /** One level of folders. Whatever the key and value hold, it is a single, visible name. */
  static String folderName(String key, @Nullable String value) {
    if (value == null) {
      return escapeKey(key) + "=" + NULL_VALUE;
    }
    boolean looksNull = value.equals(NULL_VALUE) || value.equalsIgnoreCase("null");
    return escapeKey(key) + "=" + escape(value, looksNull);
  }

  /** Whether every reader gets this name from the folders: DuckDB does not decode keys. */
  static boolean isPlainKey(String key) {
    return escapeKey(key).equals(key);
  }

  /** Readers skip names that start with an underscore or a dot. */
  private static String escapeKey(String key) {
    return escape(key, key.startsWith("_") || key.startsWith("."));
  }

  /** Whether an export gives files or folders such a name. */
  static boolean owns(Path path) {
    String name = String.valueOf(path.getFileName());
    if (Files.isDirectory(path)) {
      return name.contains("=");
    }
    return name.equals(SUCCESS_MARKER)
        || name.equals(Journal.NAME)
        || name.startsWith(PendingOutput.DRAFT_PREFIX)
        || isPart(path);
  }

  /** Whether it is one of the files that hold an export's rows. */
  static boolean isPart(Path path) {
    String name = String.valueOf(path.getFileName());
    return name.startsWith(PART_PREFIX)
        && Stream.of(Format.values())
            .filter(format -> format.text().isEmpty())
            .anyMatch(format -> name.endsWith(format.extension()))
        && !Files.isDirectory(path);
  }

  /** Windows drops a dot at the end of a name, so that is escaped too. */
  private static String escape(String text, boolean escapeFirst) {
    StringBuilder escaped = new StringBuilder();
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length; i++) {
      String letter = Character.toString(Byte.toUnsignedInt(bytes[i]));
      boolean plain =
          PLAIN.matcher(letter).matches()
              && !(i == 0 && escapeFirst)
              && !(i == bytes.length - 1 && letter.equals("."));
      escaped.append(plain ? letter : PERCENT.formatHex(bytes, i, i + 1));
    }
    return escaped.toString();
  }
}
