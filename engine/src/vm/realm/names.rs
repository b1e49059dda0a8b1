//! The stable names of built-ins, for snapshots. A name is the way to the object through the library's tables:
//!
//! | Name | What it is |
//! | --- | --- |
//! | `%Array/prototype` | A built-in object. A step is a key, or `^` for the `[[Prototype]]` |
//! | `%Array/prototype/map`, `%RegExp/input/set` | The function that is a member of one. For an accessor, its getter unless `set` follows |
//! | `%copy:Array/prototype/map` | That function, when the property no longer has it unchanged |
//! | `%helper:arrayFind` | What a name means in self-hosted code |
//! | `%lexicals` | The object with the `let`, `const` and `class` bindings of scripts |
//!
//! An object may have several names. A later release may write another one, and still reads them all.

use super::address;
use super::library::{Base, Content, Parent};
use crate::vm::{Intrinsic, Library, Member};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::VecDeque;

/// Something of which each realm has one.
#[derive(Clone, Copy)]
pub enum Builtin {
    Intrinsic(&'static Intrinsic),
    Member(MemberFunction),
    Copy(MemberFunction),
    Helper(&'static str),
    Lexicals,
}

#[derive(Clone, Copy)]
pub struct MemberFunction {
    pub(super) owner: &'static Intrinsic,
    pub(super) member: &'static Member,
    pub(super) is_setter: bool,
}

pub struct BuiltinNames {
    library: &'static Library,
    /// Where names start, besides the aliases among the globals and the `$` intrinsics.
    roots: Vec<(&'static str, &'static Intrinsic)>,
    /// Each built-in object with its shortest name, by its address.
    objects: FxHashMap<usize, (String, &'static Intrinsic)>,
}

fn aliased(member: &'static Member) -> Option<(&'static str, &'static Intrinsic)> {
    if let Content::Alias(intrinsic) = member.content() {
        Some((member.key(), intrinsic))
    } else {
        None
    }
}

/// The objects that are one step away.
fn steps(from: &'static Intrinsic) -> impl Iterator<Item = (&'static str, &'static Intrinsic)> {
    let parent = if let Parent::Other(parent) = from.parent { Some(("^", parent)) } else { None };
    let prototype = from.prototype.map(|prototype| ("prototype", prototype));
    prototype.into_iter().chain(from.members.iter().filter_map(aliased)).chain(parent)
}

impl BuiltinNames {
    pub fn new(library: &'static Library) -> BuiltinNames {
        let roots = vec![("globalThis", library.global)];
        let mut names = BuiltinNames { library, roots, objects: FxHashMap::default() };
        names.explore(names.starts().collect());
        names
    }

    pub fn add_root(&mut self, name: &'static str, intrinsic: &'static Intrinsic) {
        self.roots.push((name, intrinsic));
        self.explore(vec![(name, intrinsic)]);
    }

    /// What self-hosted code can name, other than its own functions.
    fn free_members(&self) -> impl Iterator<Item = &'static Member> + use<> {
        self.library.global.members.iter().chain(self.library.intrinsics.iter().copied().flatten())
    }

    fn starts(&self) -> impl Iterator<Item = (&'static str, &'static Intrinsic)> {
        self.free_members().filter_map(aliased).chain(self.roots.iter().copied())
    }

    fn explore(&mut self, starts: Vec<(&'static str, &'static Intrinsic)>) {
        let mut pending = VecDeque::from_iter(starts.iter().map(|start| ("%".to_owned(), *start)));
        while let Some((before, (step, intrinsic))) = pending.pop_front() {
            self.objects.entry(address(intrinsic)).or_insert_with(|| {
                let name = before + step;
                pending.extend(steps(intrinsic).map(|next| (format!("{name}/"), next)));
                (name, intrinsic)
            });
        }
    }

    pub(super) fn object_at(&self, address: usize) -> Option<&'static Intrinsic> {
        self.objects.get(&address).map(|known| known.1)
    }

    pub fn name(&'static self, builtin: Builtin) -> Cow<'static, str> {
        let object = |intrinsic| &self.objects[&address(intrinsic)].0;
        let member = |prefix, MemberFunction { owner, member, is_setter }| {
            let half = if is_setter { "/set" } else { "" };
            format!("%{prefix}{}/{}{half}", &object(owner)[1..], member.key()).into()
        };
        match builtin {
            Builtin::Intrinsic(intrinsic) => object(intrinsic).into(),
            Builtin::Member(function) => member("", function),
            Builtin::Copy(function) => member("copy:", function),
            Builtin::Helper(name) => format!("%helper:{name}").into(),
            Builtin::Lexicals => "%lexicals".into(),
        }
    }

    pub fn find(&self, name: &str) -> Option<Builtin> {
        let name = name.strip_prefix('%')?;
        if name == "lexicals" {
            Some(Builtin::Lexicals)
        } else if let Some(name) = name.strip_prefix("helper:") {
            self.helpers().find(|&known| known == name).map(Builtin::Helper)
        } else if let Some(name) = name.strip_prefix("copy:") {
            let Builtin::Member(function) = self.follow(name)? else { return None };
            Some(Builtin::Copy(function))
        } else {
            self.follow(name)
        }
    }

    fn follow(&self, path: &str) -> Option<Builtin> {
        let mut keys = path.split('/');
        let first = keys.next()?;
        let mut owner = self.starts().find(|start| start.0 == first)?.1;
        while let Some(key) = keys.next() {
            match steps(owner).find(|step| step.0 == key) {
                Some((_, next)) => owner = next,
                None => {
                    let is_setter = keys.next() == Some("set");
                    let is_it =
                        |it: &MemberFunction| it.member.key() == key && it.is_setter == is_setter;
                    return functions_of(owner).find(is_it).map(Builtin::Member);
                }
            }
        }
        Some(Builtin::Intrinsic(owner))
    }

    /// Every name that self-hosted code can use.
    pub fn helpers(&self) -> impl Iterator<Item = &'static str> {
        let hosted = super::Hosted::ALL.iter().map(|hosted| hosted.name());
        hosted.chain(self.free_members().map(|member| member.key()))
    }

    pub(super) fn member_functions(&self) -> impl Iterator<Item = MemberFunction> {
        self.objects.values().flat_map(|object| functions_of(object.1))
    }

    /// Every object and every member function.
    #[cfg(test)]
    pub fn all(&self) -> impl Iterator<Item = Builtin> {
        let objects = self.objects.values().map(|object| Builtin::Intrinsic(object.1));
        objects.chain(self.member_functions().map(Builtin::Member))
    }

    /// The static text of the name of some built-in function, which traces keep.
    pub fn function_name(&self, name: &str) -> Option<&'static str> {
        let own = self.objects.values().filter_map(|object| match &object.1.base {
            Base::Function(native) => Some(native.name),
            Base::Hosted(method) => Some(method.name),
            _ => None,
        });
        own.chain(self.member_functions().map(|it| it.member.key())).find(|&known| known == name)
    }
}

impl MemberFunction {
    /// Those that a member has: none, one, or a getter and a setter.
    pub(super) fn all_of(
        owner: &'static Intrinsic,
        member: &'static Member,
    ) -> impl Iterator<Item = MemberFunction> {
        let count = match member.content() {
            Content::Accessor(_, Some(_)) => 2,
            Content::Accessor(..) | Content::Method(_) | Content::Hosted(_) => 1,
            _ => 0,
        };
        (0..count).map(move |half| MemberFunction { owner, member, is_setter: half == 1 })
    }
}

fn functions_of(owner: &'static Intrinsic) -> impl Iterator<Item = MemberFunction> {
    owner.members.iter().flat_map(move |member| MemberFunction::all_of(owner, member))
}
