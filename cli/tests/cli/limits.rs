//! `--memory-limit` and `--timeout` hold for everything that the command line adds.

use crate::{Folder, Outcome, run};
use std::io::Read;
use std::process::Stdio;
use std::sync::LazyLock;

const FLAGS: [&str; 6] = ["--dump", "--std", "--memory-limit", "8M", "--timeout", "600"];
/// The limit and a quarter, and 4 MB for the binary's own code as more of it is used.
const MOST: usize = 14 << 20;

/// Lists a call of every function, method, constructor and setter of the command line's, with `x` for each argument.
const CALLS: &str = r#"
    // These would end the process, signal another, reach the network, or take away its input or output.
    const leftOut = /\.(exit|kill|urlGet|close|dup2|read|sleep|sleepAsync|fdopen|setReadHandler)$|^globalThis\.set|^os\.set|Worker$/;
    const ours = Object.getOwnPropertyNames(globalThis).slice(Object.getOwnPropertyNames(globalThis).indexOf("console"));
    const holders = ["globalThis", "console", "performance", "crypto", "std", "os", "URL", "std.tmpfile()",
        "new URL('http://a/?b')", "new URLSearchParams('a=b')", "new TextEncoder()", "new TextDecoder()",
        "new TextDecoder('utf-16')", "new TextDecoder('latin1')", "new Blob(['a'])", "new EventTarget()",
        "new AbortController()", "AbortSignal", "new MessageChannel().port1"];
    for (const holder of holders) {
        const object = eval(holder), prototype = Object.getPrototypeOf(object);
        const isInstance = ![null, Object.prototype, Function.prototype].includes(prototype);
        const owner = isInstance && object !== globalThis ? prototype : object;
        for (const name of object === globalThis ? ours : Object.getOwnPropertyNames(owner)) {
            const { value, set } = Object.getOwnPropertyDescriptor(owner, name), path = `${holder}.${name}`;
            if (set) print(`${path} = x`);
            if (typeof value !== "function" || name === "constructor" || leftOut.test(path)) continue;
            print(`${/^[A-Z]/.test(name) ? "new " : ""}${path}(x)`);
            print(`${/^[A-Z]/.test(name) ? "new " : ""}${path}("%s", x, x)`);
        }
    }
"#;

/// How much more memory was resident at the peak than for a program that only loads what these tests use.
fn growth(outcome: &Outcome) -> usize {
    fn peak(outcome: &Outcome) -> usize {
        let line = outcome.output.lines().rfind(|line| line.starts_with("peak resident"));
        line.unwrap().split_whitespace().nth(2).unwrap().parse().unwrap()
    }
    static BASE: LazyLock<usize> = LazyLock::new(|| {
        let entries = "[new URL('a:b'), structuredClone(1), std.out, os.now(), new TextDecoder, new Blob, new MessageChannel, ReadableStream]\nnull.x";
        peak(&Folder::with(&[]).feed(&[&FLAGS[..], &["-i"]].concat(), entries))
    });
    peak(outcome).saturating_sub(*BASE)
}

fn every_function_takes(input: &str) {
    let calls = run(&["--std", "-e", CALLS]).output;
    for known in ["console.table(x)", "new globalThis.URL(x)", "os.exec(x)", "').hash = x"] {
        assert!(calls.contains(known), "{known} is not in {calls}");
    }
    let calls = calls.lines().map(|call| format!("try {{ void ({call}) }} catch {{}}\n"));
    let entries = format!("var x; void ({input})\n{}'finished'\n", calls.collect::<String>());
    // The REPL goes on after the memory limit has stopped an entry.
    let outcome = Folder::with(&[]).feed(&[&FLAGS[..], &["-i"]].concat(), &entries);
    assert!(outcome.output.contains("'finished'\n"), "{:.2000}", outcome.errors);
    assert!(growth(&outcome) < MOST, "{} bytes", growth(&outcome));
}

#[test]
fn every_function_takes_huge_text() {
    every_function_takes("x = 'http://a/' + '€%'.repeat(1e6), x.indexOf('?')");
}

#[test]
fn every_function_takes_a_huge_buffer() {
    every_function_takes("x = new Uint8Array(3e6).fill(255), x.toString = () => 'bytes'");
}

#[test]
fn every_function_takes_a_sparse_array() {
    every_function_takes("x = [], x[4e9] = 1, x.toString = () => 'sparse'");
}

#[test]
fn every_function_takes_a_deep_chain() {
    every_function_takes(
        "x = {}, Array(1e4).fill().forEach((_, n) => x = n % 2 ? { x, __proto__: x } : new Proxy(x, {}))",
    );
}

