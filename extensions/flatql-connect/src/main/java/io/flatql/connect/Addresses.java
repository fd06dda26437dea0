package io.flatql.connect;

import static io.flatql.connect.ConnectionSettings.invalid;

import io.flatql.FlatQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.http.HttpHost;
import org.jspecify.annotations.Nullable;

/** The nodes that a URL names, and the path under which a proxy serves them. */
record Addresses(List<HttpHost> hosts, String pathPrefix) {
  private static final Pattern URL_PARTS =
      Pattern.compile("(?i)(?:(?<scheme>https?)://)?(?<hosts>[^/]+)(?<path>/(?!/).*?)?/*");
  private static final Pattern HOST =
      Pattern.compile("(?<name>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?");
  private static final int ELASTICSEARCH_PORT = 9200;
  private static final int PORT_OF_SCHEME = -1;
  private static final int HIGHEST_PORT = 65_535;

  static Addresses of(ConnectionSettings settings) {
    Matcher url = URL_PARTS.matcher(settings.url());
    if (!url.matches()) {
      throw malformed();
    }
    String written = url.group("scheme");
    String scheme = usesTls(written, settings) ? "https" : "http";
    int defaultPort = written == null ? ELASTICSEARCH_PORT : PORT_OF_SCHEME;
    List<HttpHost> hosts =
        Stream.of(url.group("hosts").split(",", -1))
            .map(host -> host(host.strip(), defaultPort, scheme))
            .toList();
    return new Addresses(hosts, Objects.requireNonNullElse(url.group("path"), "/"));
  }

  /** Whoever asks for TLS in one place never gets plain text because of another. */
  private static boolean usesTls(@Nullable String scheme, ConnectionSettings settings) {
    Set<Boolean> wishes = new HashSet<>();
    if (scheme != null) {
      wishes.add(scheme.equalsIgnoreCase("https"));
    }
    settings.flag(Setting.SSL).ifPresent(wishes::add);
    if (settings.get(Setting.CA_CERTIFICATE).isPresent()
        || settings.get(Setting.CA_FINGERPRINT).isPresent()) {
      wishes.add(true);
    }
    if (wishes.size() > 1) {
      throw invalid(
          "The URL's scheme and the settings ssl, caCertificate and caFingerprint disagree about"
              + " whether to use TLS");
    }
    return wishes.contains(true);
  }

  private static HttpHost host(String text, int defaultPort, String scheme) {
    Matcher host = HOST.matcher(text);
    if (!host.matches()) {
      throw malformed();
    }
    int port = host.group("port") == null ? defaultPort : Integer.parseInt(host.group("port"));
    if (port > HIGHEST_PORT) {
      throw malformed();
    }
    return new HttpHost(host.group("name"), port, scheme);
  }

  private static FlatQLException malformed() {
    return invalid("The URL must have the form [http[s]://]host[:port][,host[:port]...][/prefix]");
  }
}
