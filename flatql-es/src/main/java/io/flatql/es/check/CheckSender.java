package io.flatql.es.check;

import io.flatql.engine.trace.RequestPurpose;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterException;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.profile.Capability;
import io.flatql.es.profile.ClusterProfile;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Sends one statement's schema checks: shared with other statements, and not to the master. */
record CheckSender(Requests requests, SharedChecks shared, ClusterProfile profile) {
  /** How a server that always answers by itself calls the parameter in its warning. */
  private static final String LOCAL_IS_DEPRECATED = "[?local]";

  /**
   * Starts a request, or joins an equal one that has not been sent yet.
   *
   * @param isCostly whether the cluster must go through large mappings to answer
   */
  CompletableFuture<Reply> send(Request request, boolean isCostly) {
    // A node has applied a change by the time that it is acknowledged, so its own state will do.
    boolean isLocal = request.api() == Api.GET_INDEX && profile.can(Capability.LOCAL_METADATA);
    Request check = request.withPurpose(RequestPurpose.SCHEMA_CHECK);
    return shared.send(isLocal ? check.withParameter("local", true) : check, isCostly, requests);
  }

  /** The reply, or nothing if the cluster refused the request. */
  Optional<Reply> await(CompletableFuture<Reply> pending) {
    try {
      Reply reply = requests.await(pending);
      reply.warnings().forEach(this::learnFrom);
      return Optional.of(reply);
    } catch (ClusterException failure) {
      // A client can be set to fail on a warning.
      learnFrom(String.valueOf(failure.getMessage()));
      return Optional.empty();
    }
  }

  private void learnFrom(String warning) {
    if (warning.contains(LOCAL_IS_DEPRECATED)) {
      profile.refuse(Capability.LOCAL_METADATA);
    }
  }
}
