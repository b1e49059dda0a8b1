//! The host's classes and their instances in snapshots. Whatever is Rust's is an *external*, which is bound before the
//! graph is read.
#![allow(unsafe_code, reason = "`Saved` is an unsafe trait")]

use super::record::{CLASSES_KEY, ClassRecord, ClassType, Classes, HostObject};
use crate::snapshot::{Catalogue, Fault, Loader, Loading, Saved, Saver};
use crate::value::Record;

pub fn list_saved(list: &mut Catalogue) {
    list.external::<ClassType>();
    list.record::<ClassRecord>();
    list.record::<Classes>();
    list.payload::<HostObject>();
    list.memo("host classes", &CLASSES_KEY);
    list.native("host constructor", &super::CONSTRUCTOR);
}

// SAFETY: it looks only into an external, which is never blank.
unsafe impl Saved for ClassRecord {
    fn save(&self, saver: &mut Saver<'_>) {
        let ClassRecord { id: _, rust, prototype, constructor, handler } = self;
        ((*rust, *prototype), (constructor.get(), *handler)).save(saver);
    }

    fn load(loader: &mut Loader<'_>) -> Loading<ClassRecord> {
        let (rust, prototype): (Record<ClassType>, _) = loader.load()?;
        let (constructor, handler) = loader.load()?;
        Ok(ClassRecord { id: rust.id, rust, prototype, constructor, handler })
    }
}

// SAFETY: as above.
unsafe impl Saved for Classes {
    fn save(&self, saver: &mut Saver<'_>) {
        saver.list(self.0.borrow().values(), |saver, &entry| (entry.0.rust, entry).save(saver));
    }

    fn load(loader: &mut Loader<'_>) -> Loading<Classes> {
        let classes = Classes::default();
        for (rust, entry) in loader.load::<Vec<(Record<ClassType>, _)>>()? {
            classes.0.insert(loader.vm, rust.id, entry);
        }
        Ok(classes)
    }
}

// SAFETY: it only stores what it loads. The contents were made by the class of the same name as `class`, which is that
// class, so they have its type.
unsafe impl Saved for HostObject {
    fn save(&self, saver: &mut Saver<'_>) {
        let HostObject { class, contents, slots } = *self;
        (class, slots, contents.is_some()).save(saver);
        contents.inspect(|_| saver.external(saver.current()));
    }

    fn load(loader: &mut Loader<'_>) -> Loading<HostObject> {
        let (class, slots, is_constructed) = loader.load()?;
        let mut contents = || Record::from_internal(loader.external()?).ok_or(Fault::Damaged);
        Ok(HostObject {
            class,
            contents: bool::then(is_constructed, &mut contents).transpose()?,
            slots,
        })
    }
}
