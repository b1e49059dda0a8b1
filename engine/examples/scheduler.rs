//! A thousand engines share two threads, a slice of fuel at a time. Each pauses deep in its recursion, and goes on
//! wherever a thread is free.

use cairn::{Engine, Progress};
use std::collections::VecDeque;
use std::sync::Mutex;
use std::thread;

const SLICE: u64 = 500;

/// Returns the sum of the results, and the number of slices.
fn work(queue: &Mutex<VecDeque<Engine>>) -> cairn::Result<(u64, u64)> {
    let (mut sum, mut slices) = (0, 0);
    let next = || queue.lock().unwrap().pop_front();
    while let Some(mut engine) = next() {
        slices += 1;
        match engine.resume::<u64>(SLICE)? {
            Progress::Done(result) => sum += result,
            _ => queue.lock().unwrap().push_back(engine),
        }
    }
    Ok((sum, slices))
}

fn main() -> cairn::Result<()> {
    let source = "const fib = n => n < 2 ? n : fib(n - 1) + fib(n - 2); fib(16) + id";
    let script = Engine::new().compile("fib.js", source)?;
    let mut queue = VecDeque::new();
    for id in 0..1000 {
        let mut engine = Engine::new();
        engine.set_global("id", id)?;
        engine.start(&script)?;
        queue.push_back(engine);
    }

    let queue = Mutex::new(queue);
    let [first, second] = thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| work(&queue))).map(|thread| thread.join().unwrap())
    });
    let (first, second) = (first?, second?);
    assert_eq!(first.0 + second.0, (0..1000).map(|id| 987 + id).sum());
    println!("1,000 engines finished in {} + {} slices", first.1, second.1);
    Ok(())
}
