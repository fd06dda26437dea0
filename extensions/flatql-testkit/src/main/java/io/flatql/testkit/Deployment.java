package io.flatql.testkit;

import java.net.URI;
import java.util.List;
import java.util.Optional;

/** One way in which a cluster runs. */
interface Deployment extends AutoCloseable {

  /** The address of each node. */
  List<URI> urls();

  /** The administrator's {@code user:password}. */
  default Optional<String> credentials() {
    return Optional.empty();
  }

  default Optional<Certificate> certificate() {
    return Optional.empty();
  }

  /** Returns once the check, which throws until the cluster is ready, passes. */
  default void awaitReady(Runnable check) {}

  default void killSecondNode() {
    throw new IllegalStateException("This cluster has no second node; build it with twoNodes()");
  }

  @Override
  void close();
}
