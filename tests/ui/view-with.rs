use attrium::View;

#[derive(PartialEq)]
struct Bytes(u32);
struct Opaque(u32);

macro_rules! conversions {
    ($($module:ident: $taken:ty => $own:ty => $written:ty;)*) => {$(
        mod $module {
            use super::*;
            pub fn read(_: $taken) -> $own { todo!() }
            pub fn write(_: &$own) -> $written { todo!() }
        }
    )*};
}
conversions! {
    good: u32 => Bytes => Result<u32, String>;
    takes_text: &str => Bytes => Result<u32, String>;
    infallible: u32 => Bytes => u32;
    too_wide: u32 => Bytes => Result<u64, String>;
    opaque: u32 => Opaque => Result<u32, String>;
}

mod half {
    pub fn read(bytes: u32) -> super::Bytes { super::Bytes(bytes) }
}

#[derive(View)]
#[attrium(config = func::Attrs)]
struct Converted {
    #[attrium(key = func::STACK, with = good)]
    mistyped: u64, //~ returns `Bytes`, but the field's type is `u64`
    #[attrium(key = func::STACK, with = takes_text)] //~ `read` takes `&str`, but the attribute's value is `u32`
    a: Bytes,
    #[attrium(key = func::STACK, with = infallible)] //~ `write` must return a `Result`
    b: Bytes,
    #[attrium(key = func::STACK, with = too_wide)] //~ which can't be given to the attribute
    c: Bytes,
    #[attrium(key = func::STACK, with = opaque)]
    d: Opaque, //~ `Opaque` has no `PartialEq`
    #[attrium(key = func::STACK, with = half)] //~ cannot find function `write`
    e: Bytes,
    #[attrium(key = func::STACK, with = missing)] //~ `missing`
    f: Bytes,
}
