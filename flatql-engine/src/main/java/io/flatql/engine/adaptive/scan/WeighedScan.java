package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.plan.FilteredScan;
import java.util.List;

/**
 * A scan with only the conditions that are worth sending, and notes on that choice for the explain.
 */
record WeighedScan(FilteredScan scan, Planning planning) {
  List<KeyFilter> keyFilters() {
    return keyFilters(scan);
  }

  static List<KeyFilter> keyFilters(FilteredScan scan) {
    return scan.conditions().stream()
        .filter(KeyFilter.class::isInstance)
        .map(KeyFilter.class::cast)
        .toList();
  }
}
