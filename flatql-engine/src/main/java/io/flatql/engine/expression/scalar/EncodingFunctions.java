package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toBoolean;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.prepared;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.engine.data.vector.WideVector;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.text.IpBlock;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ScalarType;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that write or read a text in some notation. */
final class EncodingFunctions extends FunctionGroup {
  private static final Pattern ACCENT = Pattern.compile("\\p{M}");

  EncodingFunctions() {
    super("Formats and encodings");
    declare("printf", "Formats the later arguments as C's printf does.")
        .add(Signature.of(VARCHAR).returns(VARCHAR), strict(toValue(Printf::format)))
        .add(
            Signature.of(VARCHAR).and(ANY).repeated().returns(VARCHAR),
            strict(toValue(Printf::format)));
    declare("format", "Writes the later arguments at placeholders such as {}, {0} and {:.2f}.")
        .add(
            Signature.of(Parameter.constant(Parameter.of(VARCHAR)), ANY)
                .repeated()
                .returns(VARCHAR),
            Implementation.expansion(BraceFormat::expand));
    declare("ascii", "The code point of the first character, or 0 for an empty text.")
        .add(Signature.of(VARCHAR).returns(INTEGER), strict(firstCodePoint(0)));
    declare("unicode", "The code point of the first character, or -1 for an empty text.")
        .alias("ord")
        .add(Signature.of(VARCHAR).returns(INTEGER), strict(firstCodePoint(-1)));
    declare("chr", "The character with this code point.")
        .add(Signature.of(BIGINT).returns(VARCHAR), strict(toValue(row -> chr(row.integer(0)))));
    declare("bit_length", "The number of bits in the UTF-8 of a text.")
        .add(
            Signature.of(VARCHAR).returns(BIGINT),
            strict(toLong(row -> (long) row.size(0) * Byte.SIZE)));
    declare("strip_accents", "The text without its accents.")
        .add(
            Signature.of(VARCHAR).returns(VARCHAR),
            strict(
                toValue(
                    row ->
                        normalize(
                            ACCENT
                                .matcher(Normalizer.normalize(row.text(0), Normalizer.Form.NFD))
                                .replaceAll("")))));
    declare("nfc_normalize", "The text in Unicode's composed form.")
        .add(
            Signature.of(VARCHAR).returns(VARCHAR), strict(toValue(row -> normalize(row.text(0)))));
    digest("md5", "MD5");
    digest("sha1", "SHA-1");
    digest("sha256", "SHA-256");

    declare(
            "cidr_match",
            "Whether the address is in any block, such as 10.0.0.0/8 or an ip_range field.")
        .add(
            Signature.of(ScalarType.IP, VARCHAR).repeated().returns(BOOLEAN),
            prepared(EncodingFunctions::cidrMatch))
        .add(
            Signature.of(VARCHAR, VARCHAR).repeated().returns(BOOLEAN),
            prepared(EncodingFunctions::cidrMatch));
  }

  private void digest(String name, String algorithm) {
    declare(name, "The " + algorithm + " hash of the text, in hexadecimal.")
        .add(Signature.of(VARCHAR).returns(VARCHAR), prepared(call -> hash(algorithm)));
  }

  private static String normalize(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  private static Kernel firstCodePoint(int ifEmpty) {
    return toLong(row -> row.size(0) == 0 ? ifEmpty : row.text(0).codePointAt(0));
  }

  static String chr(long codePoint) {
    if (codePoint < 0
        || codePoint > Character.MAX_CODE_POINT
        || Character.getType((int) codePoint) == Character.SURROGATE) {
      throw invalid("No character has the code point " + codePoint);
    }
    return Character.toString((int) codePoint);
  }

  private static Kernel hash(String algorithm) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      return toValue(row -> HexFormat.of().formatHex(digest.digest(row.text(0).getBytes(UTF_8))));
    } catch (NoSuchAlgorithmException e) {
      throw new QueryException(ErrorCode.UNSUPPORTED, "This JVM does not offer " + algorithm, e);
    }
  }

  private static Kernel cidrMatch(Call call) {
    int[] positions = IntStream.range(1, call.arguments().size()).toArray();
    PreparedArgument<List<IpBlock>> blocks =
        new PreparedArgument<>(
            call,
            row ->
                Arrays.stream(positions)
                    .boxed()
                    .flatMap(at -> IpBlock.parse(row.text(at)).stream())
                    .toList(),
            positions);
    return toBoolean(
        row ->
            anyContains(
                blocks.get(row),
                row.vector(0) instanceof WideVector addresses
                    ? addresses.address(row.index())
                    : IpAddress.parse(row.text(0))));
  }

  private static boolean anyContains(List<IpBlock> blocks, @Nullable IpAddress address) {
    for (IpBlock block : blocks) {
      if (address != null && block.contains(address)) {
        return true;
      }
    }
    return false;
  }
}
