/**
 * A mocked client for unit tests. Mappings and documents go in; a real client that is answered from
 * memory comes out. Start with {@link io.flatql.testkit.mock.MockElasticsearch}.
 */
@NullMarked
package io.flatql.testkit.mock;

import org.jspecify.annotations.NullMarked;
