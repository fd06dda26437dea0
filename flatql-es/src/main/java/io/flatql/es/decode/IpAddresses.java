package io.flatql.es.decode;

import io.flatql.engine.expression.text.Ipv6;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Addresses as Elasticsearch prints them. */
public final class IpAddresses {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern VERSION_4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern VERSION_6 = Pattern.compile("[0-9a-fA-F]*:[0-9a-fA-F:.]+");
  private static final Pattern ZERO_GROUPS = Pattern.compile("(?:^|:)0(?::0)+(?::|$)");

  private IpAddresses() {}

  /** The printed form of an address, or null if the text is not one. */
  public static @Nullable String print(String text) {
    if (VERSION_4.matcher(text).matches()) {
      return text;
    }
    String address = text.split("%", 2)[0];
    String last = address.substring(address.lastIndexOf(':') + 1);
    if (!VERSION_6.matcher(address).matches()
        || (last.contains(".") && !VERSION_4.matcher(last).matches())) {
      return null;
    }
    InetAddress parsed = Ipv6.parse(address);
    return parsed == null ? null : shorten(parsed.getHostAddress());
  }

  private static String shorten(String full) {
    return ZERO_GROUPS
        .matcher(full)
        .results()
        .max(Comparator.comparingInt(run -> run.group().replace(":", "").length()))
        .map(run -> full.substring(0, run.start()) + "::" + full.substring(run.end()))
        .orElse(full);
  }
}
