package io.flatql.engine.split;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import java.util.List;

/**
 * Finds a scan again when another JVM has planned the same statement.
 *
 * @param occurrence its position among the scans of that table under that alias
 */
public record ScanAddress(String table, String alias, int occurrence) {
  static ScanAddress of(Scan scan, PlanNode plan) {
    String table = scan.table().name();
    return new ScanAddress(table, scan.alias(), namesakes(table, scan.alias(), plan).indexOf(scan));
  }

  Scan in(PlanNode plan) {
    List<Scan> scans = namesakes(table, alias, plan);
    if (occurrence >= scans.size()) {
      throw new QueryException(
          ErrorCode.INVALID_PARAMETER,
          "The split does not fit its statement. Use one version of FlatQL in every JVM");
    }
    return scans.get(occurrence);
  }

  private static List<Scan> namesakes(String table, String alias, PlanNode plan) {
    return Plans.find(plan, Scan.class).stream()
        .filter(scan -> scan.table().name().equals(table) && scan.alias().equals(alias))
        .toList();
  }
}
