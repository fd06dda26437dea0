package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.expression.text.IpBlock;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ScalarType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tests of an {@code ip} field, as an address or as its text. */
final class IpQueries {
  private IpQueries() {}

  static Graded translate(MappedField field, ValueTest test, Limits limits) {
    if (test instanceof ValueTest.OneOf oneOf) {
      return field.isIndexed() || oneOf.values().size() < Limits.MOST_CLAUSES / 2
          ? oneOf(field, oneOf.values(), limits)
          : Graded.notPushed(field.name() + " is not indexed, and there are too many addresses");
    }
    if (!limits.allows(Capability.RICH_QUERIES)) {
      return Limits.REFUSED;
    }
    if (test instanceof ValueTest.InBlocks inBlocks) {
      return Graded.or(
          inBlocks.blocks().stream()
              .flatMap(text -> IpBlock.parse((String) text).stream())
              .map(
                  block ->
                      between(
                          field,
                          new ValueTest.Bound(block.first(), block.includesFirst()),
                          new ValueTest.Bound(block.last(), block.includesLast())))
              .toList());
    }
    return test instanceof ValueTest.Between between
            && Operands.elementType(between.operand().type()) == ScalarType.IP
        ? between(field, between.lower(), between.upper())
        : Graded.notPushed("the cluster compares " + field.name() + " as an address, not as text");
  }

  /** An address that is compared as text equals only its printed form. */
  private static Graded oneOf(MappedField field, List<Object> values, Limits limits) {
    List<JsonNode> terms =
        values.stream()
            .map(String.class::cast)
            .filter(text -> text.equals(Objects.toString(IpAddress.parse(text), null)))
            .<JsonNode>map(TextNode::valueOf)
            .toList();
    return Graded.exact(Dsl.terms(field.name(), terms, limits.maxTerms()));
  }

  private static Graded between(
      MappedField field, ValueTest.@Nullable Bound lower, ValueTest.@Nullable Bound upper) {
    ObjectNode range = Dsl.object();
    if (lower != null) {
      range.put(lower.isIncluded() ? "gte" : "gt", lower.value().toString());
    }
    if (upper != null) {
      range.put(upper.isIncluded() ? "lte" : "lt", upper.value().toString());
    }
    return Graded.exact(Dsl.onField("range", field.name(), range));
  }
}
