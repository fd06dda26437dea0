package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The query for one group of like-mapped indices, and the conditions that the engine must recheck.
 *
 * @param query matches every wanted document of the group, and none of another group. It scores if
 *     the scan has {@code _score}, and names each {@link PredicateColumn} that may be read
 * @param rechecks the conditions that the engine must still apply
 * @param guardedRechecks more such conditions, unless no document matches both query and guard
 * @param guard matches the documents that the index misrepresents; null if nothing is guarded
 * @param watched scalar columns that must be checked for arrays even if they are not returned,
 *     because an array would pass the query for the wrong reason
 */
public record GroupQuery(
    IndexGroup group,
    JsonNode query,
    List<Expr> rechecks,
    List<Expr> guardedRechecks,
    @Nullable JsonNode guard,
    Set<Symbol> watched) {}
