package io.flatql.internal.split;

import io.flatql.planner.type.StructType;
import java.time.Instant;
import java.util.List;

/**
 * The statement that was cut. Unfinished exports store it, so every later release must read it.
 *
 * @param text how it was written, for messages
 * @param now the value of {@code now()} in every split
 */
public record SavedStatement(
    String text, List<SavedCall> calls, Instant now, List<StructType.Field> columns) {}
