//! Scripts, their functions' code, and places in it, in snapshots. Linked code is never saved.

use super::encoding::Pc;
use super::script::{Code, Script};
use crate::bytecode::FunctionId;
use crate::snapshot::{Fault, Loader, Loading, Saved, Saver};
use crate::value::Record;
use serde::{Deserialize, Serialize};

/// A pc, in terms of portable code.
#[derive(Serialize, Deserialize)]
pub(in crate::vm) enum Place {
    None,
    /// The function has been called, and has yet to be linked.
    Unlinked,
    Before(u32),
}

impl Record<Script> {
    pub fn save_contents(self, saver: &mut Saver<'_>) {
        (self.module.get(), self.eval_origin.get()).save(saver);
        self.templates.iter().for_each(|template| template.save(saver));
    }

    pub fn load_contents(self, loader: &mut Loader<'_>) -> Loading<()> {
        let (module, eval_origin) = loader.load()?;
        self.module.set(loader.vm, module);
        self.eval_origin.set(loader.vm, eval_origin);
        (self.templates.iter())
            .try_for_each(|template| loader.load().map(|made| template.set(loader.vm, made)))
    }
}

impl Code {
    /// Only code that has been parsed is saved. A self-hosted function that has not is saved as its name.
    pub fn save_identity(&self, saver: &mut Saver<'_>) {
        let (script, function) = self.known_origin().expect("it has been parsed");
        script.save(saver);
        saver.put(&function);
        self.public.save(saver);
    }

    pub fn load_identity(loader: &mut Loader<'_>) -> Loading<Record<Code>> {
        let (script, function): (Record<Script>, FunctionId) = (loader.load()?, loader.take()?);
        let code = script.code(loader.vm, function);
        code.public.set(loader.load()?);
        Ok(code)
    }

    pub(in crate::vm) fn place(&self, pc: Pc) -> Place {
        match self.linked.get().and_then(|linked| linked.instruction_at(pc)) {
            Some(instruction) => Place::Before(instruction),
            None if pc == Pc::link_stub() => Place::Unlinked,
            None => Place::None,
        }
    }
}

impl Record<Code> {
    /// Reads a [`Place`], and links the code if that needs it.
    pub(in crate::vm) fn load_pc(self, loader: &mut Loader<'_>) -> Loading<Pc> {
        let instruction = match loader.take()? {
            Place::None => return Ok(Pc::NONE),
            Place::Unlinked => return Ok(Pc::link_stub()),
            Place::Before(instruction) => instruction,
        };
        if self.linked.get().is_none() {
            // With its unit at hand, linking cannot collect.
            let (script, function) = self.origin(loader.vm);
            script.program.unit(function).map_err(|_| Fault::Damaged)?;
            loader.vm.in_realm(self.realm, |vm| vm.link(self))?;
        }
        Ok(self.linked.get().expect("it has been linked").pc(instruction))
    }
}
