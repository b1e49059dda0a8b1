//! Waiting for a change to shared memory, which an engine on any thread may announce.
//!
//! Whoever takes a waiter off the process's list decides how its wait ended.

mod saved;

use super::Element;
use crate::builtins::prelude::*;
use crate::builtins::typed_array::validate;
use crate::system::{Instant, receive_within};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long a sleeping engine goes without looking at its limits.
const NAP: Duration = Duration::from_millis(10);
/// What a whole nap costs in fuel, so that an engine with no other limit cannot sleep for ever.
const NAP_WORK: usize = 1 << 20;
/// What an asynchronous wait occupies in the three tables.
const WAIT_BYTES: usize = 256;

/// The address waited on, then the order of arrival. A waiter keeps its buffer, so the address is not reused.
type Ticket = (usize, u64);

struct WaiterList {
    /// Each with the way to tell it.
    waiters: BTreeMap<Ticket, Sender<Ticket>>,
    arrivals: u64,
}

impl WaiterList {
    fn join(&mut self, address: usize, notices: Sender<Ticket>) -> Ticket {
        self.arrivals += 1;
        self.waiters.insert((address, self.arrivals), notices);
        (address, self.arrivals)
    }
}

fn waiter_list() -> MutexGuard<'static, WaiterList> {
    static LIST: Mutex<WaiterList> =
        Mutex::new(WaiterList { waiters: BTreeMap::new(), arrivals: 0 });
    LIST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns false if it had already been notified.
fn withdraw(ticket: Ticket) -> bool {
    waiter_list().waiters.remove(&ticket).is_some()
}

#[derive(Trace, Saved)]
struct AsyncWait {
    promise: Instance<Promise>,
    buffer: Instance<Buffer>,
    /// In bytes.
    offset: usize,
    #[trace(plain, with = saved::deadline)]
    deadline: Option<Instant>,
}

/// One engine's part.
#[derive(Trace, Saved)]
#[trace(name = "AtomicsAgent", outside_bytes = |it: &Agent| it.waits.len() * WAIT_BYTES)]
pub struct Agent {
    #[trace(cache)]
    can_block: bool,
    #[trace(with = saved::waits)]
    waits: BTreeMap<Ticket, AsyncWait>,
    #[trace(plain, cache)]
    deadlines: BTreeSet<(Instant, Ticket)>,
    /// Those of its asynchronous waits that have been notified.
    #[trace(plain, cache = channel())]
    notices: (Sender<Ticket>, Receiver<Ticket>),
}

impl Default for Agent {
    fn default() -> Agent {
        Agent {
            can_block: true,
            waits: BTreeMap::new(),
            deadlines: BTreeSet::new(),
            notices: channel(),
        }
    }
}

impl State for Agent {}

impl Drop for Agent {
    fn drop(&mut self) {
        for &ticket in self.waits.keys() {
            withdraw(ticket);
        }
    }
}

/// Drops each `Atomics.waitAsync` of a realm that has been stopped. Its promise stays pending.
pub fn forget_async_waiters(vm: &mut Vm, survivors: &Survivors) {
    if vm.before_job.is_none() {
        return;
    }
    let agent = vm.state::<Agent>();
    let is_stopped =
        |_: &Ticket, wait: &mut AsyncWait| !survivors.have_object(wait.promise.object());
    for (ticket, wait) in agent.waits.extract_if(.., is_stopped) {
        withdraw(ticket);
        wait.deadline.map(|deadline| agent.deadlines.remove(&(deadline, ticket)));
    }
}

/// Whether `Atomics.wait` may put this engine's thread to sleep, as it may at first.
pub fn set_can_block(vm: &mut Vm, can_block: bool) {
    vm.state::<Agent>().can_block = can_block;
}

fn waitable(vm: &mut Vm, call: Call) -> JsResult<(TypedArray, usize)> {
    let (array, length) = validate(vm, vm.arg(call, 0))?;
    if !matches!(array.kind(), Kind::Int32Array | Kind::BigInt64Array) {
        return Err(vm.is_not(array.into(), "an Int32Array or a BigInt64Array"));
    }
    Ok((array, length))
}

