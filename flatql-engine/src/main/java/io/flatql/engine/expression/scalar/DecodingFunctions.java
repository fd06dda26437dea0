package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.kernel.Kernels.writing;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BLOB;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Literal;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Functions between bytes and their notations: UTF-8, Base64, hexadecimal and URL escapes. */
final class DecodingFunctions extends FunctionGroup {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  DecodingFunctions() {
    super("Bytes and escapes");
    declare("encode", "The UTF-8 bytes of a text.")
        .add(
            Signature.of(VARCHAR).returns(BLOB),
            strict((arguments, type) -> ((TextVector) arguments.column(0)).as(type)));
    declare("decode", "The text of UTF-8 bytes.")
        .add(Signature.of(BLOB).returns(VARCHAR), bytewise(DecodingFunctions::requireUtf8));
    ofTextOrBlob("to_base64", "Writes bytes in Base64.", Base64.getEncoder()::encode)
        .alias("base64");
    declare("from_base64", "The bytes that Base64 stands for. decode makes them a text.")
        .add(Signature.of(VARCHAR).returns(BLOB), bytewise(DecodingFunctions::fromBase64));
    ofTextOrBlob(
            "hex",
            "Writes bytes or an integer in hexadecimal.",
            bytes -> HEX.formatHex(bytes).getBytes(UTF_8))
        .alias("to_hex")
        .add(
            Signature.of(BIGINT).returns(VARCHAR),
            strict(toValue(row -> Long.toHexString(row.integer(0)).toUpperCase(Locale.ROOT))));
    declare("unhex", "The bytes that hexadecimal digits stand for.")
        .alias("from_hex")
        .add(Signature.of(VARCHAR).returns(BLOB), bytewise(DecodingFunctions::fromHex));
    declare("bin", "Writes an integer in binary.")
        .alias("to_binary")
        .add(
            Signature.of(BIGINT).returns(VARCHAR),
            strict(toValue(row -> Long.toBinaryString(row.integer(0)))));
    declare("url_encode", "Escapes all but letters, digits and -_.~ as %XX.")
        .add(Signature.of(VARCHAR).returns(VARCHAR), bytewise(DecodingFunctions::escape));
    declare("url_decode", "Resolves the %XX escapes. A plus sign stays one.")
        .add(Signature.of(VARCHAR).returns(VARCHAR), bytewise(DecodingFunctions::unescape));
  }

  private Declaration<Implementation> ofTextOrBlob(
      String name, String help, UnaryOperator<byte[]> notation) {
    return declare(name, help)
        .add(Signature.of(VARCHAR).returns(VARCHAR), bytewise(notation))
        .add(Signature.of(BLOB).returns(VARCHAR), bytewise(notation));
  }

  private static Implementation bytewise(UnaryOperator<byte[]> function) {
    return strict(
        writing(
            (row, results) -> {
              byte[] result = function.apply(bytes(row));
              row.willProduce(result.length);
              ((TextVector.Builder) results).append(result, 0, result.length);
            }));
  }

  private static byte[] bytes(ArgumentRow row) {
    return Arrays.copyOfRange(
        ((TextVector) row.vector(0)).bytes(), row.start(0), row.start(0) + row.size(0));
  }

  private static byte[] requireUtf8(byte[] bytes) {
    try {
      var unused = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
      return bytes;
    } catch (CharacterCodingException malformed) {
      throw invalid("The decoded bytes are not UTF-8 text; TRY(...) gives NULL instead");
    }
  }

  private static byte[] fromBase64(byte[] text) {
    try {
      if (text.length % 4 == 0) {
        return Base64.getDecoder().decode(text);
      }
    } catch (IllegalArgumentException malformed) {
      throw notIn("Base64", text);
    }
    throw notIn("Base64, which is padded with = to a multiple of 4 characters", text);
  }

  private static byte[] fromHex(byte[] text) {
    try {
      return HEX.parseHex((text.length % 2 == 0 ? "" : "0") + new String(text, UTF_8));
    } catch (IllegalArgumentException malformed) {
      throw notIn("hexadecimal", text);
    }
  }

  private static QueryException notIn(String notation, byte[] text) {
    String start = new String(text, 0, Math.min(text.length, 100), UTF_8);
    return invalid(Literal.of(start) + " is not " + notation + "; TRY(...) gives NULL instead");
  }

  private static byte[] escape(byte[] text) {
    StringBuilder escaped = new StringBuilder();
    for (byte next : text) {
      if (next > 0 && (Character.isLetterOrDigit(next) || "-_.~".indexOf(next) >= 0)) {
        escaped.append((char) next);
      } else {
        escaped.append('%').append(HEX.toHexDigits(next));
      }
    }
    return escaped.toString().getBytes(UTF_8);
  }

  /** Unlike URLDecoder, which is for forms, this keeps a plus sign and a stray percent sign. */
  private static byte[] unescape(byte[] text) {
    ByteArrayOutputStream plain = new ByteArrayOutputStream(text.length);
    int at = 0;
    while (at < text.length) {
      if (text[at] == '%'
          && at + 2 < text.length
          && isDigit(text[at + 1])
          && isDigit(text[at + 2])) {
        plain.write(
            HexFormat.fromHexDigit(text[at + 1]) << 4 | HexFormat.fromHexDigit(text[at + 2]));
        at += 3;
      } else {
        plain.write(text[at++]);
      }
    }
    return requireUtf8(plain.toByteArray());
  }

  private static boolean isDigit(byte next) {
    return HexFormat.isHexDigit(next & 0xFF);
  }
}
