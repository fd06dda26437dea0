package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.expression.text.IpBlock;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tests of an {@code ip} field, as an address or as its text. */
final class IpQueries {
  private static final int OCTETS = 4;
  private static final int LAST_OCTET = 255;

  private IpQueries() {}

  static GradedQuery translate(MappedField field, ValueTest test, IndexLimits limits) {
    if (test instanceof ValueTest.OneOf oneOf) {
      return field.isIndexed() || oneOf.values().size() < IndexLimits.MOST_CLAUSES / 2
          ? oneOf(field, oneOf.values(), limits)
          : GradedQuery.notPushed(
              field.name() + " is not indexed, and there are too many addresses");
    }
    if (!limits.allows(Capability.RICH_QUERIES)) {
      return IndexLimits.REFUSED;
    }
    if (test instanceof ValueTest.InBlocks inBlocks) {
      return GradedQuery.or(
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
    if (test instanceof ValueTest.Like like) {
      return like(field, like.pattern());
    }
    return test instanceof ValueTest.Between between
            && Operands.elementType(between.operand().type()) == ScalarType.IP
        ? between(field, between.lower(), between.upper())
        : GradedQuery.notPushed(
            "the cluster compares " + field.name() + " as an address, not as text");
  }

  /** Text that starts with a number and a dot can only be an IPv4 address. */
  private static GradedQuery like(MappedField field, TextPattern pattern) {
    String prefix = pattern.prefix();
    if (!prefix.matches("(\\d+\\.){1,3}\\d*")) {
      return GradedQuery.notPushed(
          "the cluster compares " + field.name() + " as an address, not as text");
    }
    String whole = prefix.substring(0, prefix.lastIndexOf('.') + 1);
    int later = OCTETS - prefix.split("\\.", -1).length;
    List<GradedQuery> ranges = new ArrayList<>();
    for (int[] octets : octetsStartingWith(prefix.substring(whole.length()))) {
      String first = whole + octets[0] + ".0".repeat(later);
      String last = whole + octets[1] + ("." + LAST_OCTET).repeat(later);
      if (isPrinted(first)) {
        ranges.add(
            between(field, new ValueTest.Bound(first, true), new ValueTest.Bound(last, true)));
      }
    }
    GradedQuery starting = GradedQuery.or(ranges);
    return pattern.isPrefix()
        ? starting
        : GradedQuery.superset(starting.query(), "only the start of the address is searched for");
  }

  /** The first and the last of each run of numbers whose digits start so: 2, 20-29, 200-255. */
  private static List<int[]> octetsStartingWith(String digits) {
    List<int[]> runs = new ArrayList<>();
    for (int octet = 0; octet <= LAST_OCTET; octet++) {
      if (!String.valueOf(octet).startsWith(digits)) {
        continue;
      }
      if (runs.isEmpty() || runs.get(runs.size() - 1)[1] < octet - 1) {
        runs.add(new int[] {octet, octet});
      }
      runs.get(runs.size() - 1)[1] = octet;
    }
    return runs;
  }

  private static boolean isPrinted(String text) {
    return text.equals(Objects.toString(IpAddress.parse(text), null));
  }

  /** An address that is compared as text equals only its printed form. */
  private static GradedQuery oneOf(MappedField field, List<Object> values, IndexLimits limits) {
    List<JsonNode> terms =
        values.stream()
            .map(String.class::cast)
            .filter(IpQueries::isPrinted)
            .<JsonNode>map(TextNode::valueOf)
            .toList();
    return GradedQuery.exact(Dsl.terms(field.name(), terms, limits.maxTerms()));
  }

  private static GradedQuery between(
      MappedField field, ValueTest.@Nullable Bound lower, ValueTest.@Nullable Bound upper) {
    ObjectNode range = Dsl.object();
    if (lower != null) {
      range.put(lower.isIncluded() ? "gte" : "gt", lower.value().toString());
    }
    if (upper != null) {
      range.put(upper.isIncluded() ? "lte" : "lt", upper.value().toString());
    }
    return GradedQuery.exact(Dsl.onField("range", field.name(), range));
  }
}
