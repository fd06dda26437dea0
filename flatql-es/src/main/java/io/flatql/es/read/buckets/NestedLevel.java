package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.source.Work;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ObjectMember;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Runs an aggregate over the objects of a nested field, as if they were the documents. Its
 * aggregations go inside a {@code nested} one, in a search that checks the real documents.
 */
public final class NestedLevel {
  private static final String OBJECTS = "objects";

  private final MappedField field;
  private final BucketPlan documents;
  private final BucketRequest checks;
  private final BucketPlan objects;

  private NestedLevel(MappedField field, BucketPlan documents, BucketPlan objects) {
    this.field = field;
    this.documents = documents;
    this.checks = new BucketRequest(documents, BucketLayout.choose(List.of(), List.of(), 0, 1));
    this.objects = objects;
  }

  /** The level of the work's list, if that is nested and the work reads only its members. */
  public static Optional<NestedLevel> of(GroupScan scan, Work.Groups work) {
    Work.Elements list = work.elements().orElseThrow();
    MappedField field = scan.field(list.list());
    Map<Symbol, TableColumn> members = new LinkedHashMap<>();
    list.members()
        .forEach(
            (path, member) ->
                members.put(
                    member,
                    new TableColumn(
                        member.name(),
                        member.type(),
                        false,
                        new ObjectMember(scan.column(list.list()), path))));
    Set<Symbol> read = Exprs.symbols(work.keys().values());
    work.calls().values().forEach(call -> read.addAll(Exprs.symbols(call.inputs())));
    if (field == null
        || field.type() != FieldType.NESTED
        || !field.isIndexed()
        || list.isSet()
        || !read.stream().allMatch(member -> member.type() instanceof ScalarType)
        || !members.keySet().containsAll(read)) {
      return Optional.empty();
    }
    GroupQuery all =
        new GroupQuery(scan.query().group(), Dsl.ALL, List.of(), List.of(), null, Set.of());
    GroupScan objects = new GroupScan(all, members, scan.searches(), scan.context());
    return BucketPlan.of(objects, new Work.Groups(work.keys(), work.calls()), reason -> {})
        .filter(inner -> !inner.guards().readsSource())
        .flatMap(
            inner ->
                BucketPlan.of(scan, new Work.Groups(Map.of(), Map.of()), reason -> {})
                    .map(documents -> new NestedLevel(field, documents, inner)));
  }

  /** The aggregate, as if the objects were the documents. */
  public BucketPlan objects() {
    return objects;
  }

  /**
   * Puts the aggregations of a search of the objects into a search of the documents.
   *
   * @param doubts those of the objects. The documents are tested too, since only they record an
   *     ignored value
   */
  ObjectNode around(ObjectNode search, JsonNode doubts) {
    ObjectNode body =
        checks.body(
            documents.scan().filter(),
            Dsl.or(documents.guards().doubts(), IndexedField.lateIn(field), doubts));
    ObjectNode nested = body.withObjectProperty("aggs").putObject(OBJECTS);
    nested.putObject("nested").put("path", field.name());
    nested.set("aggs", search.withObjectProperty("aggs"));
    return body;
  }

  /** The reply as a search of the objects would give it; empty if a document is in doubt. */
  Optional<Reply> inside(Reply reply) {
    Buckets outer = Buckets.decode(checks.contents(), reply);
    documents.scan().searches().checked(outer.envelope());
    if (outer.doubtfulDocuments() > 0 || !outer.isSound()) {
      return Optional.empty();
    }
    ObjectNode tree = (ObjectNode) reply.tree();
    JsonNode nested = tree.path("aggregations").path(OBJECTS);
    tree.withObject("/hits/total").put("value", nested.path("doc_count").asLong());
    return Optional.of(
        reply.withBody(tree.set("aggregations", nested.isObject() ? nested : Dsl.object())));
  }
}
