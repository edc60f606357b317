/**
 * The store on R2DBC ({@link dev.tockwork.r2dbc.R2dbcStore}), Reactor handlers ({@link dev.tockwork.r2dbc.Reactive})
 * and a reactive client ({@link dev.tockwork.r2dbc.ReactiveClient}).
 */
@NullMarked
package dev.tockwork.r2dbc;

import org.jspecify.annotations.NullMarked;
