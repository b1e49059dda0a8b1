//! A lost sibling call must cost only speed: no run of instructions may pile up on the native stack.

use super::{engine, on_a_small_stack, run};
use crate::bytecode::for_each_instruction;
use crate::vm::Program;
use cairn_syntax::{Goal, Source};
use std::collections::BTreeSet;

macro_rules! names {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {
        &[$(stringify!($name)),*]
    };
}
const INSTRUCTIONS: &[&str] = for_each_instruction!(names);

/// How often a statement is written in its loop, and the loop's rounds. Were its handlers to leave 16 bytes each on
/// the native stack, they would overflow it between two checks of the countdown. Only threaded dispatch can.
const COPIES: usize = if cfg!(threaded) { 32 } else { 2 };
const ROUNDS: usize = if cfg!(threaded) && !cfg!(feature = "gc-stress") { 1100 } else { 20 };

fn in_a_loop(statement: &str) -> String {
    let body = format!("{{ {statement} }}\n").repeat(COPIES);
    format!(
        "(function (i, d, s, o, a, f, x) {{ for (let round = 0; round < {ROUNDS}; round++) {{ {body} }} }})
         (3, 1.5, 'key', {{ key: 1, method() {{}} }}, [1, 2], function () {{}});"
    )
}

fn instructions_in(source: &str, goal: Goal) -> BTreeSet<String> {
    let program = Program::parse(Source::new("test.js", source), goal.into()).unwrap();
    let functions = program.tables().function_ids();
    let listed = functions.flat_map(|function| program.unit(function).unwrap().instructions.iter());
    listed.map(|instr| format!("{instr:?}").split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn every_instruction_runs_in_a_long_loop_on_a_small_stack() {
    on_a_small_stack(|| {
        let (prelude, statements) =
            include_str!("instructions.js").split_once("// Statements\n").unwrap();
        let (mut engine, mut seen) = (engine(), instructions_in(prelude, Goal::Script));
        run(&mut engine, prelude);
        let straight_line = "x = i + i;".repeat(300);
        for source in statements.lines().chain([&*straight_line]).map(in_a_loop) {
            seen.extend(instructions_in(&source, Goal::Script));
            run(&mut engine, &source);
        }

        engine.eval_module("exporter", "export let imported = 1").unwrap();
        let uses = ["x = imported", "x = import.meta", "import('exporter')"].map(in_a_loop);
        let module = format!("import {{ imported }} from 'exporter'; {}", uses.concat());
        seen.extend(instructions_in(&module, Goal::Module));
        engine.eval_module("importer", &module).unwrap();

        let missing: Vec<_> = INSTRUCTIONS.iter().filter(|&&name| !seen.contains(name)).collect();
        assert!(missing.is_empty(), "instructions.js needs a statement for {missing:?}");
    });
}
