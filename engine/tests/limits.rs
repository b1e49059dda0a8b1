//! No script can catch or outlast a limit, in its own code or in a built-in, and the engine works afterwards.

use cairn::{Engine, Error};
use std::time::Duration;

const ENDLESS: &[&str] = &[
    "for (;;);",
    "for (;;) try { for (;;); } catch {}",
    "try { for (;;); } finally { escaped = true }",
    "(async () => { for (;;) await null })().finally(() => escaped = true)",
    "new Promise(() => { for (;;); }).catch(() => escaped = true)",
    "for (const _ of { [Symbol.iterator]: () => ({ next: () => ({}), return() { escaped = true } }) });",
    "{ using _ = { [Symbol.dispose]() { escaped = true } }; for (;;); }",
    "(function again() { 'use strict'; return again() })()",
    "'text'.at({ valueOf() { for (;;); } })",
    "/(a+)+b/.test('a'.repeat(100))",
    "(3n ** 20_000_000n).toString()",
    "Array.prototype.indexOf.call(new Proxy({ length: 2 ** 53 }, {}), 1)",
    "Array.prototype.join.call({ length: 2 ** 53 }, '')",
    "Array.prototype.sort.call({ length: 2 ** 53 })",
    "Array.prototype.reverse.call({ length: 2 ** 53 })",
    "for (const _ in new Proxy({}, { getPrototypeOf: function again() { return new Proxy({}, { getPrototypeOf: again }) } }));",
    "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
];

const GREEDY: &[&str] = &[
    "for (let list; ; ) list = { list }",
    "for (const all = []; ; ) try { all.push([1, 2, 3]) } catch {}",
    "for (const map = new Map(); ; ) map.set(map.size, 0)",
    "for (let object = {}, n = 0; ; ) object['key' + n++] = 0",
    "'x'.repeat(2 ** 28).toUpperCase()",
    "new Uint8Array(2 ** 28).fill(1)",
    "for (let all = [], n = 0; n < 9; n++) { const it = all[n] = new ArrayBuffer(2e6, { maxByteLength: 2e6 }); it.resize(0) }",
    "Array(2 ** 26).fill(0)",
    "(1n << 100_000_000n) * 3n",
    "for (let all = [], n = 1n << 900n; ; ) all.push(n = -n)",
    "for (let all = [], n = 1n << 900_000n; ; ) all.push(n / 3n ** 99n)",
    "'x'.repeat(1e6).split('')",
    "JSON.parse(`[${'{},'.repeat(5e5)}0]`)",
    "JSON.stringify(Array(1e3).fill('x'.repeat(1e5)))",
    "Array(1e3).fill('x'.repeat(1e5)).join().trim()",
    "'x'.repeat(1e4).replaceAll('x', '$`$`')",
    "/(?:(a)|b)*$/.exec('ab'.repeat(1e6))",
    "eval('[a, {}];'.repeat(2e5))",
    "Function('a,'.repeat(4e4), '')",
    "with ({}) with ({}) with ({}) with ({}) eval('a=b;'.repeat(2e4))",
    "for (let all = [], n = 0; ; ) all.push(Function('return ' + n++))",
    "for (const cells = new Int32Array(new SharedArrayBuffer(4)); ; ) Atomics.waitAsync(cells, 0, 0)",
    "for (const all = []; ; ) all.push(new ArrayBuffer(1, { maxByteLength: 65536 }))",
    "for (const done = Promise.resolve(); ; ) done.then()",
    "for (const _ in 'ab'.repeat(3e5)) break",
];

fn check_stops(mut engine: Engine, scripts: &[&str], is_the_limit: fn(&Error) -> bool) {
    let fuel = engine.fuel();
    for script in scripts {
        let source = format!("var escaped = false; try {{ {script} }} catch {{ escaped = true }}");
        let outcome = engine.eval::<()>(&source);
        assert!(outcome.as_ref().is_err_and(is_the_limit), "{script} gave {outcome:?}");
        engine.set_fuel(fuel);
        assert!(!engine.global::<bool>("escaped").unwrap(), "{script}");
    }
    engine.set_time_limit(None);
    assert_eq!(engine.eval::<String>("[1, [2]].map(String).join()").unwrap(), "1,2");
}

#[test]
fn fuel_stops_every_endless_script() {
    let engine = Engine::builder().fuel(5000).build();
    check_stops(engine, ENDLESS, |error| matches!(error, Error::OutOfFuel));
}

