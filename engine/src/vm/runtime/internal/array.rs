//! Deciding how an element is kept, and maintaining an array's `length`.
//!
//! An element is either *dense*, in the object's vector of values, or *keyed*, as an ordinary property in its shape.
//! Dense is quicker, but holes take room, and all dense elements have the same attributes.

use crate::heap::{Kind, WorkingList, flag};
use crate::object::{Attributes, Descriptor, Family, Object, Property};
use crate::value::{Key, Value};
use crate::vm::{JsResult, Vm};

/// A store this far past the end of an array's dense elements may still extend them, with holes in between.
const MAX_GAP: usize = 1024;
/// The same for an object that is no array, and is more likely a map.
const MAX_OBJECT_GAP: usize = 32;
/// Dense storage is not extended to more than this many places for each element that is present.
const MAX_SPREAD: usize = 16;
/// Setting `length` may add up to this many holes to the dense elements. Beyond that, the array becomes sparse.
const MAX_PREALLOCATED: usize = 1 << 25;
/// Elements kept by key become dense again once one index in this many is used.
const MIN_DENSITY: usize = 8;
/// An object used as a queue, by deleting its first elements, stays dense until the holes in front take this many
/// bytes, or a sixteenth of the memory limit.
const MAX_TRAIL_BYTES: usize = 16 << 20;

/// Whether its elements may be moved between dense and keyed storage: the dense ones have the default attributes, and a
/// hole means an absent element, which it does not in a mapped `arguments`.
fn may_move_elements(object: Object) -> bool {
    object.is_extensible() && matches!(object.shape().family(), Family::Plain | Family::Array)
}

fn is_partly_keyed(object: Object) -> bool {
    (object.has(flag::ODD_ELEMENTS) || object.kind() == Kind::SparseArray)
        && may_move_elements(object)
}

impl Vm {
    /// The `length` of an Array exotic object.
    #[inline]
    pub fn array_length(&self, array: Object) -> u32 {
        match array.kind() {
            Kind::Array => array.dense_length() as u32,
            _ => array
                .stored_property(self.names.length)
                .and_then(|length| length.value.as_number())
                .unwrap_or(0.0) as u32,
        }
    }

    /// LengthOfArrayLike.
    #[inline]
    pub fn length_of(&mut self, object: Object) -> JsResult<u64> {
        if object.is_array() {
            return Ok(self.array_length(object).into());
        }
        let length = self.get(object, self.names.length)?;
        self.to_length(length)
    }

    /// <https://tc39.es/ecma262/#sec-isarray>
    pub fn is_array(&mut self, value: Value) -> JsResult<bool> {
        let Some(mut object) = value.as_object() else { return Ok(false) };
        while let Some(proxy) = object.as_proxy() {
            self.poll()?;
            object = self.proxy_parts(proxy)?[0];
        }
        Ok(object.is_array())
    }

    /// Lets a loop over an array skip holes. Gives an index, no less than `index`, such that `object` neither has nor
    /// inherits an element after `index` up to and including it. That is the gap's last hole, if it is quick to find.
    pub fn end_of_holes(&mut self, object: Object, index: usize) -> JsResult<usize> {
        if !object.is_array()
            || object.shape().family() != Family::Array
            || !object.inherits_no_elements(self)
        {
            return Ok(index);
        }
        let (shape, length) = (object.shape(), self.array_length(object) as usize);
        let is_present = |&index: &usize| {
            object.element(index).is_some()
                || (object.has(flag::ODD_ELEMENTS)
                    && shape.find(Key::index(index as u32)).is_some())
        };
        // Reading all its keys pays only for a gap that is longer than their list.
        let near = length.min(index.saturating_add(1 + shape.len().max(MAX_GAP)));
        let next = match (index.saturating_add(1)..near).find(is_present) {
            Some(next) => next,
            None if near < object.dense_length() || near == length => near,
            None => {
                let indices =
                    shape.entries().filter_map(|(_, key, _)| Some(key.as_index()? as usize));
                indices.filter(|&other| other >= near).min().unwrap_or(length)
            }
        };
        self.work(next.min(near).saturating_sub(index))?;
        Ok(index.max(next.saturating_sub(1)))
    }

    /// CreateListFromArrayLike.
    pub fn list_from(&mut self, value: Value) -> JsResult<WorkingList<Value>> {
        let object = self.require_object(value)?;
        let length = self.length_of(object)?;
        if length > (self.limits.stack_size / size_of::<Value>()) as u64 {
            return Err(self.range_error("Too many elements in a list of arguments"));
        }
        let mut list = self.heap.working_list(length as usize)?;
        for index in 0..length {
            self.poll()?;
            list.push(self.get_index(object, index)?);
        }
        Ok(list)
    }

    fn length_property(&mut self, array: Object) -> Property {
        self.find_own(array, self.names.length).expect("an array has a length")
    }

