package io.flatql.engine.statement;

import io.flatql.engine.context.ExecutionOptions;
import io.flatql.planner.bind.Parameters;
import io.flatql.planner.syntax.SqlStatement;
import java.time.Instant;

/**
 * A statement and all that fixes its meaning and its limits.
 *
 * @param now the value of {@code now()}
 * @param dryRun whether to record the requests that would be sent, and fetch no rows
 */
public record StatementRequest(
    SqlStatement statement,
    Parameters parameters,
    Instant now,
    ExecutionOptions options,
    boolean dryRun) {}
