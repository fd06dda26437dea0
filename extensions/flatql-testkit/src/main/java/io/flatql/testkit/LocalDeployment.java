package io.flatql.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Nodes that run as child processes on loopback, in a temporary folder that goes with them. */
final class LocalDeployment implements Deployment {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration LONGEST_START = Duration.ofMinutes(4);
  private static final Duration POLL = Duration.ofMillis(200);

  private final Path folder;
  private final @Nullable Certificate certificate;
  private final @Nullable FileRealm security;
  private final List<LocalNode> nodes = new CopyOnWriteArrayList<>();
  private final List<URI> urls = new ArrayList<>();

  private LocalDeployment(@Nullable FileRealm security) throws IOException {
    this.folder = Files.createTempDirectory("flatql-cluster");
    Runtime.getRuntime().addShutdownHook(new Thread(this::close, "flatql-testkit-stop"));
    this.security = security;
    this.certificate = security == null ? null : Certificate.generate(folder);
  }

  static LocalDeployment start(
      Version version, int heapMegabytes, int nodeCount, @Nullable FileRealm security) {
    try {
      Path javaHome =
          Jdks.find(version)
              .orElseThrow(
                  () ->
                      new IOException(
                          "no JDK here can run version "
                              + version.number()
                              + "; name one in flatql.test.javaHome"));
      Path home = Distribution.install(version);
      LocalDeployment deployment = new LocalDeployment(security);
      deployment.startNodes(home, javaHome, heapMegabytes, nodeCount);
      return deployment;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start Elasticsearch: " + e.getMessage(), e);
    }
  }

  private void startNodes(Path home, Path javaHome, int heapMegabytes, int count)
      throws IOException {
    List<Integer> ports = freePorts(2 * count);
    for (int i = 0; i < count; i++) {
      int httpPort = ports.get(count + i);
      Map<String, Object> settings = new LinkedHashMap<>();
      settings.put("node.name", "node-" + i);
      settings.put("network.host", LOOPBACK);
      settings.put("http.port", httpPort);
      settings.put("transport.port", ports.get(i));
      settings.put("discovery.seed_hosts", LOOPBACK + ":" + ports.get(0));
      settings.put("cluster.routing.allocation.disk.threshold_enabled", false);
      // An expired point in time is otherwise kept for up to a minute more.
      settings.put("search.keep_alive_interval", "2s");
      if (certificate != null || Files.exists(home.resolve("modules/x-pack-security"))) {
        settings.put("xpack.security.enabled", certificate != null);
      }
      if (i == 0) {
        settings.put("cluster.initial_master_nodes", "node-0");
      } else {
        settings.put("node.roles", "data");
      }
      LocalNode node = new LocalNode(home, javaHome, folder.resolve("node-" + i));
      if (security != null && certificate != null) {
        security.installIn(node.configuration());
        settings.putAll(certificate.installIn(node.configuration()));
      }
      node.configure(settings);
      nodes.add(node);
      urls.add(
          URI.create((certificate == null ? "http://" : "https://") + LOOPBACK + ":" + httpPort));
    }
    Host.handToNodeUser(folder);
    for (LocalNode node : nodes) {
      node.start(heapMegabytes);
    }
  }

  /** Holds all the ports until the last is found, so that they differ. */
  private static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return sockets.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
  }

  @Override
  public List<URI> urls() {
    return List.copyOf(urls);
  }

  @Override
  public Optional<String> credentials() {
    return Optional.ofNullable(security)
        .map(users -> FileRealm.ADMINISTRATOR + ":" + users.password());
  }

  @Override
  public Optional<Certificate> certificate() {
    return Optional.ofNullable(certificate);
  }

  @Override
  public void awaitReady(Runnable check) {
    long deadline = System.nanoTime() + LONGEST_START.toNanos();
    while (true) {
      nodes.forEach(LocalNode::checkAlive);
      try {
        if (nodes.stream().allMatch(LocalNode::isListening)) {
          check.run();
          return;
        }
      } catch (IllegalStateException | UncheckedIOException notYet) {
        // The node listens a moment before it has joined the cluster.
      }
      if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
        throw new IllegalStateException(
            "Elasticsearch is not ready:\n" + nodes.get(0).lastOutput());
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  @Override
  public void killSecondNode() {
    if (nodes.size() < 2) {
      Deployment.super.killSecondNode();
    }
    nodes.get(1).kill();
  }

  @Override
  public synchronized void close() {
    nodes.forEach(LocalNode::kill);
    Host.delete(folder);
  }
}
