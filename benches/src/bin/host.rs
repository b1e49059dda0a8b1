//! Measures what the host library costs, and how its workers scale. docs/host.md has the figures.

#![forbid(unsafe_code)]

use anyhow::Result;
use cairn::Engine;
use cairn_host::{Host, MemoryFiles};
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

const ENGINES: u32 = 50;
const MESSAGES: u32 = 20_000;

const FILES: [(&str, &str); 2] = [
    ("echo.js", "onmessage = ({ data }) => postMessage(data)"),
    (
        "work.js",
        "const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
        postMessage(fibonacci(33));",
    ),
];

const DRIVERS: &str = "
    const work = (count) => Promise.all(Array.from({ length: count }, () =>
        new Promise((done) => (new Worker('work.js').onmessage = done))));

    // `atOnce` messages are on their way at any time.
    const echo = (count, atOnce) => new Promise((done) => {
        const worker = new Worker('echo.js');
        let sent = 0, received = 0;
        const send = () => sent < count && worker.postMessage({ id: sent++, text: 'hello' });
        worker.onmessage = () => (++received === count ? done(worker.terminate()) : send());
        for (let n = 0; n < atOnce; n++) send();
    });";

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let (mut future, waker) = (pin!(future), Arc::new(Unpark(thread::current())).into());
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(outcome) => return outcome,
            Poll::Pending => thread::park(),
        }
    }
}

/// The fastest of several tries, which is the one that other programs have disturbed least.
fn fastest(tries: u32, mut work: impl FnMut() -> cairn::Result<()>) -> Result<Duration> {
    let mut best = Duration::MAX;
    for _ in 0..tries {
        let start = Instant::now();
        work()?;
        best = best.min(start.elapsed());
    }
    Ok(best)
}

fn main() -> Result<()> {
    let host = Host::new().console(|_, _: &str| {}).timers().web().workers();
    let host = host.modules(MemoryFiles::from_iter(FILES));
    let life = |make: &dyn Fn() -> cairn::Result<Engine>| {
        fastest(200, || (0..ENGINES).try_for_each(|_| make()?.eval("1 + 1"))).map(|it| it / ENGINES)
    };
    let (bare, full) = (life(&|| Ok(Engine::new()))?, life(&|| host.build(Engine::builder()))?);
    println!("Make an engine, run a line, drop it: {bare:.1?} bare, {full:.1?} with every part");

    let mut engine = host.build(Engine::builder())?;
    engine.eval::<()>(DRIVERS)?;
    let mut time = |code: &str| fastest(5, || block_on(engine.eval_async(code)));
    let (one, two) = (time("work(1)")?, time("work(2)")?);
    println!("Two workers do {:.2} times the work of one", 2.0 * one.div_duration_f64(two));
    for (at_once, title) in [(1, "one at a time"), (1000, "1,000 at a time")] {
        let rate =
            f64::from(MESSAGES) / time(&format!("echo({MESSAGES}, {at_once})"))?.as_secs_f64();
        println!("Messages to a worker and back, {title}: {rate:.0} a second");
    }
    Ok(())
}
