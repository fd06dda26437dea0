package io.flatql.engine.expression.text;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** Reads IPv6 addresses, with no use of the network. */
public final class Ipv6 {
  private Ipv6() {}

  /** The address, which is of version 4 if it maps one, or null if the text is not an address. */
  public static @Nullable InetAddress parse(String text) {
    try {
      // In brackets a text is only ever parsed, and never looked up as a host name.
      return InetAddress.getAllByName("[" + text + "]")[0];
    } catch (UnknownHostException notAnAddress) {
      return null;
    }
  }
}
