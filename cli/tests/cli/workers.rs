//! The web's `Worker`, and QuickJS's `os.Worker`.

use crate::{Folder, Outcome};

fn run_with(flags: &[&str], main: &str, worker: &str) -> Outcome {
    let folder =
        Folder::with(&[("app/main.js", main), ("app/worker.js", worker), ("secret.js", "")]);
    folder.run(&[&["--timeout", "60"], flags, &["app/main.js"]].concat())
}

fn run(main: &str, worker: &str) -> Outcome {
    run_with(&[], main, worker)
}

const ECHO: &str = "onmessage = ({ data, ports }) => postMessage(data, ports)";

#[test]
fn messages_are_copies_in_order_and_the_program_ends_when_all_is_quiet() {
    let main = "const worker = new Worker('worker.js'), cycle = { map: new Map([[1, 2n]]) };
        cycle.again = cycle;
        worker.onmessage = ({ data }) => console.log(data);
        for (const value of [1, undefined, cycle, new Blob(['abc'])]) worker.postMessage(value);";
    let cycle = "<ref *1> { map: Map(1) { 1 => 2n }, again: [Circular *1] }";
    run(main, ECHO).prints(&format!("1\nundefined\n{cycle}\nBlob {{ size: 3, type: '' }}\n"));
}

#[test]
fn buffers_and_ports_are_transferred() {
    let main = "const worker = new Worker('worker.js'), { port1, port2 } = new MessageChannel();
        const bytes = Uint8Array.of(7);
        port1.postMessage('waiting');
        worker.postMessage({ bytes, port2 }, [bytes.buffer, port2]);
        print(bytes.length);
        port1.onmessage = ({ data }) => print(data);";
    let worker = "addEventListener('message', ({ data: { bytes, port2 } }) => {
            port2.onmessage = ({ data }) => port2.postMessage(`${data} ${bytes}`);
        })";
    run(main, worker).prints("0\nwaiting 7\n");
}

#[test]
fn shared_memory_works_with_atomics() {
    let main = "const cells = new Int32Array(new SharedArrayBuffer(8));
        for (let n = 0; n < 3; n++) new Worker('./worker.js').postMessage(cells);
        for (let done; (done = Atomics.load(cells, 1)) < 3; ) Atomics.wait(cells, 1, done);
        print(cells[0]);";
    let worker = "onmessage = ({ data }) => {
            for (let n = 0; n < 1000; n++) Atomics.add(data, 0, 1);
            Atomics.add(data, 1, 1);
            Atomics.notify(data, 1);
        }";
    run(main, worker).prints("3000\n");
}

#[test]
fn errors_reach_the_parent() {
    let main = "new Worker('worker.js', { type: 'module' }).onerror = (e) => print(e.error.name, e.message)";
    for (worker, told) in [
        ("throw new RangeError('top')", "RangeError top\n"),
        ("await 0; throw new TypeError('late')", "TypeError late\n"),
        ("Promise.reject(new Error('rejected'))", "Error rejected\n"),
        ("setTimeout(() => { throw Symbol('uncopyable') })", "Error Symbol(uncopyable)\n"),
        ("onerror = (e) => e.preventDefault(); setTimeout(() => null.x)", ""),
    ] {
        run(main, worker).prints(told);
    }
    run("new Worker('worker.js')", "\nnull.x").fails_with("worker.js:2");
    run("new Worker('missing.js')", "").fails_with("Cannot find module 'missing.js'");
}

#[test]
fn terminate_stops_a_loop_or_a_wait_and_the_workers_below() {
    let main = "const worker = new Worker('worker.js');
        worker.onmessage = () => { worker.terminate(); print('stopped'); };
        setTimeout(() => new Worker('data:text/javascript,').onerror = print, 1);";
    for endless in [
        "for (;;);",
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
        "setInterval(() => postMessage(2), 1)",
        "new Worker('data:text/javascript,for (;;);')",
    ] {
        run(main, &format!("postMessage(1); {endless}")).prints("stopped\n");
    }
}

#[test]
fn a_worker_can_close_itself_load_scripts_and_come_from_a_blob() {
    let main = "const source = new Blob(['importScripts(`./app/worker.js`); postMessage(name + two); close()']);
        new Worker(URL.createObjectURL(source), { name: 'n' }).onmessage = ({ data }) => print(data);";
    run(main, "var two = 2; setInterval(() => postMessage('late'), 0)").prints("n2\n");
}

#[test]
fn quickjs_workers_keep_the_program_running_only_while_it_listens() {
    let main = "import * as os from 'os';
        const worker = new os.Worker('./worker.js');
        worker.postMessage(20);
        worker.onmessage = ({ data }) => { print(data, os.Worker.parent); worker.onmessage = null; };";
    let worker = "import * as os from 'os';
        const { parent } = os.Worker;
        os.setInterval(() => {}, 1000);
        parent.onmessage = ({ data }) => os.setTimeout(() => parent.postMessage(data + 1), 1);";
    run(main, worker).prints("21 undefined\n");
}

#[test]
fn the_sandbox_and_the_limits_cover_workers() {
    let start = "new Worker('worker.js')";
    run_with(&["--sandbox"], start, "import 'std'").fails_with("withheld by --sandbox");
    run_with(&["--sandbox"], start, "importScripts('../secret.js')")
        .fails_with("inside the sandbox");
    run_with(&["--sandbox"], "new Worker('../secret.js')", "").fails_with("inside the sandbox");
    run_with(&["--timeout", "0.5"], start, "for (;;);").fails_with("time limit");

    let small = ["--memory-limit", "16M"];
    let hoard = "for (globalThis.all = []; ; ) all.push(new Uint8Array(1e4))";
    run_with(&small, start, hoard).fails_with("memory limit");
    run_with(&small, start, "for (;;) postMessage('x'.repeat(1e4)), new Uint8Array(6e6)")
        .fails_with("memory limit");
    run_with(&small, "for (;;) new Worker('worker.js')", ECHO).fails_with("memory limit");
    run_with(&small, start, &format!("{ECHO}; {start}")).fails_with("memory limit");
}
