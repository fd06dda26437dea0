package io.flatql.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.flatql.FlatQLException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What reaches a server, which records each request and refuses it. */
class ClusterConnectionTest {
  private static final String SECRET = "hunter2";
  private static final String STORE_PASSWORD = "changeit";
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private record Received(String path, String authorization) {}

  private final List<Received> received = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    serve(HttpServer.create(ANY_PORT, 0));
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  @Test
  void basicCredentialsAreSentAtOnceAndNeverRepeatedInTheFailure() {
    FlatQLException failure =
        failureOf(address(), Map.of(Setting.USER, "jörg", Setting.PASSWORD, SECRET));

    assertThat(received.get(0).authorization()).isEqualTo("Basic asO2cmc6aHVudGVyMg==");
    assertThat(failure.code()).isEqualTo(FlatQLException.Code.ACCESS_DENIED);
    assertThat(failure.toString()).doesNotContain(SECRET, "asO2cmc6aHVudGVyMg");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id:key", "aWQ6a2V5", " aWQ6a2V5\n"})
  void anApiKeyIsSentEncoded(String key) {
    failureOf("HTTP://" + address() + "/proxy/es/", Map.of(Setting.API_KEY, key));

    assertThat(received.get(0).authorization()).isEqualTo("ApiKey aWQ6a2V5");
    assertThat(received.get(0).path()).startsWith("/proxy/es/_");
  }

  @Test
  void tlsTrustsTheGivenAuthorityAndNoOther(@TempDir Path folder) throws Exception {
    byte[] certificate = serveTls(folder.resolve("server.p12"));
    Path pem =
        Files.writeString(
            folder.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(Base64.getMimeEncoder().encodeToString(certificate)));
    String fingerprint =
        HexFormat.ofDelimiter(":")
            .formatHex(MessageDigest.getInstance("SHA-256").digest(certificate));

    assertThat(failureOf("https://" + address(), Map.of()).code())
        .isEqualTo(FlatQLException.Code.CLUSTER_ERROR);
    assertThat(received).isEmpty();
    assertThat(failureOf(address(), Map.of(Setting.CA_CERTIFICATE, pem.toString())).code())
        .isEqualTo(FlatQLException.Code.ACCESS_DENIED);
    assertThat(failureOf(address(), Map.of(Setting.CA_FINGERPRINT, fingerprint)).code())
        .isEqualTo(FlatQLException.Code.ACCESS_DENIED);
  }

  @ParameterizedTest
  @CsvSource({
    "http://me:hunter2@%s, user,          me,       Give credentials",
    "%s?password=hunter2,  user,          me,       Give credentials",
    "me:hunter2,           user,          me,       must have the form",
    "ftp://%s,             user,          me,       must have the form",
    "127.0.0.1:70000,      user,          me,       must have the form",
    "http://%s,            ssl,           true,     disagree",
    "http://%s,            caCertificate, ca.pem,   disagree",
    "%s,                   ssl,           hunter2,  true or false",
    "%s,                   password,      hunter2,  without a user",
    "%s,                   api_key,       hunter2 x, encoded key",
    "%s,                   caCertificate, none.pem, cannot be read",
    "%s,                   caFingerprint, 12,       64 hexadecimal",
    "%s,                   MEMORYLIMIT,   1g,       in megabytes",
    "%s,                   listColumns,   tags,     table:column",
  })
  void unusableSettingsAreRefusedWithoutTheirValues(
      String url, String setting, String value, String reason) {
    FlatQLException failure =
        failureOf(url.formatted(address()), Map.of(Setting.named(setting).orElseThrow(), value));

    assertThat(failure).hasMessageContaining(reason).hasMessageNotContaining(SECRET).hasNoCause();
    assertThat(received).isEmpty();
  }

  @Test
  void settingsPrintNoValues() {
    assertThat(new ConnectionSettings("host", Map.of(Setting.PASSWORD, SECRET)))
        .hasToString("host with [PASSWORD]");
  }

  @ParameterizedTest
  @CsvSource({
    "host,                 [http://host:9200]",
    "https://host/,        [https://host]",
    "'one:1, [::1]:2',     '[http://one:1, http://[::1]:2]'"
  })
  void aUrlNamesItsHosts(String url, String hosts) {
    assertThat(Addresses.of(new ConnectionSettings(url, Map.of())).hosts()).hasToString(hosts);
  }

  private static FlatQLException failureOf(String url, Map<Setting, String> values) {
    return assertThrows(
        FlatQLException.class,
        () -> {
          try (ClusterConnection cluster =
              ClusterConnection.open(new ConnectionSettings(url, values))) {
            cluster.flatql().query("SHOW TABLES");
          }
        });
  }

  private String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void serve(HttpServer created) {
    server = created;
    server.createContext("/", this::refuse);
    server.start();
  }

  private void refuse(HttpExchange exchange) throws IOException {
    received.add(
        new Received(
            exchange.getRequestURI().getPath(),
            exchange.getRequestHeaders().getFirst("Authorization")));
    byte[] body =
        "{\"error\":{\"type\":\"security_exception\",\"reason\":\"no\"},\"status\":401}"
            .getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(401, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  /** Replaces the server by one with a new self-signed certificate, which it returns. */
  private byte[] serveTls(Path store) throws Exception {
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-keystore", store.toString(), "-storepass", STORE_PASSWORD));
    keytool.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(keys, STORE_PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    HttpsServer secure = HttpsServer.create(ANY_PORT, 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(context));
    server.stop(0);
    serve(secure);
    return keys.getCertificate("mykey").getEncoded();
  }
}
