//! Endless recursion ends in an error, whether it is the script's or the host's.

use crate::failure;
use cairn::{Context, Engine, FromJs, ModuleLoader, ModuleSource, Result, Value};

const OVERFLOW: &str = "RangeError: Maximum call stack size exceeded";

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn under_a_memory_limit_it_is_still_a_range_error() {
    let mut engine = Engine::builder().memory_limit(6 << 20).build();
    for source in [
        "(function deeper() { deeper() })()",
        "(function deeper() { const kept = Array(200).fill(0); deeper(); return kept })()",
        "(function deeper() { 'a'.at({ valueOf: deeper }) })()",
        "[0].map(function deeper() { [0].map(deeper) })",
    ] {
        assert_eq!(failure(engine.eval::<()>(source)), OVERFLOW, "{source}");
    }
    let awaiting = engine.eval::<cairn::Promise>("(async function deeper() { await deeper() })()");
    assert_eq!(failure(awaiting.unwrap().result::<()>(&mut engine)), OVERFLOW);
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn what_each_level_keeps_counts_toward_the_budget() {
    let source = "var depth = 0;
        function deeper() { const kept = new ArrayBuffer(8192); depth++; deeper(); return kept }
        try { deeper() } catch (error) { if (!(error instanceof RangeError)) throw error }
        depth";
    let mut engine = Engine::new();
    let depth: u32 = engine.eval(source).unwrap();
    assert!((30_000..60_000).contains(&depth), "{depth}");
    let plain = "(function down(n) { return n && 1 + down(n - 1) })(1e6)";
    assert_eq!(engine.eval::<u32>(plain).unwrap(), 1_000_000);
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn much_work_at_one_great_depth_is_not_endless_recursion() {
    let source = "(function down(n) {
            if (n) return down(n - 1) + 0;
            const all = [];
            for (let n = 0; n < 400; n++) all.push([0].map(() => new ArrayBuffer(1 << 20)));
            return all.length;
        })(20000)";
    assert_eq!(Engine::new().eval::<u32>(source).unwrap(), 400);
}

#[derive(Debug)]
struct Tree(Vec<Tree>);

impl FromJs for Tree {
    fn from_js(value: Value, cx: &mut Context) -> Result<Tree> {
        Vec::from_js(value, cx).map(Tree)
    }
}

#[test]
fn a_recursive_conversion_refuses_a_cycle() {
    on_a_small_stack(|| {
        let mut engine = Engine::new();
        let outcome = engine.eval::<Tree>("const cycle = []; cycle.push(cycle); cycle");
        assert!(failure(outcome).ends_with("[0][0]: the data nests more than 2000 deep"));
        assert_eq!(engine.eval::<Tree>("[[[]], []]").unwrap().0.len(), 2);
    });
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn a_loader_that_imports_without_end_gets_an_error() {
    struct Importer;
    impl ModuleLoader for Importer {
        fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource> {
            cx.import(name).map(ModuleSource::Exports)
        }
    }
    on_a_small_stack(|| {
        let mut engine = Engine::builder().stack_size(8 << 20).module_loader(Importer).build();
        assert_eq!(failure(engine.import("again")), OVERFLOW);
    });
}
