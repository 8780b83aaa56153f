//! Each page's Rust examples run as doctests, with the TOML files of this folder beside them.

#[cfg(test)]
mod blocks;

macro_rules! pages {
    ($($module:ident $path:literal)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../", $path))]
            mod $module {}
        )*

        #[cfg(test)]
        const PAGES: &[(&str, &str)] =
            &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../", $path)))),*];
    };
}

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
