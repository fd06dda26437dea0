/** FlatQL's public API. Start at {@link io.flatql.FlatQL#connect}. */
@NullMarked
package io.flatql;

import org.jspecify.annotations.NullMarked;
