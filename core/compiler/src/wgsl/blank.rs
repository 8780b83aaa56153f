//! Turns into spaces what is valid but naga refuses, so that spans stay right: a byte order mark,
//! and `enable subgroups`, whose functions naga has without being asked.

use std::borrow::Cow;
use std::ops::Range;

use super::tokens::tokens;
use crate::diagnostic::BYTE_ORDER_MARK;

pub(super) fn for_naga(source: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(source);
    if source.starts_with(BYTE_ORDER_MARK) {
        blank(&mut text, 0..BYTE_ORDER_MARK.len());
    }
    for range in subgroup_directives(&text) {
        blank(&mut text, range);
    }
    text
}

fn blank(text: &mut Cow<'_, str>, range: Range<usize>) {
    text.to_mut().replace_range(range.clone(), &" ".repeat(range.len()));
}

/// The tokens that ask for subgroups: a name in a list, or a whole directive.
fn subgroup_directives(source: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut found) = (tokens(source), Vec::new());
    while let Some(keyword @ (_, "enable" | "requires" | "diagnostic")) = tokens.next() {
        let mut directive = vec![keyword];
        for token in tokens.by_ref() {
            directive.push(token);
            if token.1 == ";" {
                break;
            }
        }
        let [(_, "enable"), list @ .., (_, ";")] = &directive[..] else { continue };
        let is_subgroups =
            |item: &&[_]| matches!(item, [(_, "subgroups")] | [(_, "subgroups"), (_, ",")]);
        if !list.is_empty() && list.chunks(2).all(|item| is_subgroups(&item)) {
            found.extend(directive);
        } else {
            found.extend(list.chunks(2).filter(is_subgroups).flatten());
        }
    }
    found.into_iter().map(|(start, text)| start..start + text.len()).collect()
}

#[cfg(test)]
mod tests {
    use super::for_naga;

    #[test]
    fn only_the_request_for_subgroups_goes() {
        assert_eq!(for_naga("\u{feff}enable subgroups; x"), "                     x");
        assert_eq!(for_naga("enable subgroups, f16;"), "enable            f16;");
        assert_eq!(for_naga("enable a; enable b, subgroups;"), "enable a; enable b,          ;");
        for kept in ["enable ;", "enable subgroups f16;", "const a = 1; enable subgroups;"] {
            assert_eq!(for_naga(kept), kept);
        }
    }
}
