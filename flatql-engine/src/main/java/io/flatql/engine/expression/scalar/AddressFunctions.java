package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.writing;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.IP;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.vector.WideVector;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.text.IpBlock;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.type.IpAddress;

/** Functions of an IP address. */
final class AddressFunctions extends FunctionGroup {
  AddressFunctions() {
    super("IP addresses");
    Implementation prefix =
        strict(writing((row, results) -> ((WideVector.Builder) results).append(prefix(row))));
    declare(
            "ip_prefix",
            "The first address of the subnet with so many bits; a second length is for IPv6.")
        .add(Signature.of(IP, BIGINT).returns(IP), prefix)
        .add(Signature.of(IP, BIGINT, BIGINT).returns(IP), prefix);
    declare("family", "4 or 6, the version of the address.")
        .add(
            Signature.of(IP).returns(INTEGER),
            strict(toLong(row -> address(row).isIpv4() ? 4 : 6)));
    declare("host", "The address as text.")
        .add(
            Signature.of(IP).returns(VARCHAR),
            expansion((functions, call) -> Coercions.cast(argument(call, 0), VARCHAR)));
  }

  private static IpAddress address(ArgumentRow row) {
    return ((WideVector) row.vector(0)).address(row.index());
  }

  private static IpAddress prefix(ArgumentRow row) {
    IpAddress address = address(row);
    int bits = address.isIpv4() ? IpBlock.IPV4_BITS : IpBlock.BITS;
    long length = row.integer(address.isIpv4() ? 1 : row.argumentCount() - 1);
    if (length < 0 || length > bits) {
      throw invalid(
          "The prefix of %s has 0 to %d bits, and not %d".formatted(address, bits, length));
    }
    return IpBlock.around(address, bits - (int) length).first();
  }
}
