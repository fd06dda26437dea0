package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A stored document.
 *
 * @param position its place among all the documents of the mock
 * @param text the source as it was sent
 */
record Document(Index index, String id, long position, String text, JsonNode source) {}
