package io.flatql.connect;

import static io.flatql.connect.ConnectionSettings.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.transport.TransportUtils;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** How the client proves who it is, and whom it trusts. */
final class Security {
  private Security() {}

  /** The value of the Authorization header, if there are credentials. */
  static Optional<String> authorization(ConnectionSettings settings) {
    Optional<String> user = settings.get(Setting.USER);
    Optional<String> password = settings.get(Setting.PASSWORD);
    Optional<String> apiKey = settings.get(Setting.API_KEY);
    if (apiKey.isPresent()) {
      if (password.isPresent()) {
        throw invalid("Give either apiKey or a password, not both");
      }
      return Optional.of("ApiKey " + encodedKey(apiKey.get().strip()));
    }
    if (user.isEmpty() && password.isPresent()) {
      throw invalid("A password is given without a user");
    }
    return user.map(name -> "Basic " + base64(name + ":" + password.orElse("")));
  }

  /** A context that trusts the given authority alone, or empty for the JVM's own trust. */
  static Optional<SSLContext> trust(ConnectionSettings settings) {
    Optional<String> file = settings.get(Setting.CA_CERTIFICATE);
    Optional<String> fingerprint = settings.get(Setting.CA_FINGERPRINT);
    if (file.isPresent() && fingerprint.isPresent()) {
      throw invalid("Give either caCertificate or caFingerprint, not both");
    }
    return file.map(Security::trustFile).or(() -> fingerprint.map(Security::trustFingerprint));
  }

  private static String encodedKey(String key) {
    if (key.contains(":")) {
      return base64(key);
    }
    if (!key.matches("[\\w+/=-]+")) {
      throw invalid("apiKey must be the encoded key, or id:key");
    }
    return key;
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static SSLContext trustFile(String file) {
    try {
      return TransportUtils.sslContextFromHttpCaCrt(Path.of(file).toFile());
    } catch (IOException | RuntimeException unreadable) {
      throw invalid("caCertificate cannot be read as a certificate: " + unreadable.getMessage());
    }
  }

  private static SSLContext trustFingerprint(String fingerprint) {
    String digits = fingerprint.strip().replace(":", "");
    if (!digits.matches("\\p{XDigit}{64}")) {
      throw invalid("caFingerprint must be 64 hexadecimal digits");
    }
    return TransportUtils.sslContextFromCaFingerprint(digits);
  }
}
