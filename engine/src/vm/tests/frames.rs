//! Depth, re-entries and the call cache.

use super::{engine, on_a_small_stack, run};
use crate::Engine;

/// Defines `routes`: the ways in which the engine calls a function.
const ROUTES: &str = include_str!("routes.js");

fn with_depth() -> Engine {
    let mut engine = engine();
    engine.set_function("depth", |cx, ()| Ok(cx.vm().depth() as u32)).unwrap();
    engine
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn a_million_calls_need_no_native_stack() {
    on_a_small_stack(|| {
        let source = "const count = (n) => (n === 0 ? 0 : 1 + count(n - 1)); count(1e6)";
        assert_eq!(engine().eval::<i32>(source).unwrap(), 1_000_000);
    });
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn every_route_recurses_without_reentering() {
    on_a_small_stack(|| {
        let mut engine = engine();
        engine.set_function("reentries", |cx, ()| Ok(cx.vm().reentries as u32)).unwrap();
        run(&mut engine, ROUTES);
        run(
            &mut engine,
            "for (const [name, route] of Object.entries(routes)) {
               const before = reentries();
               let left = 500;
               route(function descend() { if (--left > 0) route(descend) });
               assert.equal(left, 0, name);
               assert.equal(reentries(), before, name);
             }
             'text'.at({ valueOf: () => 1 });
             assert.equal(reentries(), 1, 'an odd coercion is counted');",
        );
    });
}

#[test]
fn a_trace_names_both_ends_of_every_route() {
    let mut engine = engine();
    run(&mut engine, ROUTES);
    run(
        &mut engine,
        r"for (const [name, route] of Object.entries(routes)) {
            let stack;
            function inner() { stack = new Error().stack }
            function outer() { route(inner) }
            const traces = [0, 1, 2].map(() => (outer(), stack));
            const shape = /^Error\n    at \S*inner .*:3:40\)\n(    at .*\n)+    at outer .*:4:32\)\n/;
            assert(shape.test(stack), `${name}: ${stack}`);
            assert.equal(traces[0], stack, `${name}, once its caches are warm`);
          }",
    );
}

#[test]
fn a_catch_restores_the_depth_after_every_route() {
    let mut engine = with_depth();
    run(&mut engine, ROUTES);
    run(
        &mut engine,
        "for (const [name, route] of Object.entries(routes)) {
           const before = depth();
           let caught;
           try {
             route(() => route(() => { assert(depth() > before + 2); throw name }));
           } catch (error) {
             caught = error;
           }
           assert.equal(caught, name);
           assert.equal(depth(), before, name);
         }",
    );
    assert_eq!(engine.vm().depth(), 0);
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn an_overflow_is_caught_and_its_memory_given_back() {
    let mut engine = engine();
    engine.vm().limits.stack_size = 8 << 20;
    run(&mut engine, "assert.throws(RangeError, function endless() { endless() })");
    engine.eval::<()>("for (let i = 0; i < 10; i++);").unwrap();
    assert!(engine.vm().stack().bytes() < 64 << 10);
}

#[test]
fn tail_calls_take_bounded_space() {
    run(
        &mut with_depth(),
        "'use strict';
         const loops = [
           function direct(n) { return n === 0 ? depth() : direct(n - 1) },
           function called(n) { return n === 0 ? depth() : called.call(null, n - 1) },
           function applied(n) { return n === 0 ? depth() : applied.apply(null, [n - 1]) },
           function spread(...rest) { return rest[0] === 0 ? depth() : spread(...[rest[0] - 1, 0]) },
           function bound(n) { return n === 0 ? depth() : bound.bind(null, n - 1)() },
         ];
         for (const loop of loops) assert.equal(loop(3000), loop(1000), loop.name);",
    );
}

#[test]
fn a_warm_native_call_hits_the_cache_and_keeps_its_trace() {
    let mut engine = engine();
    run(
        &mut engine,
        "function pad(count) { return 'x'.repeat(count) }
         function work() { for (let i = 0; i < 100; i++) pad(2) }",
    );
    let mut misses = |source| {
        let before = engine.vm().caches.slow_native_calls;
        run(&mut engine, source);
        engine.vm().caches.slow_native_calls - before
    };
    assert!(misses("work()") > 0);
    assert_eq!(misses("work(); var error; try { pad(-1) } catch (thrown) { error = thrown }"), 0);
    let stack: String = engine.eval("error.stack").unwrap();
    let frames: Vec<_> = stack.lines().skip(1).take(2).collect();
    assert_eq!(frames, ["    at String.repeat (<anonymous>)", "    at pad (<eval>:1:34)"]);
}
