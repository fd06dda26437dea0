package io.flatql.engine.data.vector;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** The text of a BLOB, as DuckDB writes it: printable ASCII, and {@code \xFF} for other bytes. */
public final class Blobs {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Blobs() {}

  static String format(byte[] bytes, int from, int to) {
    StringBuilder text = new StringBuilder();
    for (int at = from; at < to; at++) {
      byte next = bytes[at];
      if (next >= ' ' && next <= '~' && next != '\\' && next != '\'' && next != '"') {
        text.append((char) next);
      } else {
        text.append("\\x").append(HEX.toHexDigits(next));
      }
    }
    return text.toString();
  }

  /** The bytes of such a text, or {@link NumberFormatException}. */
  public static byte[] parse(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    int at = 0;
    while (at < text.length()) {
      char next = text.charAt(at);
      if (text.startsWith("\\x", at) && at + 4 <= text.length()) {
        bytes.write(HexFormat.fromHexDigits(text, at + 2, at + 4));
        at += 4;
      } else if (next == '\\' || next > Byte.MAX_VALUE) {
        throw new NumberFormatException();
      } else {
        bytes.write(next);
        at++;
      }
    }
    return bytes.toByteArray();
  }
}
