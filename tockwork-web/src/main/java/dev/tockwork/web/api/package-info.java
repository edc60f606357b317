/** The controllers, which serve alike under MVC and WebFlux. Not for applications to use. */
@NullMarked
package dev.tockwork.web.api;

import org.jspecify.annotations.NullMarked;
