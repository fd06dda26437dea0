package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.expression.text.IpBlock;
import io.flatql.es.decode.IpAddresses;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.collect.Items;
import java.util.List;
import java.util.Locale;

/** Tests of an {@code ip} field, whose cells are addresses as Elasticsearch prints them. */
final class IpQueries {
  private IpQueries() {}

  static Graded translate(MappedField field, ValueTest test, Limits limits) {
    if (test instanceof ValueTest.OneOf oneOf
        && (field.isIndexed() || oneOf.values().size() < Limits.MOST_CLAUSES / 2)) {
      return oneOf(field, oneOf.values(), limits);
    }
    return test instanceof ValueTest.InBlocks inBlocks && limits.allows(Capability.RICH_QUERIES)
        ? Graded.or(Items.map(inBlocks.blocks(), block -> inBlock(field, (String) block)))
        : Graded.notPushed("the cluster compares " + field.name() + " as an address, not as text");
  }

  /** No cell equals an address that is spelled in another way. */
  private static Graded oneOf(MappedField field, List<Object> values, Limits limits) {
    List<JsonNode> terms =
        values.stream()
            .map(String.class::cast)
            .filter(IpQueries::isPrinted)
            .<JsonNode>map(TextNode::valueOf)
            .toList();
    return Graded.exact(Dsl.terms(field.name(), terms, limits.maxTerms()));
  }

  private static Graded inBlock(MappedField field, String block) {
    IpBlock.parse(block);
    return isPrinted(block.split("/", -1)[0].toLowerCase(Locale.ROOT))
        ? Graded.exact(Dsl.term(field.name(), TextNode.valueOf(block)))
        : Graded.notPushed("the block's address is not spelled as the cluster prints it");
  }

  private static boolean isPrinted(String text) {
    return text.equals(IpAddresses.print(text));
  }
}