#[test]
fn what_piles_up_is_charged() {
    for step in [
        "setTimeout(print, 1e6)",
        "setTimeout(print, 1e6, ...Array(99).fill(''))",
        "os.sleepAsync(1e6)",
        "setImmediate(print)",
        "(globalThis.kept ??= new MessageChannel()).port1.postMessage(n)",
        "new MessageChannel().port1.onmessage = print, (globalThis.kept ??= []).push(new MessageChannel())",
        "os.setReadHandler(1e3 + n, print)",
        "console.time('x'.repeat(200) + n)",
        "console.count('x'.repeat(2000) + n)",
        "std.setenv('A', 'x'.repeat(2000) + n)",
        "std.loadFile('/dev/zero')",
        "std.open('/dev/zero', 'r').getline()",
        "std.loadScript('/dev/zero')",
    ] {
        let code = format!("for (let n = 0; ; n++) {step}");
        let outcome = run(&[&FLAGS[..], &["-e", &code]].concat());
        assert!(growth(outcome.fails_with("memory limit")) < MOST, "{step}");
    }
}

#[test]
fn what_is_large_once_it_has_left_the_engine_is_charged() {
    for code in [
        "print(...Array(2e5).fill('a'))",
        "console.table(Array(2e5).fill('a'))",
        "os.exec(['true'], { env: Array(2e5).fill('a') })",
        "const text = '€'.repeat(1e6); throw new Error(text, { cause: new Error(text) })",
        "await import('data:text/javascript,//' + 'a'.repeat(3e6))",
        "std.writeFile('a.js', '//' + 'a'.repeat(3e6)); await import('./a.js')",
    ] {
        let outcome = run(&[&FLAGS[..], &["-e", code]].concat());
        assert!(outcome.status == Some(1) && growth(&outcome) < MOST, "{code}");
    }
}

#[test]
fn what_is_over_is_no_longer_charged() {
    let code = "for (let n = 0; n < 4e4; n++) clearTimeout(setTimeout(print, 1e6));
        for (let n = 0; n < 2e3; n++) std.open('/dev/null', 'r');
        let left = 4e4;
        setImmediate(function again() { left-- ? setImmediate(again) : print('done') })";
    run(&["--std", "--memory-limit", "4M", "-e", code]).prints("done\n");
}

#[test]
fn the_timeout_ends_every_wait_and_nothing_runs_after_it() {
    let waits = [
        "std.in.getline()",
        "std.in.readAsString()",
        "os.read(0, new ArrayBuffer(1), 0, 1)",
        "std.loadFile('/dev/stdin')",
        "os.sleep(1e6)",
        "os.exec(['sleep', '1000'])",
        "os.waitpid(os.exec(['sleep', '1000'], { block: false }), 0)",
        "std.popen('exec sleep 1000', 'r').getline()",
        "std.popen('exec sleep 1000', 'w').close()",
        "std.popen('exec sleep 1000', 'w').puts('x'.repeat(1e6))",
        "os.exec(['mkfifo', 'fifo']), std.open('fifo', 'r')",
        "os.exec(['mkfifo', 'fifo']), std.loadScript('fifo')",
        "for (const text = 'http://a/' + '€/../'.repeat(1e6); ; ) new URL(text)",
    ];
    let check = |wait| {
        let folder = Folder::with(&[]);
        let code = format!(
            "std.open('a', 'w').puts('kept'); print('before'); try {{ {wait} }} finally {{ print('after') }}"
        );
        let mut command = folder.command(&["--std", "--timeout", "2", "-e", &code]);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let _open_input = child.stdin.take();
        // A child that was left running would keep the output open.
        let outcome = folder.outcome(child.wait_with_output().unwrap());
        assert_eq!(outcome.fails_with("cairn: the time limit was exceeded\n").output, "before\n");
        assert_eq!(folder.read("a"), "kept", "{wait}");
    };
    std::thread::scope(|scope| waits.into_iter().for_each(|it| _ = scope.spawn(move || check(it))));
}

#[test]
fn the_timeout_ends_a_wait_for_the_program_or_for_its_reader() {
    for program in [&["-"][..], &["-e", "for (;;) print('unread')"]] {
        let folder = Folder::with(&[]);
        let mut command = folder.command(&[&["--timeout", "0.2"], program].concat());
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, mut errors) = (command.spawn().unwrap(), String::new());
        child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        assert_eq!(errors, "cairn: the time limit was exceeded\n");
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_system_that_refuses_memory_ends_the_run_with_an_error() {
    for hoard in
        ["all.push('x'.repeat(1e6).toUpperCase())", "console.time('x'.repeat(1e5) + all.push(0))"]
    {
        let code = format!(
            "std.open('a', 'w').puts('kept'); print('before'); for (const all = []; ; ) {hoard}"
        );
        let folder = Folder::with(&[]);
        let outcome = folder.run_after("ulimit -d 100000", &["--std", "-e", &code]);
        assert_eq!(outcome.fails_with("memory").output, "before\n");
        assert_eq!(folder.read("a"), "kept");
    }
}
