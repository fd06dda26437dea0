package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.text.IpBlock;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.expression.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tests of an {@code ip} field, whose cells are addresses as Elasticsearch prints them. */
final class IpQueries {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile("(" + OCTET + "\\.){3}" + OCTET);
  private static final Pattern IPV6 = Pattern.compile("([0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}");
  private static final List<IpBlock> EVERY_ADDRESS = List.of(IpBlock.parse("::/0"));
  private static final List<IpBlock> EVERY_IPV4 = List.of(IpBlock.parse("0.0.0.0/0"));

  private IpQueries() {}

  static Graded translate(MappedField field, ValueTest test, Limits limits) {
    if (test instanceof ValueTest.OneOf oneOf
        && (field.isIndexed() || oneOf.values().size() < Limits.MOST_CLAUSES / 2)) {
      return oneOf(field, oneOf.values(), limits);
    }
    return test instanceof ValueTest.InBlocks inBlocks && limits.allows(Capability.RICH_QUERIES)
        ? Graded.or(Exprs.map(inBlocks.blocks(), block -> inBlock(field, (String) block)))
        : Graded.notPushed("the cluster compares " + field.name() + " as an address, not as text");
  }

  private static Graded oneOf(MappedField field, List<Object> values, Limits limits) {
    List<JsonNode> terms = new ArrayList<>();
    boolean isExact = true;
    for (Object value : values) {
      String text = (String) value;
      if (IPV4.matcher(text).matches() || isIpv6(text)) {
        terms.add(TextNode.valueOf(text));
        isExact &= !text.contains(":");
      }
    }
    JsonNode query = Dsl.terms(field.name(), terms, limits.maxTerms());
    return isExact
        ? Graded.exact(query)
        : Graded.superset(query, "an IPv6 address has several spellings");
  }

  private static Graded inBlock(MappedField field, String block) {
    IpBlock.parse(block);
    String address = block.split("/", -1)[0].toLowerCase(Locale.ROOT);
    return IPV4.matcher(address).matches() || isIpv6(address)
        ? Graded.exact(Dsl.term(field.name(), TextNode.valueOf(block)))
        : Graded.notPushed("the cluster does not read that spelling of a block");
  }

  /** An IPv4 address in IPv6 notation is left out: no cell is printed so. */
  private static boolean isIpv6(String text) {
    return IPV6.matcher(text).matches()
        && IpBlock.anyContains(EVERY_ADDRESS, text)
        && !IpBlock.anyContains(EVERY_IPV4, text);
  }
}
