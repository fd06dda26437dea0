package io.flatql.es.decode;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Batch;

/**
 * A decoded search reply.
 *
 * @param lastSort the sort values of its last hit
 * @param envelope the reply less its hits; {@code total} is their count
 * @param isRespelt whether some cells are wrong until they are read from an unfiltered {@code
 *     _source}
 */
public record HitPage(Batch rows, JsonNode lastSort, JsonNode envelope, boolean isRespelt) {}
