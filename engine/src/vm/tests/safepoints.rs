//! The invariant: at a safepoint, the two stacks hold all that a run needs.

use super::{engine, run};
use crate::vm::{JsResult, Vm};
use crate::{Engine, Progress};

const CORPUS: &[&str] = &[include_str!("routes.js"), include_str!("corpus.js")];

/// Alternates minor and major collections, since only the former relies on the watermark and the write barrier.
fn move_and_collect(vm: &mut Vm) -> JsResult<()> {
    vm.relocate_stacks();
    if vm.collections.is_multiple_of(8) {
        return vm.collect_garbage(&[]);
    }
    vm.heap.wants_collection = true;
    vm.safepoint(&[])
}

fn with_corpus() -> Engine {
    let mut engine = engine();
    CORPUS.iter().for_each(|source| run(&mut engine, source));
    engine
}

fn log_of(mut engine: Engine) -> String {
    let log: String = engine.eval("log.join('\\n')").unwrap();
    assert!(log.ends_with("the jobs are done"), "{log}");
    log
}

fn log_of_plain_run(mut engine: Engine) -> String {
    run(&mut engine, "main()");
    log_of(engine)
}

#[test]
fn pausing_moving_and_collecting_at_every_safepoint_changes_nothing() {
    let (mut engine, mut pauses) = (with_corpus(), 0);
    // The hook reaches the safepoints under a waiting native, where no pause can happen.
    (engine.vm().limits.period, engine.vm().limits.hook) = (1, Some(move_and_collect as _));
    let main = engine.compile("<eval>", "main()").unwrap();
    engine.start(&main).unwrap();
    while let Progress::Paused = engine.resume::<()>(1).unwrap() {
        move_and_collect(engine.vm()).unwrap();
        pauses += 1;
    }
    assert_eq!(log_of(engine), log_of_plain_run(with_corpus()));
    assert!(pauses > 1000, "it paused only {pauses} times");
}

#[test]
fn nor_does_moving_and_collecting_before_every_instruction() {
    let mut engine = with_corpus();
    (engine.vm().limits.single_step, engine.vm().limits.hook) = (true, Some(move_and_collect as _));
    assert_eq!(log_of_plain_run(engine), log_of_plain_run(with_corpus()));
}
