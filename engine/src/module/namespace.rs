//! Module namespace objects. Each export is a property that holds the same kind of link as an import does.

use super::link::{Binding, Resolution};
use super::{Module, Registry};
use crate::object::{Attributes, Family, Integrity, Object, Property, Scope, Shape};
use crate::value::{Key, Record, Value};
use crate::vm::{ImportLink, JsResult, Vm};
use rustc_hash::FxHashMap;

/// The namespaces that one request makes, by module. Modules get theirs only once all are complete.
type Drafts = FxHashMap<u64, (Record<Module>, Record<ImportLink>)>;

impl Record<Module> {
    /// <https://tc39.es/ecma262/#sec-getmodulenamespace>
    pub fn namespace(self, vm: &mut Vm) -> JsResult<Value> {
        self.namespace_link(vm).map(|link| link.scope.get(link.slot))
    }

    /// A variable of its own that holds the namespace.
    pub(super) fn namespace_link(self, vm: &mut Vm) -> JsResult<Record<ImportLink>> {
        let (mut drafts, mut empty) = (Drafts::default(), Vec::new());
        let link = self.draft_namespace(vm, &mut drafts, &mut empty);
        while let Some((module, namespace)) = empty.pop() {
            for name in module.exported_names(vm)? {
                let link = match module.resolve_export(vm, name)? {
                    Resolution::Found(Binding::Variable(module, slot)) => {
                        module.variable_link(vm, slot)
                    }
                    Resolution::Found(Binding::Namespace(module)) => {
                        module.draft_namespace(vm, &mut drafts, &mut empty)
                    }
                    Resolution::Missing | Resolution::Ambiguous => continue,
                };
                if name.is_index() {
                    namespace.set_odd_elements(true);
                }
                let attributes =
                    Attributes::WRITABLE | Attributes::ENUMERABLE | Attributes::DEFERRED;
                namespace.add_property(vm, name, Property::new(link.internal(), attributes));
            }
            let (key, tag) = (vm.symbols.to_string_tag, vm.string("Module"));
            namespace.add_property(vm, key, Property::new(tag.into(), Attributes::NONE));
            namespace.restrict(vm, Integrity::NotExtensible);
        }
        for (module, link) in drafts.into_values() {
            module.namespace.fill(vm, link);
        }
        Ok(link)
    }

    fn draft_namespace(
        self,
        vm: &mut Vm,
        drafts: &mut Drafts,
        empty: &mut Vec<(Self, Object)>,
    ) -> Record<ImportLink> {
        if let Some(&link) = self.namespace.get() {
            return link;
        }
        let draft = drafts.entry(self.internal().bits()).or_insert_with(|| {
            let shape = Shape::dictionary(vm, None, Family::Namespace);
            let (namespace, scope) = (Object::new(vm, shape, &[], 0), Scope::new(vm, None, 1));
            scope.set(vm, 0, namespace.into());
            empty.push((self, namespace));
            (self, Record::new(vm, ImportLink { scope, slot: 0 }))
        });
        draft.1
    }

    /// <https://tc39.es/ecma262/#sec-getexportednames>, sorted. A starred module's `default` is among them, but does
    /// not resolve.
    fn exported_names(self, vm: &mut Vm) -> JsResult<Vec<Key>> {
        let walk = vm.state::<Registry>().tick();
        let (mut pending, mut names) = (vec![self], Vec::new());
        while let Some(module) = pending.pop() {
            vm.poll()?;
            if module.visit.replace(walk) != walk {
                for &name in module.exports.keys() {
                    names.push((
                        vm.key_to_value(name).as_flat_string().expect("it is a string"),
                        name,
                    ));
                }
                pending.extend(module.star_exports());
            }
        }
        names.sort_unstable_by(|left, right| left.0.units().cmp(&right.0.units()));
        names.dedup_by_key(|name| name.1);
        Ok(names.into_iter().map(|name| name.1).collect())
    }
}
