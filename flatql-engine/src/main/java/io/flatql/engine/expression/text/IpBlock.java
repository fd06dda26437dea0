package io.flatql.engine.expression.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.expression.cast.JsonValues;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.IpAddress;
import java.util.ArrayList;
import java.util.List;

/** Consecutive IP addresses between two ends, each of which may be included or not. */
public record IpBlock(
    IpAddress first, boolean includesFirst, IpAddress last, boolean includesLast) {
  public static final int BITS = 128;
  public static final int IPV4_BITS = 32;

  /**
   * Reads a block such as 10.0.0.0/8, a lone address, or the JSON of an {@code ip_range} field: a
   * string, an object with bounds, or an array of those.
   */
  public static List<IpBlock> parse(String text) {
    return text.startsWith("{") || text.startsWith("[") || text.startsWith("\"")
        ? ofJson(JsonValues.parse(text))
        : List.of(ofPrefix(text));
  }

  public boolean contains(IpAddress address) {
    int fromFirst = address.compareTo(first);
    int fromLast = address.compareTo(last);
    return (fromFirst > 0 || (fromFirst == 0 && includesFirst))
        && (fromLast < 0 || (fromLast == 0 && includesLast));
  }

  private static List<IpBlock> ofJson(JsonNode value) {
    if (value.isArray()) {
      List<IpBlock> blocks = new ArrayList<>();
      value.forEach(element -> blocks.addAll(ofJson(element)));
      return blocks;
    }
    if (!value.isObject()) {
      return value.isNull() ? List.of() : List.of(ofPrefix(value.asText()));
    }
    if (!value.properties().stream().allMatch(bound -> bound.getKey().matches("[gl]te?"))) {
      throw notABlock(value.toString());
    }
    return List.of(
        new IpBlock(
            bound(value, "gt", new IpAddress(0, 0)),
            !value.hasNonNull("gt"),
            bound(value, "lt", new IpAddress(-1, -1)),
            !value.hasNonNull("lt")));
  }

  private static IpAddress bound(JsonNode range, String exclusive, IpAddress absent) {
    String name = range.hasNonNull(exclusive) ? exclusive : exclusive + "e";
    return range.hasNonNull(name) ? IpAddress.of(range.get(name).asText()) : absent;
  }

  private static IpBlock ofPrefix(String text) {
    String[] parts = text.split("/", 2);
    IpAddress address = IpAddress.parse(parts[0]);
    int bits = text.contains(":") ? BITS : IPV4_BITS;
    int prefix =
        parts.length == 1 ? bits : parts[1].matches("\\d{1,3}") ? Integer.parseInt(parts[1]) : -1;
    if (address == null || prefix < 0 || prefix > bits) {
      throw notABlock(text);
    }
    return around(address, bits - prefix);
  }

  /** The addresses that differ from this one only in so many of the last bits. */
  public static IpBlock around(IpAddress address, int freeBits) {
    long high = lowestBits(freeBits - Long.SIZE);
    long low = lowestBits(freeBits);
    return new IpBlock(
        new IpAddress(address.high() & ~high, address.low() & ~low), true,
        new IpAddress(address.high() | high, address.low() | low), true);
  }

  private static long lowestBits(int count) {
    return count >= Long.SIZE ? -1 : (1L << Math.max(0, count)) - 1;
  }

  private static QueryException notABlock(String text) {
    return new QueryException(
        ErrorCode.INVALID_VALUE,
        "'" + text + "' is not a block of IP addresses, such as 10.0.0.0/8 or 2001:db8::/32");
  }
}
