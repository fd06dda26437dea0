package io.flatql.testkit;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.elasticsearch.ElasticsearchContainer;

/** One node from Elastic's image. Testcontainers removes it when the JVM ends. */
final class DockerDeployment implements Deployment {
  private static final System.Logger LOG = System.getLogger(DockerDeployment.class.getName());

  private final ElasticsearchContainer container;

  private DockerDeployment(ElasticsearchContainer container) {
    this.container = container;
  }

  static Optional<Deployment> tryToStart(Version version, int heapMegabytes) {
    if (!mayHaveDocker() || !DockerClientFactory.instance().isDockerAvailable()) {
      return Optional.empty();
    }
    ElasticsearchContainer container =
        new ElasticsearchContainer("elasticsearch:" + version.number())
            .withEnv("xpack.security.enabled", "false")
            .withEnv("xpack.ml.enabled", "false")
            .withEnv("ingest.geoip.downloader.enabled", "false")
            .withEnv("ES_JAVA_OPTS", "-Xms" + heapMegabytes + "m -Xmx" + heapMegabytes + "m");
    try {
      container.start();
      return Optional.of(new DockerDeployment(container));
    } catch (RuntimeException e) {
      container.stop();
      LOG.log(System.Logger.Level.WARNING, "The container did not start; using a local node", e);
      return Optional.empty();
    }
  }

  /** Asking Testcontainers where there is no Docker is slow and logs errors. */
  private static boolean mayHaveDocker() {
    if (!Boolean.parseBoolean(System.getProperty("flatql.test.docker", "true"))) {
      return false;
    }
    String home = System.getProperty("user.home");
    return System.getenv("DOCKER_HOST") != null
        || Stream.of(
                Path.of("/var/run/docker.sock"),
                Path.of(home, ".docker", "run", "docker.sock"),
                Path.of(home, ".docker", "desktop", "docker.sock"),
                Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", home), "docker.sock"))
            .anyMatch(Files::exists);
  }

  @Override
  public List<URI> urls() {
    return List.of(URI.create("http://" + container.getHttpHostAddress()));
  }

  @Override
  public void close() {
    container.stop();
  }
}