impl Element {
    fn address(self) -> usize {
        self.array.data + self.index * self.array.kind().element_size()
    }
}

/// The arguments of a wait.
struct Request {
    element: Element,
    expected: u64,
    /// `None` for ever.
    timeout: Option<Duration>,
}

impl Request {
    /// <https://tc39.es/ecma262/#sec-dowait>
    fn of(vm: &mut Vm, call: Call) -> JsResult<Request> {
        let (array, length) = waitable(vm, call)?;
        if !array.buffer.get(vm).is_shared() {
            return Err(vm.is_not(array.into(), "a shared typed array"));
        }
        let element = Element::at(vm, call, array, length)?;
        let (_, expected) = element.operand(vm, vm.arg(call, 2))?;
        let seconds = vm.to_number(vm.arg(call, 3))? / 1000.0;
        let timeout = Duration::try_from_secs_f64(if seconds <= 0.0 { 0.0 } else { seconds }).ok();
        Ok(Request { element, expected, timeout })
    }

    fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout?)
    }

    /// Joins the list, or gives the outcome at once.
    fn begin(
        &self,
        vm: &mut Vm,
        notices: Sender<Ticket>,
    ) -> JsResult<Result<Ticket, &'static str>> {
        let mut list = waiter_list();
        if self.element.update(vm, |_| None)? != self.expected {
            return Ok(Err("not-equal"));
        } else if self.timeout == Some(Duration::ZERO) {
            return Ok(Err("timed-out"));
        }
        Ok(Ok(list.join(self.element.address(), notices)))
    }
}

fn nap_until(deadline: Option<Instant>) -> Duration {
    deadline.map_or(NAP, |deadline| deadline.saturating_duration_since(Instant::now()).min(NAP))
}

fn after_nap(vm: &mut Vm, nap: Duration) -> JsResult<()> {
    vm.work(if nap == NAP { NAP_WORK } else { 0 })?;
    vm.check_limits()
}

pub fn wait(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let request = Request::of(vm, call)?;
    if !vm.state::<Agent>().can_block {
        return Err(vm.type_error("Atomics.wait cannot be called in this context"));
    }
    let (sender, notices) = channel();
    let outcome = match request.begin(vm, sender)? {
        Ok(ticket) => {
            let slept = sleep(vm, &notices, request.deadline());
            let timed_out = withdraw(ticket);
            slept.map(|()| if timed_out { "timed-out" } else { "ok" })?
        }
        Err(outcome) => outcome,
    };
    Ok(vm.key(outcome).value())
}

fn sleep(vm: &mut Vm, notices: &Receiver<Ticket>, deadline: Option<Instant>) -> JsResult<()> {
    loop {
        let nap = nap_until(deadline);
        if nap.is_zero() || receive_within(notices, nap).is_some() {
            return Ok(());
        }
        after_nap(vm, nap)?;
    }
}

fn begin_async(vm: &mut Vm, ticket: Ticket, wait: AsyncWait) {
    vm.charge(WAIT_BYTES);
    vm.before_job = Some(|vm| settle_async_waiters(vm).map(drop));
    let agent = vm.state::<Agent>();
    agent.deadlines.extend(wait.deadline.map(|deadline| (deadline, ticket)));
    agent.waits.insert(ticket, wait);
}

pub fn wait_async(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (request, sender) = (Request::of(vm, call)?, vm.state::<Agent>().notices.0.clone());
    let value = match request.begin(vm, sender)? {
        Ok(ticket) => {
            let (promise, Element { array, index }) = (vm.new_promise(), request.element);
            let (offset, deadline) = (array.byte_range(index..index).start, request.deadline());
            begin_async(vm, ticket, AsyncWait { promise, buffer: array.buffer, offset, deadline });
            promise.into()
        }
        Err(outcome) => vm.key(outcome).value(),
    };
    let keys = [vm.key("async"), vm.names.value];
    Ok(vm.new_record(keys, [value.is_object().into(), value]).into())
}