#[test]
fn time_stops_every_endless_script() {
    let engine = Engine::builder().time_limit(Duration::from_millis(20)).build();
    check_stops(engine, ENDLESS, |error| matches!(error, Error::Timeout));
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn memory_stops_every_greedy_script() {
    let engine = Engine::builder().memory_limit(6 << 20).build();
    check_stops(engine, GREEDY, |error| matches!(error, Error::MemoryLimit));
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn live_data_of_half_the_limit_leaves_room_for_any_amount_of_garbage() {
    for (make, count) in [
        ("({ n, list: [n, n] })", 30_000),
        ("new Uint8Array(100_000)", 40),
        ("new Uint8Array(1_300_000)", 3),
        ("String(n % 10).repeat(1_300_000).toUpperCase()", 3),
        ("Array(160_000).fill(n)", 3),
    ] {
        let mut engine = Engine::builder().memory_limit(8 << 20).build();
        let source = format!(
            "var live = []; for (let n = 0; n < {count} * 8; n++) live[n % {count}] = {make}"
        );
        engine.eval::<()>(&source).unwrap_or_else(|error| panic!("{make}: {error}"));
        engine.collect_garbage().unwrap();
        assert!(engine.memory_used() > 3 << 20, "{make} keeps only {}", engine.memory_used());
    }
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn widely_spaced_elements_take_no_room_for_their_gaps() {
    for (empty, stride) in
        [("[]", 100), ("[]", 1000), ("({})", 32), ("({ ...Array(2000).fill(0) })", 1000)]
    {
        let mut engine = Engine::builder().memory_limit(4 << 20).build();
        let source = format!(
            "var all = {empty}, sum = 0;
            for (let n = 0; n < 20000; n++) all[n * {stride}] = n;
            for (const key in all) sum += all[key];
            sum"
        );
        assert_eq!(engine.eval::<u32>(&source).ok(), Some(199_990_000), "{empty} by {stride}");
    }
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn deleted_elements_take_no_room() {
    for empty in ["[]", "({})"] {
        let mut engine = Engine::builder().memory_limit(3 << 20).build();
        let queue = format!(
            "var all = {empty};
            for (let n = 0; n < 500000; n++) {{ all[n] = n; if (n > 2) delete all[n - 2] }}
            JSON.stringify([all.length, Object.entries(all)])"
        );
        let length = if empty == "[]" { "500000" } else { "null" };
        let expected = format!(r#"[{length},[["0",0],["499998",499998],["499999",499999]]]"#);
        assert_eq!(engine.eval::<String>(&queue).unwrap(), expected);
    }
    let stacks = "Array.from({ length: 20 }, () => {
        const all = {};
        for (let n = 0; n < 30000; n++) all[n] = n;
        for (let n = 2; n < 30000; n++) delete all[n];
        return all;
    }).flatMap(Object.values).join('')";
    let mut engine = Engine::builder().memory_limit(3 << 20).build();
    assert_eq!(engine.eval::<String>(stacks).unwrap(), "01".repeat(20));
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn what_is_left_of_a_large_value_takes_little_room() {
    for (make, length) in [
        ("it = Array(30_000).fill(0); while (it.length > 2) it.pop()", 2),
        ("it = Array(30_000).fill(0); while (it.length > 2) it.shift()", 2),
        ("it = Array(30_000).fill(0); it.splice(2)", 2),
        ("it = 'x'.repeat(240_000).slice(-80)", 80),
        ("it = ''; while (it.length < 8000) it = 'x' + it", 8000),
    ] {
        let mut engine = Engine::builder().memory_limit(3 << 20).build();
        let source = format!(
            "Array.from({{ length: 20 }}, (it) => {{ {make}; return it }}).map((it) => it.length)"
        );
        assert_eq!(engine.eval::<Vec<u32>>(&source).ok(), Some(vec![length; 20]), "{make}");
    }
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn scattered_survivors_of_many_sizes_leave_room_too() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    let source = "var kept = [];
        for (let length = 1; length <= 12; length++) {
            const all = [];
            for (let n = 0; n < 1.5e6 / (48 + 8 * length); n++) all.push(Array(length).fill(n));
            for (let n = 0; n < all.length; n += 50) kept.push(all[n]);
        }
        kept.every(list => list[0] % 50 === 0 && list[0] === list.at(-1))";
    assert!(engine.eval::<bool>(source).unwrap());
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn the_blocks_that_a_stopped_script_filled_leave_room_for_a_buffer() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    let greedy =
        "var kept = []; for (let list, n = 0; ; n++) list = { list }, n % 1000 || kept.push({ n })";
    assert!(matches!(engine.eval::<()>(greedy), Err(Error::MemoryLimit)));
    assert_eq!(engine.eval::<i32>("new Uint8Array(2e6).length").unwrap(), 2_000_000);
}

/// No handle exists before `cancel()` is called, so the engine is not watching for a stop between steps. Only the
/// checks within a step can notice it.
fn engine_with_cancel() -> Engine {
    let mut engine = Engine::new();
    let cancel = |cx: &mut cairn::Context, ()| {
        cx.cancel_handle().cancel();
        Ok(())
    };
    engine.set_function("cancel", cancel).unwrap();
    engine
}

#[test]
fn a_stop_cuts_a_bulk_step_short_and_leaves_its_values_whole() {
    let mut engine = engine_with_cancel();
    let setup = "var text = 'ab'.repeat(2e5), list = Array(2e5).fill(1), copy, unit";
    engine.eval::<()>(setup).unwrap();
    for (step, check) in [
        ("unit = text[1]", "unit === undefined && text.lastIndexOf('ba') === 4e5 - 3"),
        ("list.push(2)", "list.length === 2e5 && list.push(2) && list[2e5 - 1] === 1"),
        ("list.unshift(0)", "list[0] === 1 && list.length === 2e5 + 1"),
    ] {
        let outcome = engine.eval::<()>(&format!("cancel(), {step}"));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{step} gave {outcome:?}");
        assert!(engine.eval::<bool>(check).unwrap(), "{step}");
    }
}

#[test]
fn a_stop_is_noticed_among_many_arguments() {
    let mut engine = engine_with_cancel();
    // The stop comes once the arguments are in place.
    let setup = "var many = Array(7e4).fill(65), done = false,
        rest = (first = cancel(), ...others) => others,
        last = { valueOf() { cancel(); return 65 } }";
    engine.eval::<()>(setup).unwrap();
    for step in [
        "rest(undefined, ...many)",
        "String.fromCharCode(last, ...many)",
        "String.fromCodePoint(last, ...many)",
    ] {
        let outcome = engine.eval::<()>(&format!("{step}, done = true"));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{step} gave {outcome:?}");
        assert!(!engine.global::<bool>("done").unwrap(), "{step}");
    }
}

#[test]
fn a_stop_is_noticed_within_one_long_text() {
    let mut engine = engine_with_cancel();
    let setup = r#"var flat = text => (text.at(0), text), done = false,
        digits = flat('1'.repeat(7e4)), blanks = flat(' '.repeat(7e4)),
        keys = new Set([flat('1'.repeat(7e4))])"#;
    engine.eval::<()>(setup).unwrap();
    for step in ["parseInt(digits)", "parseFloat(blanks)", "keys.has(digits)", "({})[blanks]"] {
        let outcome = engine.eval::<()>(&format!("cancel(), {step}, done = true"));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{step} gave {outcome:?}");
        assert!(!engine.global::<bool>("done").unwrap(), "{step}");
    }
    assert!(engine.eval::<bool>("keys.has(digits) && ({ [blanks]: true })[blanks]").unwrap());
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn a_stop_while_a_table_grows_loses_no_key() {
    let mut engine = engine_with_cancel();
    engine
        .eval::<()>("var table = {}, n = 0; for (; n < 70_000; n++) table['key' + n] = n")
        .unwrap();
    let mut count_after = |step: &str| {
        let outcome = engine.eval::<()>(&format!("cancel(); for (;;) {step}"));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{step} gave {outcome:?}");
        engine.global::<i32>("n").unwrap()
    };
    // Each run adds keys until its next check, and the one that fills the table gets no further.
    let counts: Vec<_> = (0..80).map(|_| count_after("table['key' + n] = n, n++")).collect();
    assert_eq!(counts[78], counts[79]);
    count_after("Error.captureStackTrace(table)");
    let whole =
        "'stack' in table && Object.values(table).filter((it, index) => it === index).length === n";
    assert!(engine.eval::<bool>(whole).unwrap());
}

#[test]
fn a_function_whose_compiling_was_stopped_runs_later() {
    let mut engine = engine_with_cancel();
    let source = format!("var sum = 0; function add(one) {{ {} }}", "sum += one;".repeat(3000));
    engine.eval::<()>(&source).unwrap();
    assert!(matches!(engine.eval::<()>("cancel(), add(1)"), Err(Error::Cancelled)));
    assert_eq!(engine.eval::<i32>("add(1), sum").unwrap(), 3000);
}

#[test]
fn flattening_costs_fuel() {
    let mut engine = Engine::new();
    engine.eval::<()>("var text = 'a'.repeat(2e6), rope = 'b' + text").unwrap();
    engine.set_fuel(Some(10_000));
    assert!(matches!(
        engine.eval::<()>("rope[1]; for (let n = 0; n < 3; n++);"),
        Err(Error::OutOfFuel)
    ));
}

#[test]
fn long_prototype_chains_and_long_numerals_cost_fuel() {
    let mut engine = Engine::new();
    let setup = "var digits = '1'.repeat(1e5), heir = {};
        for (let n = 0; n < 1000; n++) heir = Object.create(heir)";
    engine.eval::<()>(setup).unwrap();
    for script in ["+digits", "heir.missing", "for (const _ in heir);"] {
        engine.set_fuel(Some(10_000));
        engine.eval::<()>(script).unwrap();
        assert!(engine.fuel() < Some(9800), "{script}");
    }
}

#[test]
fn a_script_always_takes_the_same_fuel() {
    let fuel_left = || {
        let mut engine = Engine::builder().fuel(1_000_000).build();
        let source = "const seen = new Map(), object = {};
            for (let n = 0; n < 300; n++) seen.set('key' + n, (object['key' + n] = /\\d+/.exec(n)));
            JSON.stringify([...seen].sort())";
        engine.eval::<()>(source).unwrap();
        engine.fuel().unwrap()
    };
    assert_eq!([fuel_left(), fuel_left()], [fuel_left(); 2]);
}

#[test]
fn parsing_is_stopped_too() {
    let mut engine = Engine::builder().time_limit(Duration::from_millis(1)).build();
    let outcome = engine.compile("big.js", &"f(a, [b]);".repeat(1_000_000));
    assert!(matches!(outcome, Err(Error::Timeout)));
}

#[test]
fn no_slow_step_starts_once_a_stop_is_due() {
    let mut engine = engine_with_cancel();
    let _handle = engine.cancel_handle();
    let setup = "var steps = 0, wrapped = [], sparse = [];
        for (let n = 0; n < 99; n++) wrapped = new Proxy(wrapped, {}), sparse[n * 2000] = 1";
    engine.eval::<()>(setup).unwrap();
    engine.set_function("host", |_, ()| Ok(())).unwrap();
    for step in ["host()", "Array.isArray(wrapped)", "sparse.length = 4e9 - steps"] {
        let outcome = engine.eval::<()>(&format!(
            "for (steps = 0; ; steps++) {{ {step}; if (steps === 9) cancel() }}"
        ));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{step} gave {outcome:?}");
        assert!(engine.global::<u32>("steps").unwrap() <= 10, "{step}");
    }
}

#[test]
fn a_deadline_is_read_after_each_host_call() {
    let mut engine = Engine::new();
    let nap = |_: &mut cairn::Context, ()| {
        std::thread::sleep(Duration::from_millis(30));
        Ok(())
    };
    engine.set_function("nap", nap).unwrap();
    engine.eval::<()>("var naps = 0").unwrap();
    engine.set_time_limit(Some(Duration::from_millis(100)));
    assert!(matches!(engine.eval::<()>("for (;;) nap(), naps++"), Err(Error::Timeout)));
    assert!(engine.global::<u32>("naps").unwrap() <= 4);
}

#[test]
fn watching_for_a_stop_changes_no_fuel() {
    let fuel_left = |builder: cairn::Builder| {
        let mut engine = builder.fuel(1_000_000).build();
        engine
            .eval::<()>("for (let n = 0; n < 999; n++) JSON.stringify([n, 'x'.repeat(n)])")
            .unwrap();
        engine.fuel()
    };
    let watched = Engine::builder().time_limit(Duration::from_secs(3600));
    assert_eq!(fuel_left(watched), fuel_left(Engine::builder()));
}
