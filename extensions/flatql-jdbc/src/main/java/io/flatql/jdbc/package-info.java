/**
 * A read-only JDBC driver. A {@code jdbc:flatql:} URL or an existing client enters, through {@link
 * io.flatql.jdbc.FlatQLDriver} or {@link io.flatql.jdbc.FlatQLDataSource}; streaming result sets
 * leave. What JDBC asks for and FlatQL refuses is kept in interfaces of default methods.
 */
@NullMarked
package io.flatql.jdbc;

import org.jspecify.annotations.NullMarked;
