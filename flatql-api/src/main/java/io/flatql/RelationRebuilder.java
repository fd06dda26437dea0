package io.flatql;

import io.flatql.internal.split.SavedCall;
import io.flatql.planner.syntax.Arguments;
import java.util.List;

/** Builds a relation again by repeating the calls that a split has saved. */
final class RelationRebuilder {
  private final FlatQL flatql;

  RelationRebuilder(FlatQL flatql) {
    this.flatql = flatql;
  }

  Relation of(List<SavedCall> calls) {
    Relation rows = start(calls.get(0));
    for (SavedCall call : calls.subList(1, calls.size())) {
      rows = apply(call, rows);
    }
    return rows;
  }

  private Relation start(SavedCall call) {
    return switch (call.method()) {
      case "sql" -> flatql.parse(call.text(0), call.arguments());
      case "from" -> flatql.from(call.text(0));
      default -> throw cannotTravel();
    };
  }

  private Relation apply(SavedCall call, Relation rows) {
    String[] texts = call.texts().toArray(String[]::new);
    return switch (call.method()) {
      case "as" -> rows.as(texts[0]);
      case "where" -> rows.filter(texts[0], call.arguments());
      case "select" -> rows.select(texts, call.arguments());
      case "join" -> {
        Join join = join(texts, call.arguments());
        yield rows.join(of(call.other()), texts.length > 2 ? join.aggregate(texts[2]) : join);
      }
      case "nest" -> rows.join(of(call.other()), join(texts, call.arguments()).nest(texts[2]));
      case "groupBy" -> rows.groupBy(texts, call.arguments());
      case "orderBy" -> rows.orderBy(texts, call.arguments());
      case "limit" ->
          texts.length == 1
              ? rows.limit(Long.parseLong(texts[0]))
              : rows.limit(Long.parseLong(texts[0]), Long.parseLong(texts[1]));
      case "distinct" -> rows.distinct();
      case "union" -> rows.union(of(call.other()));
      case "unionAll" -> rows.unionAll(of(call.other()));
      case Registrations.VIEW -> rows;
      case "with" -> rows.with(texts[0], of(call.other()));
      default -> throw cannotTravel();
    };
  }

  /** The condition and the type that {@link Join#step} saved. */
  private static Join join(String[] texts, Arguments arguments) {
    return Join.on(texts[0], arguments.positional().toArray()).type(JoinType.valueOf(texts[1]));
  }

  private static FlatQLException cannotTravel() {
    return new FlatQLException(
        FlatQLException.Code.NOT_SPLITTABLE,
        "The statement cannot be split: a table of application data, or a query built with the"
            + " client, exists in this JVM only. Use SQL, and parameters for the data");
  }
}
