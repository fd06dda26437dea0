package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.source.Grade;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.es.profile.Capability;
import io.flatql.planner.expression.Expr;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a scan, translated to Query DSL.
 *
 * @param groups one for each group of indices that can hold a wanted row; none if no row can match
 * @param routing the values of {@code _routing} that every wanted row has one of; empty if unknown
 * @param timeFilter an {@code index_filter} that rules out indices by their dates, if there is one
 * @param remainder the conditions that are not exact in some group, each with its worst grade
 * @param explanation records what was pushed and what was not; for a scan that is really read
 */
public record ScanQuery(
    List<GroupQuery> groups,
    List<String> routing,
    @Nullable JsonNode timeFilter,
    Set<Capability> capabilities,
    Map<Expr, Grade> remainder,
    Consumer<ScanTrace> explanation) {}
