package io.flatql.planner.type;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An IP address as an unsigned number of 128 bits. As in Elasticsearch, IPv4 is the part of IPv6
 * under ::ffff:0:0/96. {@code toString} prints it as Elasticsearch does.
 */
public record IpAddress(long high, long low) implements Comparable<IpAddress> {
  private static final long IPV4_PREFIX = 0xffffL;
  private static final int GROUPS = 8;
  private static final Pattern IPV6 = Pattern.compile("[0-9a-fA-F]*:[0-9a-fA-F:.]+");
  private static final Pattern ZERO_GROUPS = Pattern.compile("(?:^|:)0(?::0)+(?::|$)");

  /** The address in any of its spellings, or null if the text is not one. */
  public static @Nullable IpAddress parse(String text) {
    return text.indexOf(':') < 0 ? parseIpv4(text) : parseIpv6(text);
  }

  /** The address, or a failure that says what to write instead. */
  public static IpAddress of(String text) {
    IpAddress address = parse(text);
    if (address == null) {
      throw new QueryException(ErrorCode.INVALID_VALUE, whyNot(text));
    }
    return address;
  }

  /** Whether the text has the form of a block, such as 10.0.0.0/8. */
  public static boolean isBlock(String text) {
    int slash = text.indexOf('/');
    return slash > 0 && parse(text.substring(0, slash)) != null;
  }

  /** The message for a text that is not an address. */
  public static String whyNot(String text) {
    return isBlock(text)
        ? "'%s' is a block, not an IP address. Test it with cidr_match(address, '%<s')"
            .formatted(text)
        : "'%s' is not an IP address, such as 10.0.0.1 or 2001:db8::1".formatted(text);
  }

  public boolean isIpv4() {
    return high == 0 && low >>> Integer.SIZE == IPV4_PREFIX;
  }

  @Override
  public int compareTo(IpAddress other) {
    return high != other.high
        ? Long.compareUnsigned(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }

  @Override
  public String toString() {
    if (isIpv4()) {
      return (low >> 24 & 255)
          + "."
          + (low >> 16 & 255)
          + "."
          + (low >> 8 & 255)
          + "."
          + (low & 255);
    }
    StringJoiner groups = new StringJoiner(":");
    for (int i = 0; i < GROUPS; i++) {
      long half = i < GROUPS / 2 ? high : low;
      groups.add(Long.toHexString(half >>> (3 - i % 4) * Short.SIZE & 0xffff));
    }
    // The first of the longest runs of zeros is left out.
    String full = groups.toString();
    return ZERO_GROUPS
        .matcher(full)
        .results()
        .max(Comparator.comparingInt(run -> run.group().replace(":", "").length()))
        .map(run -> full.substring(0, run.start()) + "::" + full.substring(run.end()))
        .orElse(full);
  }

  /** Leading zeros are refused, as in Elasticsearch, because some programs read them as octal. */
  private static @Nullable IpAddress parseIpv4(String text) {
    long bits = IPV4_PREFIX;
    int octets = 0;
    int octet = -1;
    for (int i = 0; i <= text.length(); i++) {
      char next = i < text.length() ? text.charAt(i) : '.';
      if (next == '.' && octet >= 0) {
        bits = bits << Byte.SIZE | octet;
        octets++;
        octet = -1;
      } else if (next >= '0' && next <= '9' && octet != 0) {
        octet = Math.max(octet, 0) * 10 + next - '0';
        if (octet > 255) {
          return null;
        }
      } else {
        return null;
      }
    }
    return octets == 4 ? new IpAddress(0, bits) : null;
  }

  private static @Nullable IpAddress parseIpv6(String text) {
    String address = text.split("%", 2)[0];
    String last = address.substring(address.lastIndexOf(':') + 1);
    if (!IPV6.matcher(address).matches() || (last.contains(".") && parseIpv4(last) == null)) {
      return null;
    }
    try {
      // In brackets a text is only ever parsed, and never looked up as a host name.
      ByteBuffer bytes =
          ByteBuffer.wrap(InetAddress.getAllByName("[" + address + "]")[0].getAddress());
      return bytes.capacity() == Integer.BYTES
          ? new IpAddress(0, IPV4_PREFIX << Integer.SIZE | Integer.toUnsignedLong(bytes.getInt()))
          : new IpAddress(bytes.getLong(), bytes.getLong());
    } catch (UnknownHostException notAnAddress) {
      return null;
    }
  }
}
