//! `JSMemoryUsage`.

use crate::pointer::{Out, store};
use crate::runtime::Runtime;
use cairn::foreign::Tally;
use std::ffi::{CStr, CString};
use std::fmt::Write;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Amount {
    count: i64,
    size: i64,
}

impl From<Tally> for Amount {
    fn from(tally: Tally) -> Amount {
        Amount { count: tally.count as i64, size: tally.bytes as i64 }
    }
}

#[derive(Default)]
#[repr(C)]
struct Usage {
    malloc_limit: i64,
    /// All that counts toward the limit.
    malloc: Amount,
    /// The engine's cells.
    memory_used: Amount,
    strings: Amount,
    objects: Amount,
    shapes: Amount,
    functions: Amount,
    buffers: Amount,
    atom_count: i64,
    c_function_count: i64,
    array_count: i64,
}

fn measure(runtime: &Runtime) -> Usage {
    let measured = runtime.with_machine(|machine| {
        runtime.collect(machine);
        let (census, allocator) = (machine.census(), &runtime.allocator);
        let all = Tally {
            count: census.cells.count + allocator.blocks.get(),
            bytes: machine.memory_used() - allocator.charged.get() + allocator.bytes.get(),
        };
        Usage {
            malloc_limit: runtime.memory_limit.get() as i64,
            malloc: all.into(),
            memory_used: census.cells.into(),
            strings: census.strings.into(),
            objects: census.objects.into(),
            shapes: census.shapes.into(),
            functions: census.functions.into(),
            buffers: census.buffers.into(),
            atom_count: runtime.atoms.borrow().held() as i64,
            c_function_count: census.natives.count as i64,
            array_count: census.arrays.count as i64,
        }
    });
    measured.unwrap_or_default()
}

fn table(usage: &Usage, runtime: Option<&Runtime>) -> String {
    let info = runtime.map(|runtime| runtime.info.get()).filter(|info| !info.is_null());
    // SAFETY: C keeps the text for as long as the runtime.
    let info =
        info.map_or("cairn".into(), |info| unsafe { CStr::from_ptr(info) }.to_string_lossy());
    let mut text = format!("Memory of {info}, with a limit of {}\n", usage.malloc_limit);
    let sized = [
        ("in all", usage.malloc),
        ("cells", usage.memory_used),
        ("strings", usage.strings),
        ("objects", usage.objects),
        ("shapes", usage.shapes),
        ("functions", usage.functions),
        ("buffers", usage.buffers),
    ];
    let counted = [
        ("arrays", usage.array_count),
        ("native functions", usage.c_function_count),
        ("atoms", usage.atom_count),
    ];
    for (name, Amount { count, size }) in sized {
        _ = writeln!(text, "{name:<18}{count:>10}{size:>12} bytes");
    }
    for (name, count) in counted {
        _ = writeln!(text, "{name:<18}{count:>10}");
    }
    text
}

pub fn print(runtime: &Runtime) {
    eprint!("{}", table(&measure(runtime), Some(runtime)));
}

#[unsafe(no_mangle)]
extern "C" fn JS_ComputeMemoryUsage(runtime: &Runtime, usage: Out<'_, Usage>) {
    store(usage, measure(runtime));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_DumpMemoryUsage(
    file: *mut libc::FILE,
    usage: &Usage,
    runtime: Option<&Runtime>,
) {
    let text = CString::new(table(usage, runtime)).expect("no part of it has a NUL");
    // SAFETY: C promises that the file is open.
    unsafe { libc::fputs(text.as_ptr(), file) };
}
