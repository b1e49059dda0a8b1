//! Realms. Each is a [`Ref`] that no script may be given.

use super::{Machine, Outcome, Ref};
use crate::api::raw::{self, Record};
use std::fmt;

/// The way back from a realm. See [`Machine::enter_realm`].
#[must_use]
pub struct Visit(raw::Visit);

impl fmt::Debug for Visit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Visit").finish_non_exhaustive()
    }
}

fn record(realm: Ref) -> Record<raw::Realm> {
    Record::from_internal(realm.0).expect("it is a realm")
}

impl Machine {
    /// The realm that operations act in: the running function's, or the one entered, or the first.
    pub fn realm(&self) -> Ref {
        Ref(self.0.realm().internal())
    }

    /// The realm that the machine keeps alive itself. Scripts run fastest while there has been no other.
    pub fn first_realm(&self) -> Ref {
        Ref(self.0.first_realm().internal())
    }

    /// Makes another realm the first, so that this one can be freed.
    pub fn release_first_realm(&mut self) {
        self.0.release_first_realm();
    }

    /// A realm with the standard globals.
    pub fn new_realm(&mut self) -> Ref {
        Ref(self.0.new_realm().internal())
    }

    /// Makes `realm` the current one. The caller keeps it alive, and leaves it before it returns to the engine.
    pub fn enter_realm(&mut self, realm: Ref) -> Outcome<Visit> {
        self.0.begin_visit(record(realm)).map(Visit)
    }

    /// Leaves the realm that was entered last.
    pub fn leave_realm(&mut self, visit: Visit) {
        self.0.end_visit(visit.0);
    }

    /// What [`set_realm_data`](Self::set_realm_data) has stored.
    pub fn realm_data(&mut self, realm: Ref) -> Option<Ref> {
        record(realm).foreign_data(&mut self.0).map(Ref)
    }

    /// Stores the binding's one value for `realm`, which then lives as long as that does.
    pub fn set_realm_data(&mut self, realm: Ref, data: Ref) {
        record(realm).set_foreign_data(&mut self.0, data.0);
    }

    /// The global object of `realm`.
    pub fn global(&self, realm: Ref) -> Ref {
        Ref(record(realm).global.into())
    }

    /// The current realm's built-in at a path such as `JSON.parse` or `Error.prototype`, whatever scripts have done to it.
    pub fn builtin(&mut self, path: &str) -> Option<Ref> {
        self.0.original(path).map(Ref)
    }
}
