package io.flatql.engine.operator.join;

import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.engine.expression.text.IpBlock;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ScalarType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns a test of how a value begins into the range of values that begin so: {@code starts_with},
 * LIKE and {@code cidr_match}, with the value from one side and the prefix from the other.
 */
final class PrefixBands {
  /** No UTF-8 text has this byte, so it sorts after every character. */
  private static final byte PAST_ALL_CHARACTERS = (byte) 0xff;

  private PrefixBands() {}

  static List<Band> impliedBy(Call call, List<Symbol> left, List<Symbol> right) {
    if (call.arguments().size() != 2) {
      return List.of();
    }
    Expr value = call.arguments().get(0);
    Expr prefix = call.arguments().get(1);
    if (Exprs.readsOnly(value, left) && Exprs.readsOnly(prefix, right)) {
      return valueFirst(call, value, prefix);
    }
    return Exprs.readsOnly(value, right) && Exprs.readsOnly(prefix, left)
        ? Items.map(valueFirst(call, value, prefix), Band::flipped)
        : List.of();
  }

  private static List<Band> valueFirst(Call call, Expr value, Expr prefix) {
    return switch (call.handle().builtIn()) {
      case STARTS_WITH, LIKE ->
          between(
              Band.Operand.of(value),
              prefix,
              (texts, isLast) -> textBounds(texts, call.is(BuiltIn.LIKE), isLast));
      case CIDR_MATCH ->
          between(
              new Band.Operand(List.of(value), values -> addresses(values.column(0))),
              prefix,
              PrefixBands::blockBounds);
      default -> List.of();
    };
  }

  /** Computes the first or the last value that has each prefix. */
  private interface Bounds {
    Vector of(TextVector prefixes, boolean isLast);
  }

  private static List<Band> between(Band.Operand value, Expr prefix, Bounds bounds) {
    Function<Boolean, Band.Operand> end =
        isLast ->
            new Band.Operand(
                List.of(prefix), inputs -> bounds.of((TextVector) inputs.column(0), isLast));
    return List.of(
        new Band(Comparison.Operator.GREATER_OR_EQUAL, value, end.apply(false)),
        new Band(Comparison.Operator.LESS_OR_EQUAL, value, end.apply(true)));
  }

  private static Vector textBounds(TextVector prefixes, boolean arePatterns, boolean isLast) {
    TextVector.Builder bounds = new TextVector.Builder(prefixes.length());
    byte[] bytes = prefixes.bytes();
    for (int row = 0; row < prefixes.length(); row++) {
      if (prefixes.isNull(row)) {
        bounds.appendNull();
        continue;
      }
      int start = prefixes.offsets()[row];
      int end = start;
      while (end < prefixes.offsets()[row + 1] && !(arePatterns && isSpecial(bytes[end]))) {
        end++;
      }
      byte[] bound = Arrays.copyOfRange(bytes, start, end + 1);
      bound[end - start] = PAST_ALL_CHARACTERS;
      bounds.append(bound, 0, isLast ? bound.length : bound.length - 1);
    }
    return bounds.build();
  }

  private static boolean isSpecial(byte inPattern) {
    return inPattern == '%' || inPattern == '_' || inPattern == '\\';
  }

  private static Vector blockBounds(TextVector blocks, boolean isLast) {
    return eachAddress(
        blocks,
        text -> {
          Stream<IpBlock> parts = IpBlock.parse(text).stream();
          return isLast
              ? parts.map(IpBlock::last).max(Comparator.naturalOrder())
              : parts.map(IpBlock::first).min(Comparator.naturalOrder());
        });
  }

  private static Vector addresses(Vector values) {
    return values instanceof TextVector texts
        ? eachAddress(texts, text -> Optional.ofNullable(IpAddress.parse(text)))
        : values;
  }

  private static Vector eachAddress(TextVector texts, Function<String, Optional<IpAddress>> read) {
    WideVector.Builder addresses = new WideVector.Builder(ScalarType.IP, texts.length());
    for (int row = 0; row < texts.length(); row++) {
      Optional<IpAddress> address =
          texts.isNull(row) ? Optional.empty() : read.apply(texts.string(row));
      address.ifPresentOrElse(addresses::append, addresses::appendNull);
    }
    return addresses.build();
  }
}
