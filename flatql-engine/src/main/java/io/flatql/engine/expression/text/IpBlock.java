package io.flatql.engine.expression.text;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of IP addresses. As in Elasticsearch, IPv4 is the part of IPv6 under ::ffff:0:0/96. */
public final class IpBlock {
  private static final int BITS = 128;
  private static final int IPV4_BITS = 32;
  private static final BigInteger IPV4_BASE = BigInteger.valueOf(0xffffL << IPV4_BITS);

  private final int hostBits;
  private final BigInteger network;

  private IpBlock(BigInteger address, int hostBits) {
    this.hostBits = hostBits;
    this.network = address.shiftRight(hostBits);
  }

  /** Reads a block such as 10.0.0.0/8, or a lone address. */
  public static IpBlock parse(String text) {
    List<String> parts = Characters.split(text, "/");
    BigInteger address = address(parts.get(0));
    int bits = text.contains(":") ? BITS : IPV4_BITS;
    int prefix = parts.size() == 2 ? smallNumber(parts.get(1), bits) : bits;
    if (address == null || prefix < 0 || parts.size() > 2) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE,
          "'" + text + "' is not a block of IP addresses, such as 10.0.0.0/8 or 2001:db8::/32");
    }
    return new IpBlock(address, bits - prefix);
  }

  /** Whether the text is an address in one of the blocks. */
  public static boolean anyContains(List<IpBlock> blocks, String text) {
    BigInteger address = address(text);
    for (IpBlock block : blocks) {
      if (address != null && address.shiftRight(block.hostBits).equals(block.network)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable BigInteger address(String text) {
    if (text.contains(":")) {
      return ipv6(text);
    }
    List<String> octets = Characters.split(text, ".");
    long address = octets.size() == 4 ? 0 : -1;
    for (int i = 0; i < octets.size() && address >= 0; i++) {
      address = (address << Byte.SIZE) | smallNumber(octets.get(i), 255);
    }
    return address < 0 ? null : IPV4_BASE.add(BigInteger.valueOf(address));
  }

  private static @Nullable BigInteger ipv6(String text) {
    InetAddress parsed = Ipv6.parse(text);
    if (parsed == null) {
      return null;
    }
    byte[] bytes = parsed.getAddress();
    BigInteger address = new BigInteger(1, bytes);
    return bytes.length * Byte.SIZE == BITS ? address : IPV4_BASE.add(address);
  }

  /** The number that up to three digits spell, or -1 if they do not or it is too great. */
  private static int smallNumber(String digits, int greatest) {
    boolean valid =
        !digits.isEmpty()
            && digits.length() <= 3
            && digits.chars().allMatch(digit -> digit >= '0' && digit <= '9');
    return valid && Integer.parseInt(digits) <= greatest ? Integer.parseInt(digits) : -1;
  }
}
