//! `Saved`: how a Rust value in a cell is written to a snapshot, and read back.

use super::{Fault, Loader, Loading, Saver};
use crate::heap::{Field, ListField, MapField, Named, OnceField, Promoter, Trace};
use crate::object::{Instance, Object, Payload, Scope, Shape};
use crate::value::{Ephemerons, Key, Record, Str, Value, Weak};
use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, Hash};

/// A value that a snapshot can hold. Derive it, beside `Trace`.
///
/// # Safety
/// The cells that `load` is given may still be blank, so it must not look into an object or a record. Strings, symbols,
/// realms, scripts and a function's code are whole from the start.
pub unsafe trait Saved: Sized {
    fn save(&self, saver: &mut Saver<'_>);

    fn load(loader: &mut Loader<'_>) -> Loading<Self>;
}

/// Each entry gives a type, how it is saved, and how it is loaded.
macro_rules! saved {
    ($([$($parameters:tt)*] $type:ty: |$this:pat_param, $saver:ident| $save:expr, |$loader:ident| $load:expr;)*) => {$(
        // SAFETY: it only stores the cells that it loads. A cell has the type that it was saved with.
        unsafe impl<$($parameters)*> Saved for $type {
            #[inline]
            fn save(&self, $saver: &mut Saver<'_>) {
                let $this = self;
                $save
            }

            #[inline]
            fn load($loader: &mut Loader<'_>) -> Loading<Self> {
                Ok($load)
            }
        }
    )*};
    ($($plain:ty)*) => { saved! { $([] $plain: |it, saver| saver.put(it), |loader| loader.take()?;)* } };
}

saved!(bool u8 u32 u64 f64 String);

saved! {
    [] usize: |it, saver| saver.put(it), |loader| loader.take::<u64>()?.try_into().map_err(|_| Fault::TooLarge)?;
    [] Value: |it, saver| saver.value(*it), |loader| loader.value()?;
    [] Object: |it, saver| saver.value((*it).into()), |loader| loader.value()?.as_object().ok_or(Fault::Damaged)?;
    [] Str: |it, saver| saver.value((*it).into()), |loader| loader.value()?.as_flat_string().ok_or(Fault::Damaged)?;
    [] Scope: |it, saver| saver.value(it.internal()), |loader| Scope::from_internal(loader.value()?).ok_or(Fault::Damaged)?;
    [] Shape: |it, saver| saver.value(it.internal()), |loader| unsafe { Shape::from_cell(loader.cell()?) };
    [] Key: |it, saver| saver.key(*it), |loader| loader.key()?;
    [T: Named + 'static] Record<T>:
        |it, saver| saver.value(it.internal()),
        |loader| unsafe { Record::from_cell(loader.cell()?) };
    [T: Payload] Instance<T>:
        |it, saver| saver.value((*it).into()),
        |loader| unsafe { Instance::from_object(loader.load()?) };
    // The name of a built-in function.
    [] &'static str: |it, saver| saver.put(it), |loader| loader.function_name()?;

    [] Weak: |it, saver| saver.weak(it.get()), |loader| Weak::new(loader.value()?);
    [] Ephemerons:
        |it, saver| saver.list(it.entries().into_iter(), |saver, (key, value)| {
            saver.weak(key);
            saver.value(value);
        }),
        |loader| {
            let table = Ephemerons::default();
            for (key, value) in loader.load::<Vec<_>>()? {
                table.insert(&mut Promoter::new(loader.vm), key, value);
            }
            table
        };

    [T: Saved] Option<T>:
        |it, saver| {
            saver.put(&it.is_some());
            it.iter().for_each(|item| item.save(saver));
        },
        |loader| if loader.take()? { Some(loader.load()?) } else { None };
    [A: Saved, B: Saved] (A, B):
        |(first, second), saver| {
            first.save(saver);
            second.save(saver);
        },
        |loader| (loader.load()?, loader.load()?);
    [A: Saved + Copy, B: Saved + Copy, C: Saved + Copy] (A, B, C):
        |&(first, second, third), saver| (first, (second, third)).save(saver),
        |loader| (loader.load()?, loader.load()?, loader.load()?);
    [T: Saved] [T; 2]:
        |it, saver| it.iter().for_each(|item| item.save(saver)),
        |loader| [loader.load()?, loader.load()?];
    [T: Saved + Copy] Cell<T>: |it, saver| it.get().save(saver), |loader| Cell::new(loader.load()?);
    [T: Saved + Trace + Copy] Field<T>: |it, saver| it.get().save(saver), |loader| Field::new(loader.load()?);
    [T: Saved + Trace + Copy] OnceField<T>:
        |it, saver| it.get().copied().save(saver),
        |loader| {
            let field = OnceField::default();
            if let Some(value) = loader.load()? {
                field.fill(loader.vm, value);
            }
            field
        };

    [T: Saved] Vec<T>: |it, saver| saver.items(it.iter()), |loader| loader.list(Loader::load)?;
    [T: Saved] Box<[T]>: |it, saver| saver.items(it.iter()), |loader| loader.load::<Vec<T>>()?.into();
    [T: Saved] VecDeque<T>: |it, saver| saver.items(it.iter()), |loader| loader.load::<Vec<T>>()?.into();
    [T: Saved + Trace] ListField<T>:
        |it, saver| it.borrow().save(saver),
        |loader| {
            let list = ListField::default();
            loader.load::<Vec<T>>()?.into_iter().for_each(|item| list.push(loader.vm, item));
            list
        };
    [K: Saved + Eq + Hash, V: Saved, S: BuildHasher + Default] HashMap<K, V, S>:
        |it, saver| saver.list(it.iter(), |saver, (key, value)| {
            key.save(saver);
            value.save(saver);
        }),
        |loader| loader.load::<Vec<(K, V)>>()?.into_iter().collect();
    [K: Saved + Trace + Eq + Hash, V: Saved + Trace, S: BuildHasher + Default] MapField<K, V, S>:
        |it, saver| it.borrow().save(saver),
        |loader| {
            let map = MapField::default();
            for (key, value) in loader.load::<Vec<(K, V)>>()? {
                map.insert(loader.vm, key, value);
            }
            map
        };
}
