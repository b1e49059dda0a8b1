//! Every form and sequence is run, and gives what the instructions' whole meanings give without any handler.

use super::{engine, run};
use crate::Engine;
use crate::vm::interpreter::fast::coverage;
use crate::vm::{DebugHooks, Vm};

/// What each line of `instructions.js` and `forms.js`, and each function that `sequences.js` writes, gives, round by round.
fn outcomes(mut engine: Engine) -> Vec<(String, String)> {
    engine
        .set_function("expireCountdown", |cx, ()| {
            cx.vm().expire_countdown();
            Ok(())
        })
        .unwrap();
    let (mut lines, long_line) = (Vec::new(), format!("{} debugger;", "x = i + i;".repeat(300)));
    for file in [include_str!("instructions.js"), include_str!("forms.js")] {
        let (prelude, statements) = file.split_once("// Statements\n").unwrap();
        run(&mut engine, prelude);
        lines.extend(statements.lines().filter(|line| !line.is_empty() && !line.starts_with("//")));
    }
    lines.push(&long_line);
    engine.eval_module("exporter", "export let imported = 1").unwrap();
    let uses = "import { imported } from 'exporter'; assert.equal(imported, 1); import.meta; import('exporter')";
    engine.eval_module("importer", uses).unwrap();

    let outcome = |line: &str| {
        let source =
            format!("exercise(function (round, i, j, d, s, o, a, f, x) {{ {line}\n return x }})");
        (line.into(), engine.eval(&source).unwrap_or_else(|error| panic!("{line}: {error:#}")))
    };
    let mut outcomes: Vec<_> = lines.into_iter().map(outcome).collect();

    run(&mut engine, include_str!("sequences.js"));
    for steps in coverage::SEQUENCES {
        let source = format!("exerciseSequence({steps:?})");
        let outcome = engine.eval(&source).unwrap_or_else(|error| panic!("{steps:?}: {error:#}"));
        outcomes.push((source, outcome));
    }
    outcomes
}

static TRAP_EVERYTHING: DebugHooks = DebugHooks {
    at_statement: |_| Ok(()),
    at_trap: Vm::run_past_trap,
    after_link: |vm, code| {
        (0..code.unit().instructions.len()).for_each(|index| vm.set_trap(code, index as u32, true));
        Ok(())
    },
    before_rejection: |_, _, _| Ok(()),
};

#[test]
fn every_form_and_sequence_runs_and_agrees_with_the_whole_meaning() {
    let (mut fast, mut plain) = (engine(), engine());
    // Once the countdown has run out it does at every safepoint, so a few calls make a function hot.
    fast.vm().limits.hook = Some(|vm| {
        vm.expire_countdown();
        Ok(())
    });
    let found = outcomes(fast);
    let mut trapped = engine();
    trapped.vm().limits.debugger = Some(&TRAP_EVERYTHING);
    assert_eq!(outcomes(trapped), found);
    let missing = coverage::never_run();
    assert!(
        missing.is_empty(),
        "These need a template in sequences.js, or a statement in forms.js:\n{}",
        missing.join("\n")
    );

    plain.vm().limits.single_step = true;
    for ((line, found), (_, expected)) in found.into_iter().zip(outcomes(plain)) {
        assert_eq!(found, expected, "{line}");
    }
}
