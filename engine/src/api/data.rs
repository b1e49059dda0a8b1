//! What a library that is built on the engine needs to know of it, and to keep in it.

use super::Context;
use std::time::Duration;

impl Context {
    /// This engine's one value of the type `T`, made on first use and dropped with the engine. It is where host
    /// functions keep what they share.
    ///
    /// ```
    /// #[derive(Default)]
    /// struct Calls(u32);
    ///
    /// let mut engine = cairn::Engine::new();
    /// engine.set_function("tick", |cx, ()| Ok(cx.data::<Calls>().0 += 1))?;
    /// engine.eval::<()>("tick(); tick()")?;
    /// assert_eq!(engine.data::<Calls>().0, 2);
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn data<T: Default + Send + 'static>(&mut self) -> &mut T {
        let all = &mut self.host().data;
        let index = all.iter().position(|data| data.is::<T>()).unwrap_or_else(|| {
            all.push(Box::<T>::default());
            all.len() - 1
        });
        all[index].downcast_mut().expect("it has been found by its type")
    }

    /// What [`Builder::memory_limit`](super::Builder::memory_limit) has set.
    pub fn memory_limit(&mut self) -> Option<usize> {
        let vm = self.vm();
        vm.has_limit().then(|| vm.limit())
    }

    /// What [`set_time_limit`](Self::set_time_limit) has set.
    pub fn time_limit(&mut self) -> Option<Duration> {
        self.host().time_limit
    }

    /// The bytes that recursion may take.
    pub fn stack_size(&mut self) -> usize {
        self.vm().limits.stack_size
    }
}
