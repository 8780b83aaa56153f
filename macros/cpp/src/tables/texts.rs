//! Many strings as a few long literals, in the shape of `Texts` in `include/names.hpp`.

use super::Array;
use crate::text::{self, row};

/// Adds the arrays of a `Texts` to `out`, and gives its initializer. That is null if all are empty.
pub(crate) fn define_texts(name: &str, texts: &[impl AsRef<str>], out: &mut String) -> String {
    if texts.iter().all(|text| text.as_ref().is_empty()) {
        return "{}".into();
    }
    let (mut pieces, mut start, mut places) = (vec![Vec::new()], 0, Vec::new());
    for text in texts.iter().map(AsRef::as_ref) {
        if start != 0 && start + text.len() > text::MAX_LITERAL_BYTES {
            pieces.push(Vec::new());
            start = 0;
        }
        let piece = pieces.len() - 1;
        places.extend([piece << 16 | start, text.len()].map(|it| it as u32));
        pieces[piece].push(text);
        start += text.len() + 1;
    }
    let mut arrays = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let array = format!("{name}_piece{at}");
        *out += &text::char_array(&array, piece);
        arrays.push(array);
    }
    row![
        Array::define("const char*", &format!("{name}_pieces"), arrays, out).pointer(0),
        Array::define_packed(&format!("{name}_places"), &places, out).pointer(0),
    ]
}
