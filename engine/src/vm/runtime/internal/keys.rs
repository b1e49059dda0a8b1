//! `[[OwnPropertyKeys]]`, and the keys that enumeration visits.

use crate::heap::{Refused, Stop, WorkingList, flag};
use crate::object::{Attributes, Family, Object};
use crate::value::Key;
use crate::vm::Helper;
use crate::vm::{JsResult, Vm, Wrapper};
use rustc_hash::FxHashSet;

/// `for-in` skips a key that an object nearer the start of the chain has too. In a chain of up to this many objects,
/// asking those is quicker than keeping a set of all their keys.
const SHORT_CHAIN: usize = 6;

/// Sorts integer keys. A long list is split at its median first, so that a deadline or a cancel is noticed between
/// parts.
fn sort_indices(keys: &mut [Key], stop: &Stop) -> Result<(), Refused> {
    if keys.len() <= Stop::STRIDE {
        keys.sort_unstable_by_key(|key| key.as_index());
        return Ok(());
    }
    stop.check()?;
    let (low, _, high) = keys.select_nth_unstable_by_key(keys.len() / 2, |key| key.as_index());
    sort_indices(low, stop).and_then(|()| sort_indices(high, stop))
}

impl Vm {
    /// `[[OwnPropertyKeys]]`.
    pub fn own_keys(&mut self, object: Object) -> JsResult<WorkingList<Key>> {
        if object.is_proxy() {
            let list = self.call_hosted(Helper::ProxyOwnKeys, &[object.into()])?;
            let names = self.list_from(list)?;
            let mut keys = self.heap.working_list(names.len())?;
            for name in names {
                keys.push(self.to_property_key(name)?);
                self.poll()?;
            }
            return Ok(keys);
        }
        self.materialize(object);
        self.drop_leading_holes(object)?;
        let string =
            object.downcast::<Wrapper>().and_then(|wrapper| wrapper.get(self).0.as_flat_string());
        let typed = || object.as_typed_array().and_then(|array| array.length(self));
        let computed = string.map(|string| string.len()).or_else(typed).unwrap_or(0);
        let shape = object.shape();
        let count = computed + object.dense_length() + shape.len();
        let mut keys = self.heap.working_list(count + 1)?;
        self.work(count * 4)?;
        self.stop.pace(computed, |part| keys.extend(part.map(|index| Key::index(index as u32))))?;
        let present = |&index: &usize| {
            object.element(index).is_some() || self.mapped_argument(object, index as u32).is_some()
        };
        self.stop.pace(object.dense_length(), |part| {
            keys.extend(part.filter(present).map(|index| Key::index(index as u32)))
        })?;
        let add = |keys: &mut Vec<Key>, wanted: &dyn Fn(Key) -> bool| {
            self.stop.pace(shape.len(), |slots| {
                keys.extend(
                    shape.entries_in(slots).map(|(_, key, _)| key).filter(|&key| wanted(key)),
                )
            })
        };
        if shape.family() == Family::Namespace {
            keys.clear();
            add(&mut keys, &|_| true)?;
            return Ok(keys);
        } else if object.has(flag::ODD_ELEMENTS) {
            let in_order = keys.len();
            add(&mut keys, &Key::is_index)?;
            if keys.len() > in_order {
                sort_indices(&mut keys, &self.stop)?;
            }
        }
        let length = object.is_array().then_some(self.names.length);
        keys.extend(length);
        add(&mut keys, &|key| key.value().is_string() && Some(key) != length)?;
        add(&mut keys, &|key| key.is_symbol() && !key.is_private())?;
        Ok(keys)
    }

    /// The own enumerable string keys of an ordinary object without elements, as an array that must not be changed or
    /// given to a script.
    #[inline]
    pub fn cached_enumerable_keys(&mut self, object: Object) -> Option<Object> {
        let shape = object.shape();
        if object.dense_length() > 0
            || object.has(flag::ODD_ELEMENTS)
            || shape.family() == Family::Namespace
        {
            return None;
        }
        shape.key_cache().or_else(|| {
            // An array of the running realm would keep that alive for as long as the shape.
            let array_shape = self.first_realm().array_shape;
            let keys = Object::new_array(self, array_shape, &[]);
            keys.reserve_elements(self, shape.len()).ok()?;
            for (slot, key, attributes) in shape.entries() {
                if slot % Stop::STRIDE == Stop::STRIDE - 1 {
                    self.stop.check().ok()?;
                }
                if attributes.has(Attributes::ENUMERABLE) && !key.is_symbol() {
                    keys.push_element(self, key.value()).ok()?;
                }
            }
            shape.set_key_cache(self, Some(keys));
            Some(keys)
        })
    }

    /// The keys that `for-in` visits, as an array of strings. `None` if a Proxy is in the prototype chain.
    pub(in crate::vm) fn for_in_keys(&mut self, object: Object) -> JsResult<Option<Object>> {
        let chain = || std::iter::successors(Some(object), |object| object.prototype());
        let inherits = chain().skip(1).enumerate().any(|(links, parent)| {
            self.note_work(links.min(64));
            self.cached_enumerable_keys(parent).is_none_or(|keys| keys.dense_length() > 0)
        });
        if let Some(keys) = self.cached_enumerable_keys(object).filter(|_| !inherits) {
            return Ok(Some(keys));
        } else if chain().any(Object::is_proxy) {
            return Ok(None);
        }
        let lists: Option<Vec<_>> = chain()
            .take(SHORT_CHAIN + 1)
            .map(|holder| self.cached_enumerable_keys(holder))
            .collect();
        let list = self.new_array(&[]);
        if let Some(lists) = lists.filter(|lists| lists.len() <= SHORT_CHAIN) {
            for (depth, names) in lists.into_iter().enumerate() {
                for name in names.dense_values() {
                    let key = self.to_property_key(name)?;
                    if chain().take(depth).all(|nearer| self.find_own(nearer, key).is_none()) {
                        list.push_element(self, name)?;
                    }
                    self.poll()?;
                }
            }
            return Ok(Some(list));
        }
        let mut seen = FxHashSet::default();
        for holder in chain().take(if inherits { usize::MAX } else { 1 }) {
            for key in self.own_keys(holder)?.into_iter().filter(|key| !key.is_symbol()) {
                let property = match holder.shape().family() {
                    Family::Namespace => self.own_property(holder, key)?,
                    _ => self.find_own(holder, key),
                };
                if (!inherits || seen.insert(key))
                    && property.is_some_and(|property| property.is_enumerable())
                {
                    let key = self.key_to_value(key);
                    list.push_element(self, key)?;
                }
                // A set that grows holds its old and its new table at once.
                self.poll_allocating(seen.capacity() * 3 * size_of::<Key>())?;
            }
        }
        Ok(Some(list))
    }
}
