//! Registers, heap scopes and globals.

use super::*;
use crate::object::Scope;
use crate::vm::ImportLink;

impl<T> Machine<'_, T> {
    #[inline(always)]
    fn scope(&self, operand: &Reg) -> Scope {
        debug_assert!(Scope::from_internal(self.input(operand)).is_some());
        // SAFETY: see the type's invariant.
        unsafe { Scope::from_cell(self.input(operand).cell_unchecked()) }
    }

    #[inline(always)]
    pub(super) fn scope_or_outer(&self, operand: &Reg) -> Option<Scope> {
        if *operand == Reg::CALLEE { self.function().scope } else { Some(self.scope(operand)) }
    }

    #[inline(always)]
    fn outer(&self, depth: u16) -> Scope {
        // SAFETY: the function was compiled for the scopes that it closed over.
        unsafe {
            (0..depth)
                .fold(self.function().scope, |scope, _| scope.unwrap_unchecked().parent)
                .unwrap_unchecked()
        }
    }

    #[inline(always)]
    fn load(&mut self, dst: impl FnOnce() -> Reg, scope: Scope, slot: u32) -> Option<Next> {
        let value = field(scope, slot).get().present()?;
        self.put(dst(), value)
    }
}

#[inline(always)]
fn field<'a>(scope: Scope, slot: u32) -> &'a Slot {
    debug_assert!((slot as usize) < scope.slots().len());
    // SAFETY: the scope was made with the slots that the compiler counted.
    unsafe { &*scope.slots().as_ptr().add(slot as usize) }
}

handlers! {
    Move(m, op: Move) { m.put(op.dst, m.input(&op.src)) }
    Load(m, op: Load) { m.put(op.dst, op.value) }

    NewScope(m, op: NewScope) {
        let parent = m.scope_or_outer(&op.parent);
        let scope = Scope::try_new(m.vm, parent, op.slots)?;
        m.put(op.dst, scope.internal())
    }
    CopyScope(m, op: CopyScope, guarded) {
        let copy = m.scope(&op.scope).copy(m.vm);
        m.put_new(op.scope, copy.internal())
    }
    GetScoped(m, op: GetScoped) { m.load(|| op.dst, m.scope(&op.scope), op.slot) }
    SetScoped(m, op: SetScoped) { m.store(field(m.scope(&op.scope), op.slot), m.scope(&op.scope).cell(), m.input(&op.value)) }
    GetOuter(m, op: GetOuter) { m.load(|| op.dst, m.outer(op.depth), op.slot) }
    GetOuter0(m, op: GetOuter) { m.load(|| op.dst, m.outer(0), op.slot) }
    GetOuter1(m, op: GetOuter) { m.load(|| op.dst, m.outer(1), op.slot) }
    GetOuter2(m, op: GetOuter) { m.load(|| op.dst, m.outer(2), op.slot) }
    SetOuter(m, op: SetOuter) {
        let scope = m.outer(op.depth);
        m.store(field(scope, op.slot), scope.cell(), m.input(&op.value))
    }
    SetOuter0(m, op: SetOuter) { m.store(field(m.outer(0), op.slot), m.outer(0).cell(), m.input(&op.value)) }
    SetOuter1(m, op: SetOuter) { m.store(field(m.outer(1), op.slot), m.outer(1).cell(), m.input(&op.value)) }
    CheckInitialized(m, op: CheckInitialized) { m.input(&op.value).present().and_then(|_| m.next()) }
    GetImport(m, op: GetImport) {
        let link = Record::<ImportLink>::from_internal(m.input(&op.link))?;
        m.put(op.dst, link.scope.slots().get(link.slot as usize)?.get().present()?)
    }

    GetGlobal(m, op: GetGlobal) {
        // SAFETY: the slots have not moved within the epoch.
        let value = (op.cache.epoch == m.vm.epoch()).then(|| unsafe { (op.cache.field as *const Value).read() })?;
        m.put(op.dst, value)
    }
    SetGlobal(m, op: SetGlobal) {
        // SAFETY: as above.
        let (field, owner) = (op.cache.epoch == m.vm.epoch()).then(|| unsafe { (&*(op.cache.field as *const Slot), CellPtr::at(op.cache.owner)) })?;
        m.store(field, owner, m.input(&op.value))
    }
}
