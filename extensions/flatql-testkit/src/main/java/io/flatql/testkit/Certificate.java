package io.flatql.testkit;

import co.elastic.clients.transport.TransportUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.SSLContext;

/** A self-signed certificate for loopback, made for one cluster. */
final class Certificate {
  private static final String STORE = "http.p12";

  private final Path folder;
  private final String password = UUID.randomUUID().toString();

  private Certificate(Path folder) {
    this.folder = folder;
  }

  static Certificate generate(Path folder) throws IOException {
    Certificate certificate = new Certificate(folder);
    certificate.keytool(
        "-genkeypair",
        "-keyalg",
        "EC",
        "-dname",
        "CN=localhost",
        "-ext",
        "san=ip:127.0.0.1,dns:localhost");
    certificate.keytool("-exportcert", "-rfc", "-file", certificate.pemFile().toString());
    return certificate;
  }

  Path pemFile() {
    return folder.resolve("http.pem");
  }

  /** Gives a node the key, and returns the settings that make it serve HTTPS with it. */
  Map<String, Object> installIn(Path configuration) throws IOException {
    Files.copy(folder.resolve(STORE), configuration.resolve(STORE));
    return Map.of(
        "xpack.security.http.ssl.enabled", true,
        "xpack.security.http.ssl.keystore.path", STORE,
        "xpack.security.http.ssl.keystore.password", password);
  }

  /** A context that trusts this certificate and no other. */
  SSLContext trust() {
    try {
      return TransportUtils.sslContextFromHttpCaCrt(pemFile().toFile());
    } catch (IOException e) {
      throw new IllegalStateException("Cannot read " + pemFile(), e);
    }
  }

  private void keytool(String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(arguments));
    command.addAll(List.of("-keystore", folder.resolve(STORE).toString(), "-storepass", password));
    Host.run(command);
  }
}