    pub(super) fn may_have_index(&mut self, array: Object, index: u32) -> bool {
        index < self.array_length(array) || self.length_property(array).is_writable()
    }

    /// Stores an array's `length` as a property in its shape, making it a sparse array.
    fn store_length(
        &mut self,
        array: Object,
        length: Value,
        attributes: Attributes,
    ) -> JsResult<()> {
        array.set_sparse(true);
        array.become_dictionary(self);
        self.store_own(array, self.names.length, Property::new(length, attributes))
    }

    /// Stores an element that is not among the keyed ones. It becomes dense if its attributes and its index allow.
    pub(super) fn store_element(
        &mut self,
        object: Object,
        index: u32,
        property: Property,
    ) -> JsResult<()> {
        self.materialize(object);
        self.space.indexed_prototypes |= object.has(flag::PROTOTYPE);
        let (position, length) = (index as usize, object.dense_length());
        let dense = property.attributes == object.element_attributes()
            && (position <= length + MAX_SPREAD || self.may_leave_gap(object, position)?);
        if dense && position >= length {
            object.resize_elements(self, position + 1)?;
        }
        if position < object.dense_length() {
            object.set_element(self, position, if dense { property.value } else { Value::HOLE });
        }
        if object.is_array() && index >= self.array_length(object) {
            self.store_length(
                object,
                (index + 1).into(),
                Attributes::WRITABLE | Attributes::GUARDED,
            )?;
        }
        if !dense {
            self.add_own(object, Key::index(index), property)?;
            if object.shape().len().is_power_of_two() && object.shape().len() >= 16 {
                self.make_dense(object, 0)?;
            }
        } else if position == length && length.is_power_of_two() && is_partly_keyed(object) {
            self.make_dense(object, length)?;
        }
        Ok(())
    }

    /// Whether the dense elements should reach out to `position`, well past their end.
    fn may_leave_gap(&mut self, object: Object, position: usize) -> JsResult<bool> {
        let length = object.dense_length();
        let gap = if object.is_array() { MAX_GAP } else { MAX_OBJECT_GAP + length.min(MAX_GAP) };
        if position > length + gap || object.has(flag::ODD_ELEMENTS) {
            return Ok(false);
        } else if position < object.element_capacity() {
            return Ok(true);
        }
        // Counting is linear, but so is the move to larger storage that follows a yes. After a no the object has a
        // keyed element, and the test of `ODD_ELEMENTS` above answers at once.
        let mut present = 0;
        self.stop.pace(length, |part| {
            present += object.dense(self)[part].iter().filter(|value| !value.is_hole()).count()
        })?;
        Ok(position <= present * MAX_SPREAD + gap)
    }

    /// Deletes a dense element. If that leaves many holes at either end, as using the object as a stack or a queue
    /// does, their storage is given up.
    pub(super) fn remove_element(&mut self, object: Object, position: usize) -> JsResult<()> {
        object.set_element(self, position, Value::HOLE);
        let length = object.dense_length();
        if !may_move_elements(object) {
            return Ok(());
        } else if position + 1 == length && !object.is_array() {
            let holes = self.holes_before(object, length)?;
            object.resize_elements(self, length - holes)?;
        } else if position.is_power_of_two()
            && position * size_of::<Value>() >= MAX_TRAIL_BYTES.min(self.heap.limit() / 16)
            && (length - position) * MAX_SPREAD < length
            && self.holes_before(object, position)? >= position / 2
        {
            self.make_keyed(object)?;
        }
        Ok(())
    }

    /// Comes before an object's keys are listed. If deleting has left it a few elements after very many holes, it keeps
    /// those by key, so that the next listing does not pass over the holes again.
    pub(super) fn drop_leading_holes(&mut self, object: Object) -> JsResult<()> {
        let length = object.dense_length();
        let end = length - length / MAX_SPREAD;
        if length > MAX_GAP
            && object.kind() == Kind::Object
            && may_move_elements(object)
            && self.holes_before(object, end)? == end
        {
            self.make_keyed(object)?;
        }
        Ok(())
    }

    /// The length of the run of holes that ends at `end`.
    fn holes_before(&self, object: Object, end: usize) -> JsResult<usize> {
        let elements = object.dense(self);
        let holes = self.stop.find(end, |mut distances| {
            distances.find(|distance| !elements[end - 1 - distance].is_hole())
        })?;
        Ok(holes.unwrap_or(end))
    }

    /// The inverse of [`Self::make_dense`].
    fn make_keyed(&mut self, object: Object) -> JsResult<()> {
        if object.kind() == Kind::Array {
            let length = object.dense_length().into();
            self.store_length(object, length, Attributes::WRITABLE | Attributes::GUARDED)?;
        }
        for position in 0..object.dense_length() {
            self.work_at(position)?;
            if let Some(value) = object.element(position) {
                let property = Property::new(value, Attributes::ALL);
                self.add_own(object, Key::index(position as u32), property)?;
                object.set_element(self, position, Value::HOLE);
            }
        }
        Ok(object.resize_elements(self, 0)?)
    }

