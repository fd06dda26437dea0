package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Names;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Functions of other dialects: those that are another spelling of a call, and those refused. */
final class ForeignFunctions {
  private static final Map<String, String> WAYS_OUT = new HashMap<>();

  /** Functions of other dialects that are one letter from an unrelated function here. */
  private static final Set<String> LOOKALIKES =
      Set.of(
          "ago", "days", "exp2", "fdiv", "fmod", "hash", "hours", "instrb", "lengthb", "log1p",
          "map", "md4", "minutes", "months", "seconds", "sha2", "sinc", "substrb", "sum0", "weeks",
          "years");

  static {
    refuse(
        "strftime(time, '%Y-%m-%d'), or CAST",
        "to_varchar", "formatdatetime", "toyyyymm", "toyyyymmdd");
    refuse("strptime(text, '%Y-%m-%d'), or CAST", "str_to_date", "parsedatetimebesteffort");
    refuse(
        "time_bucket(INTERVAL 1 HOUR, time), or floor(x / width) * width",
        "histogram",
        "tostartofinterval",
        "time_slice",
        "bucket");
    refuse(
        "date_trunc('week', time), or another unit",
        "tostartofweek",
        "tomonday",
        "tostartofquarter",
        "tostartofyear");
    refuse("time AT TIME ZONE 'Europe/Berlin'", "convert_timezone", "convert_tz", "totimezone");
    refuse("epoch(time)", "tounixtimestamp", "unix_timestamp");

    refuse(
        "CAST",
        "tostring",
        "toint32",
        "toint64",
        "touint32",
        "touint64",
        "tofloat64",
        "todatetime",
        "to_number");
    refuse("CASE", "multiif");
    refuse("coalesce(x, 0)", "zeroifnull");
    refuse("coalesce(a / nullif(b, 0), 0)", "div0");
    refuse("UNNEST", "arrayjoin", "explode");
    refuse("list(x)", "grouparray", "collect_list");
    refuse("any_value(x)", "any");
    refuse("list_sum(list)", "arraysum");
    refuse("list_transform(list, x -> ...)", "arraymap");
    refuse("list_filter(list, x -> ...)", "arrayfilter");
    refuse("ip_prefix(address, bits)", "network", "subnet", "set_masklen", "cutipv6");
    refuse(
        "CAST(json AS STRUCT(...)), or to a list type",
        "from_json",
        "json_transform",
        "json_transform_strict",
        "from_json_strict");

    refuse("sql(..) with GROUP BY ROLLUP or CUBE", "rollup", "cube");

    refuse("count(*) FILTER (WHERE condition) OVER (ORDER BY ...)", "conditional_true_event");
    refuse("json_object('key', value)", "object_construct");
  }

  private ForeignFunctions() {}

  /** The call as FlatQL spells it. */
  static Call respelt(Call call) {
    List<SqlExpression> arguments = call.arguments();
    CallClauses clauses = call.clauses();
    String name = call.name();
    return switch (name) {
      case "uniq", "uniqexact", "approx_count_distinct" ->
          new Call(
              name.equals("uniqexact") ? "count" : name,
              arguments,
              clauses.withDistinctAndOrder(true, clauses.orderBy()),
              call.span());
      case "sumif", "avgif", "minif", "maxif", "uniqif", "uniqexactif" -> {
        BindErrors.checkArgumentCount(call, 2);
        SqlExpression condition =
            clauses.filter() == null
                ? arguments.get(1)
                : new SqlExpression.And(List.of(arguments.get(1), clauses.filter()), call.span());
        String aggregate = name.substring(0, name.length() - "if".length());
        yield respelt(
            new Call(
                aggregate, arguments.subList(0, 1), clauses.withFilter(condition), call.span()));
      }
      case "generate_subscripts" -> {
        SqlExpression length = Call.of("array_length", arguments, call.span());
        SqlExpression positions =
            Call.of(
                "generate_series",
                List.of(new SqlExpression.NumberLiteral("1", call.span()), length),
                call.span());
        yield new Call("unnest", List.of(positions), clauses, call.span());
      }
      default -> new AggregateMacros(call).expand();
    };
  }

  /** The fault for a function that does not exist: what to write instead, or the nearest names. */
  static QueryException unknown(Call call, List<String> known) {
    String wayOut = WAYS_OUT.get(call.name());
    return wayOut == null
        ? QueryException.unknown(
            ErrorCode.UNKNOWN_FUNCTION,
            "function",
            call.name(),
            misspelt(call.name(), known),
            call.span())
        : new QueryException(
            ErrorCode.UNKNOWN_FUNCTION,
            "Unknown function \"" + call.name() + "\". Use " + wayOut,
            call.span());
  }

  /**
   * The names of which this may be a slip of the keyboard. A function that is merely spelt alike,
   * as editdistance and st_distance are, means something else.
   */
  private static List<String> misspelt(String name, List<String> known) {
    return LOOKALIKES.contains(name)
        ? List.of()
        : known.stream()
            .filter(other -> Names.isOneSlipFrom(name, Identifiers.folded(other)))
            .toList();
  }

  private static void refuse(String wayOut, String... names) {
    for (String name : names) {
      WAYS_OUT.put(name, wayOut);
    }
  }
}
