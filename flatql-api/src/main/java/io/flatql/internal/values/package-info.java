/** Not API. Vectors enter and the application's objects leave, or the other way round. */
@NullMarked
package io.flatql.internal.values;

import org.jspecify.annotations.NullMarked;