    /// Moves all keyed elements to dense storage, if they have the default attributes and are close enough together. It
    /// accepts `spare_holes` more holes than their number alone would justify.
    fn make_dense(&mut self, object: Object, spare_holes: usize) -> JsResult<()> {
        let shape = object.shape();
        let mut elements = Vec::new();
        for (slot, key, attributes) in shape.entries() {
            match key.as_index() {
                Some(_) if attributes != Attributes::ALL => return Ok(()),
                Some(index) => elements.push((index, object.slot(slot))),
                None => {}
            }
        }
        let end = elements
            .iter()
            .map(|&(index, _)| index as usize + 1)
            .fold(object.dense_length(), usize::max);
        let end = if object.is_array() { self.array_length(object) as usize } else { end };
        if !may_move_elements(object)
            || end - object.dense_length() > elements.len() * MIN_DENSITY + spare_holes
        {
            return Ok(());
        }
        object.resize_elements(self, end)?;
        let mut moved: Vec<Key> = elements.iter().map(|&(index, _)| Key::index(index)).collect();
        elements
            .into_iter()
            .for_each(|(index, value)| object.set_element(self, index as usize, value));
        if object.is_array() && self.length_property(object).is_writable() {
            moved.push(self.names.length);
            object.set_sparse(false);
        }
        moved.into_iter().for_each(|key| self.remove_stored(object, key));
        object.set_odd_elements(false);
        Ok(())
    }

    fn remove_stored(&mut self, object: Object, key: Key) {
        if let Some((slot, _)) = object.shape().find(key) {
            object.remove_property(self, key, slot);
        }
    }

    /// <https://tc39.es/ecma262/#sec-arraysetlength>
    pub(super) fn define_array_length(
        &mut self,
        array: Object,
        descriptor: &Descriptor,
    ) -> JsResult<bool> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let integer = self.to_uint32(value)?;
            if f64::from(integer) != self.to_number(value)? {
                return Err(self.range_error("Invalid array length"));
            }
            length = Some(integer);
        }
        let current = self.length_property(array);
        if !self.is_compatible(
            true,
            &Descriptor { value: length.map(Value::from), ..*descriptor },
            Some(current),
        )? {
            return Ok(false);
        } else if !current.is_writable() {
            return Ok(true);
        }
        let complete = length.map_or(Ok(true), |length| self.set_array_length(array, length))?;
        if descriptor.writable == Some(false) {
            self.store_length(array, self.array_length(array).into(), Attributes::GUARDED)?;
        }
        Ok(complete)
    }

    /// Sets a writable `length`. Returns false if an element that cannot be deleted kept the array longer than that.
    pub fn set_array_length(&mut self, array: Object, wanted: u32) -> JsResult<bool> {
        self.materialize(array);
        let (old, mut length) = (self.array_length(array), wanted);
        if wanted < old && array.has(flag::SEALED) {
            length = length.max(
                array
                    .dense(self)
                    .iter()
                    .rposition(|value| !value.is_hole())
                    .map_or(0, |last| last as u32 + 1),
            );
        }
        if wanted < old && array.has(flag::ODD_ELEMENTS) {
            let shape = array.shape();
            self.work(shape.len().min((old - wanted) as usize) * 4)?;
            let doomed: Vec<(u32, Attributes)> = if ((old - wanted) as usize) < shape.len() {
                (wanted..old)
                    .filter_map(|index| Some((index, shape.find(Key::index(index))?.1)))
                    .collect()
            } else {
                shape
                    .entries()
                    .filter_map(|(_, key, attributes)| Some((key.as_index()?, attributes)))
                    .filter(|&(index, _)| index >= wanted)
                    .collect()
            };
            let permanent =
                doomed.iter().filter(|(_, attributes)| !attributes.has(Attributes::CONFIGURABLE));
            length = permanent.fold(length, |length, (index, _)| length.max(index + 1));
            for (index, _) in doomed.into_iter().filter(|&(index, _)| index >= length) {
                self.poll()?;
                self.remove_stored(array, Key::index(index));
            }
        }
        let (size, dense) = (length as usize, array.dense_length());
        let stays_dense = array.kind() == Kind::Array && size <= dense + MAX_PREALLOCATED;
        if size <= dense || (stays_dense && self.heap.reserve(size * 8).is_ok()) {
            self.work(size.saturating_sub(dense))?;
            array.resize_elements(self, size)?;
        }
        if self.array_length(array) != length {
            self.store_length(array, length.into(), Attributes::WRITABLE | Attributes::GUARDED)?;
        }
        if wanted < old
            && size <= dense
            && is_partly_keyed(array)
            && array.shape().len() as u64 <= u64::from(old - wanted) * 4 + 32
        {
            self.make_dense(array, 0)?;
        }
        Ok(length == wanted)
    }
}
