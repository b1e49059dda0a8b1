//! The arguments of a call, in either direction.

use super::error::Segment;
use super::raw::{self, Call};
use super::{Context, FromJs, IntoJs, Result, Value};
use std::ops::Deref;

/// The arguments of a call to a script: `()`, one value, a tuple of up to eight, or a [`Rest`]. A tuple may end in a
/// `Rest`.
pub trait IntoArgs {
    #[doc(hidden)]
    fn write(self, cx: &mut Context, list: &mut List) -> Result<()>;
}

/// The parameters of a host function: `()`, one value, a tuple of up to eight, or a [`Rest`]. A tuple may end in a
/// `Rest`. A missing argument is `undefined`, so an `Option` makes a parameter optional. Extra ones are ignored.
pub trait FromArgs: Sized {
    #[doc(hidden)]
    fn read(cx: &mut Context, window: Window, index: usize) -> Result<Self>;

    /// How many parameters there are before any `Rest`.
    #[doc(hidden)]
    const COUNT: u8;
}

/// Any number of arguments.
///
/// ```
/// # use cairn::{Engine, Rest};
/// # let mut engine = Engine::new();
/// engine.set_function("sum", |_, Rest(terms): Rest<f64>| Ok(terms.iter().sum::<f64>()))?;
/// assert_eq!(engine.eval::<f64>("sum(1, 2, 3)")?, 6.0);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rest<T>(pub Vec<T>);

impl<T> Deref for Rest<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// The running host function's arguments. No other crate can name it, which seals `FromArgs`.
#[derive(Clone, Copy)]
pub struct Window(pub(super) Call);

/// Arguments on their way to a call. No other crate can name it, which seals `IntoArgs`.
#[derive(Default)]
pub struct List {
    few: [raw::Value; 8],
    count: usize,
    /// All of them, once there are more than a few.
    many: Vec<raw::Value>,
    /// Those that are cells. Most calls have at most one, and so allocate nothing.
    first_handle: Option<Value>,
    handles: Vec<Value>,
}

// SAFETY: each of its values that is a cell has a handle beside it, and handles are `Send`.
#[allow(unsafe_code)]
unsafe impl Send for List {}

impl List {
    #[inline]
    pub(super) fn of(cx: &mut Context, arguments: impl IntoArgs) -> Result<List> {
        let mut list = List::default();
        arguments.write(cx, &mut list).map(|()| list)
    }

    #[inline]
    fn push(&mut self, cx: &mut Context, argument: impl IntoJs) -> Result<()> {
        let value = argument.into_js(cx)?;
        let raw = cx.unroot(&value)?;
        match self.few.get_mut(self.count) {
            Some(slot) => *slot = raw,
            None if self.many.is_empty() => self.many.extend(self.few.into_iter().chain([raw])),
            None => self.many.push(raw),
        }
        self.count += 1;
        match self.first_handle {
            _ if !raw.is_cell() => {}
            None => self.first_handle = Some(value),
            Some(_) => self.handles.push(value),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn values(&self) -> &[raw::Value] {
        self.few.get(..self.count).unwrap_or(&self.many)
    }
}

impl<T: IntoJs> IntoArgs for T {
    #[inline]
    fn write(self, cx: &mut Context, list: &mut List) -> Result<()> {
        if T::IS_UNIT { Ok(()) } else { list.push(cx, self) }
    }
}

impl<T: IntoJs> IntoArgs for Rest<T> {
    fn write(self, cx: &mut Context, list: &mut List) -> Result<()> {
        self.0.into_iter().try_for_each(|argument| list.push(cx, argument))
    }
}

impl<T: FromJs> FromArgs for T {
    const COUNT: u8 = (size_of::<T>() > 0) as u8;

    #[inline]
    fn read(cx: &mut Context, window: Window, index: usize) -> Result<T> {
        let argument = cx.vm().arg(window.0, index);
        T::from_js(cx.root(argument), cx).map_err(|error| error.within(|| Segment::Argument(index)))
    }
}

impl<T: FromJs> FromArgs for Rest<T> {
    const COUNT: u8 = 0;

    fn read(cx: &mut Context, window: Window, first: usize) -> Result<Rest<T>> {
        let indices = first..window.0.argc();
        cx.make_room_for_handles(indices.len())?;
        cx.copying(|cx| indices.map(|index| T::read(cx, window, index)).collect()).map(Rest)
    }
}

macro_rules! tuples {
    ($([$($name:ident $index:tt)*] $last:tt)*) => {$(
        impl<$($name: IntoJs,)* Last: IntoArgs> IntoArgs for ($($name,)* Last,) {
            #[inline]
            fn write(self, cx: &mut Context, list: &mut List) -> Result<()> {
                $(list.push(cx, self.$index)?;)*
                self.$last.write(cx, list)
            }
        }

        impl<$($name: FromJs,)* Last: FromArgs> FromArgs for ($($name,)* Last,) {
            const COUNT: u8 = $last + Last::COUNT;

            #[inline]
            fn read(cx: &mut Context, window: Window, first: usize) -> Result<Self> {
                Ok(($($name::read(cx, window, first + $index)?,)* Last::read(cx, window, first + $last)?,))
            }
        }
    )*};
}

tuples! {
    [] 0
    [A 0] 1
    [A 0 B 1] 2
    [A 0 B 1 C 2] 3
    [A 0 B 1 C 2 D 3] 4
    [A 0 B 1 C 2 D 3 E 4] 5
    [A 0 B 1 C 2 D 3 E 4 F 5] 6
    [A 0 B 1 C 2 D 3 E 4 F 5 G 6] 7
}
