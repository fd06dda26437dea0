package io.flatql.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;

/** Keeps other users of the machine, and other sites in the user's browser, out of the console. */
final class AccessGuard {
  private static final int TOKEN_BYTES = 24;

  private final String token;
  private final Set<String> hosts;

  AccessGuard(int port) {
    byte[] random = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(random);
    token = HexFormat.of().formatHex(random);
    hosts = Set.of("127.0.0.1:" + port, "localhost:" + port);
  }

  String token() {
    return token;
  }

  /** Another Host means that a site has pointed its own name at loopback. */
  boolean isFromOwnPage(Headers request) {
    String host = Objects.toString(request.getFirst("Host"), "");
    String origin = request.getFirst("Origin");
    return hosts.contains(host) && (origin == null || origin.equals("http://" + host));
  }

  /** The token is no cookie, which a browser would also send to every other port of the host. */
  boolean hasToken(Headers request) {
    String given = Objects.toString(request.getFirst("Authorization"), "");
    return MessageDigest.isEqual(given.getBytes(UTF_8), ("Bearer " + token).getBytes(UTF_8));
  }
}
