//! Making objects, arrays and closures. Most of these decline when allocation would take its slow path.

use super::*;
use crate::object::Shape;
use crate::vm::interpreter::execute::literal_spare;

handlers! {
    NewObject(m, op: NewObject) {
        // SAFETY: the site caches a shape, with one value in the frame for each key, if they and the spare fit inline.
        let object = unsafe {
            let shape = Shape::from_cell(op.cache.value.present()?.cell_unchecked());
            let (values, capacity) = (m.values(op.first, shape.len()), shape.len() + literal_spare(shape.len(), op.spare));
            Object::try_new(m.vm, shape, values, capacity as u16)?
        };
        m.put(op.dst, object)
    }
    NewArray(m, op: NewArray) {
        let (shape, values) = (m.code().realm.array_shape, m.values(op.first, op.count.into()));
        // SAFETY: the shape is a root.
        let array = unsafe { Object::try_new_array(m.vm, shape, values) }?;
        m.put(op.dst, array)
    }
    NewConstantArray(m, op: NewConstantArray) {
        let model = op.cache.value.as_object()?;
        // SAFETY: the model has a root shape.
        let array = unsafe { Object::try_new_array(m.vm, model.shape(), elements_of(model)) }?;
        m.put(op.dst, array)
    }
    Append(m, op: Append) {
        m.append(m.object(op.array), |m| m.input(&op.value))
    }
    AppendSpread(m, op: AppendSpread, guarded) {
        let (list, values) = (m.object(op.array), super::calls::short_list(m.iterable_array(op.value)?)?);
        list.extend_elements(m.vm, values).ok()?;
        m.next_or_collect()
    }
    NewRegExp(m, op: NewRegExp, guarded) {
        let regexp = (m.vm.library.new_regexp)(m.vm, op.cache.value.present()?);
        m.put_new(op.dst, regexp)
    }
    GetTemplate(m, op: GetTemplate) { m.put(op.dst, op.cache.value.present()?) }
    NewClosure(m, op: NewClosure) {
        let ((code, shape), scope) = (op.cache.parts?, m.scope_or_outer(&op.scope));
        // SAFETY: the shape is a root.
        let closure = unsafe { Function::try_new(m.vm, shape, code, scope) }?;
        m.put(op.dst, closure)
    }
}
