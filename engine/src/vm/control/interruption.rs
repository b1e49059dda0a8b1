//! What a termination has cut short: where the script was, and whose work is to be dropped.
//!
//! The *stopped* realms are those with a function among the frames that were unwound. Their jobs go, so that no script
//! outlasts a limit. The other realms keep theirs.

use crate::heap::Trace;
use crate::object::Object;
use crate::value::{Record, Value};
use crate::vm::runtime::promise::Reaction;
use crate::vm::{CallSite, DEFAULT_TRACE_LIMIT, Derived, Job, Realm, Vm};
use rustc_hash::FxHashSet;

/// How far a chain of prototypes, proxies or bound functions is followed to find a realm. No limit can end this search,
/// so work whose realm lies further off is dropped.
const MAX_LINKS: usize = 16;

#[derive(Default, Trace)]
pub struct Interruption {
    /// The innermost calls.
    pub sites: Vec<CallSite>,
    pub realms: Vec<Record<Realm>>,
    /// That of the last job to call a function, until the queue is empty. It is the one stopped by a termination between two jobs.
    job_realm: Option<Record<Realm>>,
}

/// Tells which work belongs to realms that have not been stopped.
pub struct Survivors {
    /// Each one's `Object.prototype`.
    roots: FxHashSet<Object>,
}

impl Survivors {
    pub fn have_realm(&self, realm: Record<Realm>) -> bool {
        realm.object_shape.prototype().is_some_and(|root| self.roots.contains(&root))
    }

    pub fn have_object(&self, object: Object) -> bool {
        let chain = std::iter::successors(Some(object), |object| object.prototype());
        chain.take(MAX_LINKS).last().is_some_and(|root| self.roots.contains(&root))
    }

    fn have_job(&self, vm: &Vm, job: &Job) -> bool {
        match (vm.realm_of_job(job), job) {
            (Some(realm), _) => self.have_realm(realm),
            (_, Job::React { reaction: Reaction::Then { derived, .. }, .. }) => {
                matches!(derived, Derived::Promise(promise) if self.have_object(promise.object()))
            }
            _ => false,
        }
    }
}

impl Vm {
    /// A termination is about to unwind the frames above `floor`.
    #[cold]
    pub(in crate::vm) fn note_interruption(&mut self, floor: usize) {
        self.note_sites();
        let realms = self.realms_of_frames(floor);
        self.interruption.realms.extend(realms);
    }

    /// A termination has come between two instructions. The pc may have just jumped to the top of a loop, so the place
    /// to show is that of the instruction that would have run next.
    #[cold]
    pub(in crate::vm) fn note_stop_at_safepoint(&mut self) {
        self.note_sites();
        let pc = self.pc();
        if let Some(site) = self.interruption.sites.first_mut().filter(|site| site.pc.0 == pc.0)
            && let Some(code) = site.code()
            && let Some((linked, next)) = code.linked.get().zip(Vm::next_instruction(code, pc))
        {
            site.pc = linked.pc((next + 1).min(linked.len()));
        }
    }

    /// A termination has found a run of `realm` paused or waiting.
    pub fn note_idle_interruption(&mut self, realm: Record<Realm>) {
        self.note_interruption(0);
        self.interruption.realms.push(realm);
    }

    fn note_sites(&mut self) {
        if self.interruption.sites.is_empty() {
            self.interruption.sites = self.call_sites().take(DEFAULT_TRACE_LIMIT).collect();
        }
    }

    /// The realms of the script functions above `floor`. A native may be the host's, which any realm can be given.
    pub fn realms_of_frames(&self, floor: usize) -> Vec<Record<Realm>> {
        let mut realms = Vec::new();
        for frame in &self.stack().frames()[floor + 1..=self.depth()] {
            let function = self.stack().values()[frame.sp_offset as usize].as_function();
            let realm = function.map(|function| function.code().realm);
            realms.extend(realm.filter(|realm| !realms.iter().rev().any(|it| it == realm)));
        }
        realms
    }

    /// Its `realms` are never empty.
    pub fn take_interruption(&mut self) -> Interruption {
        let mut taken = std::mem::take(&mut self.interruption);
        if taken.realms.is_empty() {
            taken.realms.push(taken.job_realm.unwrap_or(self.realm()));
        }
        taken
    }

    /// `job` has just left the queue.
    #[cold]
    pub(in crate::vm) fn note_job(&mut self, job: Option<&Job>) {
        let earlier = self.interruption.job_realm;
        self.interruption.job_realm = job.and_then(|job| self.realm_of_job(job).or(earlier));
    }

    /// The next job, and the realm of the function that it calls, if it calls one.
    pub fn next_job(&self) -> Option<(&Job, Option<Record<Realm>>)> {
        self.jobs.front().map(|job| (job, self.realm_of_job(job)))
    }

    /// Ends the pending termination here, although outer runs may remain.
    pub fn absorb_termination(&mut self) -> Option<crate::vm::Termination> {
        self.interruption = Interruption::default();
        self.termination.take()
    }

    /// That of the function which it calls, if it calls one.
    fn realm_of_job(&self, job: &Job) -> Option<Record<Realm>> {
        let function = match *job {
            Job::React { reaction: Reaction::Await(coroutine), .. } => {
                coroutine.get(self).suspension()?.0
            }
            Job::React {
                reaction: Reaction::Then { on_fulfilled, on_rejected, .. },
                rejected,
                ..
            } => {
                if rejected {
                    on_rejected
                } else {
                    on_fulfilled
                }
            }
            Job::FollowThenable { then, .. } => then,
            Job::Call { callee, .. } => callee,
        };
        let target = |function: &Value| {
            let object = function.as_object()?;
            let of_proxy = || Some(object.as_proxy()?.parts.get()?[0].into());
            object.as_bound().map(|bound| bound.target.into()).or_else(of_proxy)
        };
        let chain = std::iter::successors(Some(function), target);
        self.own_realm(chain.take(MAX_LINKS).last()?)
    }

    /// Drops the jobs and the unreported rejections of the `stopped` realms.
    pub fn drop_jobs_of(&mut self, stopped: &[Record<Realm>]) -> Survivors {
        let others = self.realms().filter(|realm| !stopped.contains(realm));
        let roots = others.filter_map(|realm| realm.object_shape.prototype()).collect();
        let survivors = Survivors { roots };
        let mut jobs = std::mem::take(&mut self.jobs);
        jobs.retain(|job| !survivors.roots.is_empty() && survivors.have_job(self, job));
        jobs.shrink_to_fit();
        self.jobs = jobs;
        self.rejections.retain(|it| it.as_object().is_some_and(|it| survivors.have_object(it)));
        survivors
    }
}