/// <https://tc39.es/ecma262/#sec-atomics.notify>
pub fn notify(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, length) = waitable(vm, call)?;
    let address = Element::at(vm, call, array, length)?.address();
    let most = vm
        .arg(call, 2)
        .defined()
        .map_or(Ok(f64::INFINITY), |count| vm.to_integer_or_infinity(count))?;
    if !array.buffer.get(vm).is_shared() {
        return Ok(Value::ZERO);
    }
    let mut list = waiter_list();
    let woken = list
        .waiters
        .extract_if((address, 0)..=(address, u64::MAX), |_, _| true)
        .take(most as usize);
    let count = woken.filter(|(ticket, notices)| notices.send(*ticket).is_ok()).count();
    drop(list);
    settle_notified(vm)?;
    Ok(count.into())
}

fn settle(vm: &mut Vm, ticket: Ticket, outcome: &str) -> JsResult<()> {
    let agent = vm.state::<Agent>();
    // Its realm may have been stopped since it was notified.
    let Some(wait) = agent.waits.remove(&ticket) else { return Ok(()) };
    wait.deadline.map(|deadline| agent.deadlines.remove(&(deadline, ticket)));
    let outcome = vm.key(outcome).value();
    vm.resolve_promise(wait.promise, outcome)
}

fn settle_notified(vm: &mut Vm) -> JsResult<()> {
    while let Ok(ticket) = vm.state::<Agent>().notices.1.try_recv() {
        settle(vm, ticket, "ok")?;
    }
    Ok(())
}

/// Resolves the promise of each `Atomics.waitAsync` that has been notified or has timed out. It never blocks, and
/// returns whether there was one.
pub fn settle_async_waiters(vm: &mut Vm) -> JsResult<bool> {
    let outstanding = vm.state::<Agent>().waits.len();
    if outstanding == 0 {
        return Ok(false);
    }
    let now = Instant::now();
    while let Some(&(_, ticket)) =
        vm.state::<Agent>().deadlines.first().filter(|first| first.0 <= now)
    {
        vm.state::<Agent>().deadlines.pop_first();
        if withdraw(ticket) {
            settle(vm, ticket, "timed-out")?;
        }
    }
    settle_notified(vm)?;
    Ok(vm.state::<Agent>().waits.len() < outstanding)
}

pub fn has_async_waiters(vm: &mut Vm) -> bool {
    !vm.state::<Agent>().waits.is_empty()
}

/// Blocks until some `Atomics.waitAsync` of this engine is settled. Returns false if none is outstanding, or if none
/// could end: each is without a timeout, on memory that nothing else holds.
pub fn wait_for_async_waiter(vm: &mut Vm) -> JsResult<bool> {
    loop {
        // Asked first, since the last other holder may notify and then let go.
        let can_end = can_end(vm);
        if settle_async_waiters(vm)? {
            return Ok(true);
        } else if !can_end {
            return Ok(false);
        }
        let agent = vm.state::<Agent>();
        let nap = nap_until(agent.deadlines.first().map(|first| first.0));
        match receive_within(&agent.notices.1, nap) {
            Some(ticket) => return settle(vm, ticket, "ok").map(|()| true),
            None => after_nap(vm, nap)?,
        }
    }
}

/// Whether some `Atomics.waitAsync` has a timeout, or is on memory that another engine holds too.
pub fn can_end(vm: &mut Vm) -> bool {
    let agent = vm.state::<Agent>();
    if !agent.deadlines.is_empty() {
        return true;
    }
    let buffers: Vec<_> = agent.waits.values().map(|wait| wait.buffer).collect();
    buffers.iter().any(|buffer| {
        buffer.get(vm).shared_memory().is_some_and(|memory| Arc::strong_count(memory) > 1)
    })
}
