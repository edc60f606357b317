/** Mounts the REST API and the dashboard in a Spring MVC or WebFlux application. */
@NullMarked
package dev.tockwork.web;

import org.jspecify.annotations.NullMarked;
