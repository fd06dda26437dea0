/**
 * What a cluster can do, and what its indices' settings default to. Index settings and refused
 * requests enter; answers leave, so that no other package knows a version number or an index mode.
 */
@NullMarked
package io.flatql.es.profile;

import org.jspecify.annotations.NullMarked;
