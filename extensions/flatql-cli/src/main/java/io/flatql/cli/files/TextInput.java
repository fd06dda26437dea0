package io.flatql.cli.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** Reads a bounded amount of text, strictly in one encoding. */
public final class TextInput {
  private TextInput() {}

  /**
   * The stream's text, without a byte-order mark.
   *
   * @throws CharacterCodingException if the bytes are not in the encoding
   * @throws IOException if there are more bytes than the limit
   */
  public static String read(InputStream in, Charset encoding, int mostMegabytes)
      throws IOException {
    byte[] bytes = in.readNBytes((mostMegabytes << 20) + 1);
    if (bytes.length > mostMegabytes << 20) {
      throw new IOException("it holds more than " + mostMegabytes + " MB");
    }
    String text = encoding.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
