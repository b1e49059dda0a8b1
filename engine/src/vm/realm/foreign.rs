//! What a binding to another language needs of realms.

use super::library::Content;
use super::{Realm, address};
use crate::value::{Record, Value};
use crate::vm::Vm;

static DATA_KEY: u8 = 0;

impl Record<Realm> {
    /// The binding's one value for this realm.
    pub fn foreign_data(self, vm: &mut Vm) -> Option<Value> {
        self.memos.get(vm, address(&DATA_KEY))
    }

    pub fn set_foreign_data(self, vm: &mut Vm, data: Value) {
        self.memos.insert(vm, address(&DATA_KEY), data);
    }
}

impl Vm {
    /// Puts a new realm in the place of the first, which can then be freed like any other.
    pub fn release_first_realm(&mut self) {
        let (old, new) = (self.realms.first, Some(self.new_realm()));
        self.realms.first = new;
        if self.realms.of_host == old {
            self.realms.of_host = new;
        }
    }

    /// The running realm's built-in at a path such as `Object.prototype.toString`, whatever scripts have done to it. A
    /// method is made anew each time.
    pub fn original(&mut self, path: &str) -> Option<Value> {
        let (realm, mut owner) = (self.realm(), self.library.global);
        let mut names = path.split('.').peekable();
        while let Some(name) = names.next() {
            let member = owner.members.iter().find(|member| member.key() == name);
            owner = match member.map(|member| member.content()) {
                Some(Content::Alias(intrinsic)) => intrinsic,
                Some(_) if names.peek().is_none() => {
                    return Some(self.make_member(realm, member?).value);
                }
                _ => owner.prototype.filter(|_| name == "prototype")?,
            };
        }
        Some(self.intrinsic(owner).into())
    }
}
