package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Routes each request to what answers it, one request at a time. */
final class Endpoints {
  private final Indices indices = new Indices();
  private final Map<String, List<Document>> pointsInTime = new HashMap<>();
  private long opened;

  synchronized ObjectNode answer(RecordedRequest request) {
    List<String> segments = request.segments();
    String first = segments.isEmpty() ? "_" : segments.get(0);
    boolean targeted = !first.startsWith("_") || first.equals("_all");
    String target = targeted ? first : "*";
    String action = targeted ? segments.stream().skip(1).findFirst().orElse("") : first;
    return switch (action) {
      case "" -> index(request, target);
      case "_mapping" -> {
        if (segments.contains("field")) {
          throw unsupported(request);
        }
        yield describe(request, target, "mappings");
      }
      case "_field_caps" -> indices.matchingFilter(target, request);
      case "_settings" -> describe(request, target, "settings");
      case "_alias" -> describe(request, target, "aliases");
      case "_resolve" -> indices.resolveNames(segments.get(segments.size() - 1));
      case "_bulk" -> bulk(target, request.body());
      case "_refresh" -> Search.reply();
      case "_count" -> Search.count(indices.snapshot(target, request), request.json());
      case "_search" -> search(target, request, request.json());
      case "_msearch" -> multiSearch(target, request);
      case "_pit" ->
          request.method().equals("DELETE") ? closePoint(request) : openPoint(target, request);
      default -> {
        if (request.path().equals("/_nodes/stats/indices/search")) {
          yield Json.object().put("open_contexts", pointsInTime.size());
        }
        throw unsupported(request);
      }
    };
  }

  private ObjectNode index(RecordedRequest request, String name) {
    switch (request.method()) {
      case "PUT" -> indices.create(name, request.json());
      case "DELETE" -> indices.delete(name, request);
      default -> {
        return describe(request, name);
      }
    }
    return Json.object()
        .put("acknowledged", true)
        .put("shards_acknowledged", true)
        .put("index", name);
  }

  private ObjectNode describe(RecordedRequest request, String target, String... only) {
    if (!request.method().equals("GET")) {
      throw unsupported(request);
    }
    ObjectNode reply = Json.object();
    for (Index index : indices.resolve(target, request)) {
      ObjectNode description = index.describe(request.isSet("flat_settings"));
      reply.set(index.name(), only.length == 0 ? description : description.retain(only));
    }
    return reply;
  }

  private ObjectNode bulk(String target, String body) {
    Iterator<String> lines = body.lines().iterator();
    while (lines.hasNext()) {
      JsonNode action = Json.parse(lines.next());
      JsonNode metadata = action.has("index") ? action.path("index") : action.path("create");
      if (metadata.isMissingNode()) {
        throw ErrorReplyException.unsupported("the bulk action " + action);
      }
      indices.add(metadata.path("_index").asText(target), metadata.path("_id"), lines.next());
    }
    ObjectNode reply = Json.object().put("took", 0).put("errors", false);
    reply.putArray("items");
    return reply;
  }

  private ObjectNode search(String target, RecordedRequest request, JsonNode body) {
    if (!body.has("pit")) {
      ObjectNode reply = Search.run(indices.snapshot(target, request), body);
      int shards = indices.resolve(target, request).stream().mapToInt(Index::shards).sum();
      reply.withObjectProperty("_shards").put("total", shards).put("successful", shards);
      return reply;
    }
    String id = body.path("pit").path("id").asText();
    List<Document> documents = pointsInTime.get(id);
    if (documents == null) {
      throw ErrorReplyException.noSuchPointInTime();
    }
    return Search.run(documents, body).put("pit_id", id);
  }

  private ObjectNode multiSearch(String defaultTarget, RecordedRequest request) {
    ObjectNode reply = Json.object().put("took", 0);
    ArrayNode responses = reply.putArray("responses");
    Iterator<String> lines = request.body().lines().iterator();
    while (lines.hasNext()) {
      String named =
          Json.elements(Json.parse(lines.next()).path("index")).stream()
              .map(JsonNode::asText)
              .collect(Collectors.joining(","));
      JsonNode body = Json.parse(lines.next());
      try {
        responses.add(
            search(named.isEmpty() ? defaultTarget : named, request, body).put("status", 200));
      } catch (ErrorReplyException refusal) {
        responses.add(refusal.toReply());
      }
    }
    return reply;
  }

  private ObjectNode openPoint(String target, RecordedRequest request) {
    String id = "point-in-time-" + ++opened;
    pointsInTime.put(id, indices.snapshot(target, request));
    return Search.reply().put("id", id);
  }

  private ObjectNode closePoint(RecordedRequest request) {
    boolean freed = pointsInTime.remove(request.json().path("id").asText()) != null;
    return Json.object().put("succeeded", true).put("num_freed", freed ? 1 : 0);
  }

  private static ErrorReplyException unsupported(RecordedRequest request) {
    return ErrorReplyException.unsupported(request.method() + " " + request.path());
  }
}
