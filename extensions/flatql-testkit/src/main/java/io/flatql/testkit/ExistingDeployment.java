package io.flatql.testkit;

import java.net.URI;
import java.util.List;
import java.util.Optional;

/** A cluster that someone else runs, at a URL that may hold {@code user:password@}. */
final class ExistingDeployment implements Deployment {
  private final URI address;

  ExistingDeployment(URI address) {
    if (address.getHost() == null) {
      throw new IllegalArgumentException("flatql.test.url must look like http://localhost:9200");
    }
    this.address = address;
  }

  @Override
  public List<URI> urls() {
    String port = address.getPort() < 0 ? "" : ":" + address.getPort();
    return List.of(URI.create(address.getScheme() + "://" + address.getHost() + port));
  }

  @Override
  public Optional<String> credentials() {
    return Optional.ofNullable(address.getUserInfo());
  }

  /** Leaves the cluster running. */
  @Override
  public void close() {}
}
