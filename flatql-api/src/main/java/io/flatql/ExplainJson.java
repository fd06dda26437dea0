package io.flatql;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.time.Duration;
import java.util.List;

/** Writes an {@link Explain} as JSON. */
final class ExplainJson {
  private ExplainJson() {}

  static String of(Explain explain) {
    ObjectNode root = JsonNodeFactory.instance.objectNode().put("plan", explain.plan());
    explain.engineSteps().forEach(root.putArray("engineSteps")::add);
    ArrayNode fetches = root.putArray("fetches");
    for (Explain.Fetch fetch : explain.fetches()) {
      ObjectNode node =
          fetches
              .addObject()
              .put("table", fetch.table())
              .put("alias", fetch.alias())
              .put("rows", fetch.rows())
              .put("bytes", fetch.bytes())
              .put("millis", fetch.time().toMillis());
      fetch.pushed().forEach(node.putArray("pushed")::add);
      fetch.notPushed().forEach(node.putObject("notPushed")::put);
      fetch.notes().forEach(node.putArray("notes")::add);
      ArrayNode requests = node.putArray("requests");
      for (Explain.Request request : fetch.requests()) {
        requests
            .addObject()
            .put("method", request.method())
            .put("path", request.path())
            .put("count", request.count())
            .putRawValue("body", new RawValue(request.body().isEmpty() ? "null" : request.body()));
      }
    }
    addSteps(explain.steps(), root.putArray("steps"));
    ArrayNode sent = root.put("requestCount", explain.requestCount()).putArray("requests");
    for (SentRequest request : explain.requests()) {
      sent.addObject()
          .put("purpose", request.purpose().name())
          .put("alias", request.alias())
          .put("method", request.method())
          .put("path", request.path())
          .put("body", request.body())
          .put("startMillis", millis(request.start()))
          .put("millis", millis(request.time()))
          .put("replyBytes", request.replyBytes())
          .put("status", request.status())
          .put("outcome", request.outcome().name())
          .put("attempt", request.attempt());
    }
    return root.toPrettyString();
  }

  private static void addSteps(List<Explain.Step> steps, ArrayNode array) {
    for (Explain.Step step : steps) {
      ObjectNode node =
          array
              .addObject()
              .put("description", step.description())
              .put("rows", step.rows())
              .put("millis", millis(step.time()));
      addSteps(step.inputs(), node.putArray("inputs"));
    }
  }

  private static double millis(Duration time) {
    return time.toNanos() / 1e6;
  }
}
