package io.flatql.engine.fetch;

import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Supplied;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows that a plan's {@link Supplied} nodes stand for. */
public final class Slots {
  private final @Nullable Slots outer;
  private final Map<Supplied.Slot, FetchedRows> filled = new HashMap<>();

  public Slots(@Nullable Slots outer) {
    this.outer = outer;
  }

  public void fill(Supplied.Slot slot, FetchedRows rows) {
    filled.put(slot, rows);
  }

  Optional<FetchedRows> find(Supplied.Slot slot) {
    return Optional.ofNullable(filled.get(slot))
        .or(() -> outer == null ? Optional.empty() : outer.find(slot));
  }

  public FetchedRows get(Supplied rows) {
    return find(rows.slot()).orElseThrow();
  }

  /** Puts the rows of {@code plan} in a new slot. */
  public Supplied supply(PlanNode plan, List<Symbol> layout, BatchStore store) {
    Set<String> origins = new LinkedHashSet<>();
    boolean selective = false;
    for (PlanNode node : Plans.findEverywhere(plan, PlanNode.class)) {
      Optional<FetchedRows> earlier =
          node instanceof Supplied supplied ? find(supplied.slot()) : Optional.empty();
      earlier.ifPresent(rows -> origins.add(rows.origin()));
      if (node instanceof Scan scan) {
        origins.add(scan.table().name());
      }
      selective |=
          earlier.filter(FetchedRows::selective).isPresent()
              || node instanceof Filter
              || node instanceof Limit;
    }
    String origin = origins.isEmpty() ? "the statement" : String.join(" and ", origins);
    Supplied supplied = new Supplied(new Supplied.Slot(origin), layout);
    fill(supplied.slot(), new FetchedRows(store, origin, selective || origins.isEmpty()));
    return supplied;
  }
}
