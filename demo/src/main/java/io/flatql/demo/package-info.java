/** The demo: three joins on generated data, each printed with its explain. */
@NullMarked
package io.flatql.demo;

import org.jspecify.annotations.NullMarked;
