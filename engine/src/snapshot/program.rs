//! A program as bytes: its source, its tables, and then each function's unit, which is decoded on its first call.

use super::file::{File, Hash, Manifest, ProgramEntry, Purpose};
use super::wire::{Input, Output};
use super::{Fault, Loading};
use crate::bytecode::{FunctionId, Instr, Unit, for_each_instruction};
use crate::compiler::{Program, StoredUnits};
use cairn_syntax::{StoredSource, Tables};
use std::sync::Arc;

macro_rules! define_storage {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {
        /// An instruction is stored as its position in the list, and then its operands.
        #[derive(serde::Deserialize)]
        enum Opcode {
            $($name,)*
        }

        fn put_instruction(out: &mut Output, instr: &Instr) {
            match instr {
                $(Instr::$name { $($field),* } => {
                    out.put(&(Opcode::$name as u32));
                    $(out.put($field);)*
                })*
            }
        }

        fn take_instruction(input: &mut Input<'_>) -> Loading<Instr> {
            Ok(match input.take()? {
                $(Opcode::$name => Instr::$name { $($field: input.take()?),* },)*
            })
        }
    };
}
for_each_instruction!(define_storage);

fn put_unit(out: &mut Output, unit: &Unit) {
    out.put(unit);
    out.put(&unit.instructions.len());
    unit.instructions.iter().for_each(|instr| put_instruction(out, instr));
}

fn take_unit(input: &mut Input<'_>) -> Loading<Unit> {
    let (mut unit, count): (Unit, usize) = input.take()?;
    unit.instructions.reserve_exact(count);
    for _ in 0..count {
        unit.instructions.push(take_instruction(input)?);
    }
    Ok(unit)
}

/// A function that passes a limit of the bytecode has no bytes.
struct Units {
    bytes: Box<[u8]>,
    /// Where each function's bytes end.
    ends: Box<[usize]>,
}

impl StoredUnits for Units {
    fn bytes(&self, function: FunctionId) -> &[u8] {
        let start = function.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[function.index()]]
    }

    fn decode(&self, function: FunctionId) -> Option<Unit> {
        take_unit(&mut Input(self.bytes(function))).ok()
    }

    fn heap_size(&self) -> usize {
        self.bytes.len() + size_of_val(&*self.ends)
    }
}

/// The same program always gives the same bytes, even after it has been decoded.
pub(super) fn encode(program: &Program, keeps_text: bool) -> Vec<u8> {
    let (mut out, mut units, tables) = (Output::default(), Output::default(), program.tables());
    out.put(&(program.is_self_hosted(), program.is_debuggable()));
    out.put(&tables.source().stored(keeps_text && !program.is_self_hosted()));
    out.put(&**tables);
    for function in tables.function_ids() {
        let start = units.0.len();
        match program.stored_units() {
            Some(stored) => units.0.extend_from_slice(stored.bytes(function)),
            None => program.with_unit(function, |unit| put_unit(&mut units, unit)),
        }
        out.put(&(units.0.len() - start));
    }
    out.0.extend(units.0);
    out.0
}

pub(super) fn decode(bytes: &[u8]) -> Loading<Arc<Program>> {
    let mut input = Input(bytes);
    let (is_self_hosted, is_debuggable) = input.take()?;
    let (source, tables): (StoredSource<'_>, Tables) = input.take()?;
    let mut end = 0;
    let mut next_end = |_| input.take().map(|length: usize| end += length).map(|()| end);
    let ends = tables.function_ids().map(&mut next_end).collect::<Loading<_>>()?;
    let units = Box::new(Units { bytes: input.0.into(), ends });
    Ok(Program::stored(tables.with_source(source.into()), units, is_self_hosted, is_debuggable))
}

/// What names a program that a snapshot leaves out.
pub(super) fn hash(program: &Program) -> Hash {
    *program.hash.get_or_init(|| blake3::hash(&encode(program, true)).into())
}

pub fn compiled_file(program: &Program, keeps_text: bool) -> Vec<u8> {
    let bytes = encode(program, keeps_text);
    let programs = vec![ProgramEntry::Included(&bytes)];
    let manifest = Manifest { names: Vec::new(), programs, host: &[] };
    Output::for_file().into_file(Purpose::Compiled, &manifest, None)
}

/// # Safety
/// The engine wrote the file. Bytecode is taken on trust.
pub unsafe fn program_of_file(file: &File<'_>) -> Loading<Arc<Program>> {
    match file.manifest.programs[..] {
        [ProgramEntry::Included(bytes)] => decode(bytes),
        _ => Err(Fault::Damaged),
    }
}

/// For `#[trace(with)]`, on a source that has no program.
pub mod source {
    use crate::snapshot::{Loader, Loading, Saver};
    use cairn_syntax::{Source, StoredSource};
    use std::sync::Arc;

    pub fn save(source: &Arc<Source>, saver: &mut Saver<'_>) {
        saver.put(&source.stored(true));
    }

    pub fn load(loader: &mut Loader<'_>) -> Loading<Arc<Source>> {
        loader.take::<StoredSource<'_>>().map(Into::into)
    }
}
