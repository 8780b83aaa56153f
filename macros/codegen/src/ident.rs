//! Names, and the Rust identifiers that are made from them.

pub use attrium_toml::{MAX_NAME_BYTES, name_fault};

/// Those of every edition, so that generated code is the same in all.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl",
    "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
    "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The types that every registry has.
pub const RESERVED_TYPES: &[&str] = &["Attr", "Config", "Target", "Pass", "Pipeline"];

/// The enum that only a registry with presets has.
pub const PRESET_TYPE: &str = "Preset";

/// The constant that each subset of a property group has.
pub const SUBSET_CONSTANT: &str = "SET";

/// A scope's module of this name would hide the crate from the macro's own call.
pub const RESERVED_MODULE: &str = "attrium";

/// The constant that every generated enum has.
pub const RESERVED_VARIANT: &str = "ALL";

/// The methods that a store has in Rust or in C++, which a getter would clash with or hide.
pub(crate) const STORE_METHODS: &str = "adopt apply apply_env apply_preset clone covers default \
    dump eq fingerprint fmt for_each for_target fresh get hash into is_set iter iter_set merge ne \
    set set_default set_text set_value target target_name to_string to_text to_toml unset \
    unset_value validate value values_eq values_fingerprint warnings";

/// The identifier of a type or a variant.
pub fn variant(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
    {
        return legal(name.to_owned());
    }
    let mut ident = String::with_capacity(name.len());
    for word in snake_case(name).split('_') {
        let mut chars = word.chars();
        let Some(first) = chars.next() else { continue };
        if first.is_ascii_digit() && ident.ends_with(|c: char| c.is_ascii_digit()) {
            ident.push('_');
        }
        ident.push(first.to_ascii_uppercase());
        ident.push_str(chars.as_str());
    }
    legal(ident)
}

/// The identifier of an attribute's key.
pub fn key(name: &str) -> String {
    let mut ident = snake_case(name);
    ident.make_ascii_uppercase();
    legal(ident)
}

/// The identifier of a scope's module, a getter or a field.
pub fn module(name: &str) -> String {
    let ident = legal(snake_case(name));
    if KEYWORDS.contains(&&*ident) { ident + "_" } else { ident }
}

/// What heck gives for ASCII. With heck itself, a check of 4,000 attributes is about 9% slower.
pub(crate) fn snake_case(name: &str) -> String {
    let (bytes, mut snake) = (name.as_bytes(), String::with_capacity(2 * name.len()));
    // Whether the word's last letter so far is a capital.
    let (mut was_capital, mut is_parted) = (None, false);
    for (at, c) in name.char_indices() {
        let (lower, is_capital) = match c {
            'a'..='z' => (c, Some(false)),
            'A'..='Z' => ((c as u8 | 0x20) as char, Some(true)),
            '0'..='9' | '\u{80}'.. => (c, was_capital),
            _ => {
                (was_capital, is_parted) = (None, true);
                continue;
            }
        };
        is_parted |= lower != c
            && match was_capital {
                Some(true) => matches!(bytes[at..], [_, b'a'..=b'z', ..]),
                Some(false) => true,
                None => false,
            };
        if is_parted && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(lower);
        (was_capital, is_parted) = (is_capital, false);
    }
    snake
}

fn legal(mut ident: String) -> String {
    if ident.starts_with(|c: char| c.is_ascii_digit()) {
        ident.insert(0, '_');
    } else if ident == "Self" {
        ident.push('_');
    }
    ident
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_part_where_heck_parts_them() {
        let digit = |number: usize, at: usize| ['a', 'B', '1', '-'][number >> (2 * at) & 3];
        for number in 0..1 << 14 {
            let name: String = (0..7).map(|at| digit(number, at)).collect();
            assert_eq!(snake_case(&name), heck::AsSnakeCase(&name).to_string(), "{name}");
        }
    }

    #[test]
    fn variants_keep_capitals_and_part_digits() {
        let names = ["SLMSize", "amx-tile", "sse4.2", "x86-64-v3", "3d", "self", "fooBar", "_"];
        assert_eq!(
            names.map(variant),
            ["SLMSize", "AmxTile", "Sse4_2", "X86_64V3", "_3d", "Self_", "FooBar", ""]
        );
    }

    #[test]
    fn keys_and_modules_are_legal() {
        assert_eq!(
            ["SLMSize", "NumGRF", "use-spirv-1.4", "3d"].map(key),
            ["SLM_SIZE", "NUM_GRF", "USE_SPIRV_1_4", "_3D"]
        );
        assert_eq!(["BasicBlock", "type", "Self"].map(module), ["basic_block", "type_", "self_"]);
    }
}
