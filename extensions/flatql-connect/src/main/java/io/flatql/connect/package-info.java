/**
 * Connects tools that are configured by text. A URL and named settings enter; a client, and FlatQL
 * over it, leave. No message from here holds a credential.
 */
@NullMarked
package io.flatql.connect;

import org.jspecify.annotations.NullMarked;
