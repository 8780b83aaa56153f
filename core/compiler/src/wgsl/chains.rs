//! naga recurses along `a + b + c`, along `else if`, and from a declaration to those that it uses.
//! This measures those chains first, to refuse one past the limit and to size naga's stack.

use crate::{Diagnostic, Span};

/// The most operators, `else`s and brackets on a path from a declaration into one of its parts.
const MAX_CHAIN: usize = 4096;

// Generous even for an unoptimised naga. Pages that aren't reached cost nothing.
const STACK_BASE: usize = 1 << 20;
const STACK_PER_LINK: usize = 64 << 10;
const STACK_PER_DECLARATION: usize = 1 << 10;

/// What lies within one pair of brackets: items, between commas or semicolons.
#[derive(Default)]
struct Group {
    /// The links of the current item, and the longest chain in any group within it.
    links: usize,
    inner: usize,
    /// The longest chain of any finished item, and how many there are.
    longest: usize,
    items: usize,
}

impl Group {
    fn end_item(&mut self) {
        self.longest = self.longest.max(self.links + self.inner);
        (self.links, self.inner) = (0, 0);
        self.items += 1;
    }
}

/// The bytes of stack that naga may need for this text.
pub(super) fn stack_for_naga(source: &str) -> Result<usize, Diagnostic> {
    let (mut group, mut enclosing) = (Group::default(), Vec::new());
    let (bytes, mut at, mut after_block) = (source.as_bytes(), 0, false);
    while let Some(&byte) = bytes.get(at) {
        if byte.is_ascii_whitespace() || !byte.is_ascii() {
            at += 1;
            continue;
        } else if let Some(length) = comment_length(&source[at..]) {
            at += length;
            continue;
        }
        if std::mem::take(&mut after_block) {
            if bytes[at..].starts_with(b"else") { group.links += 1 } else { group.end_item() }
        }
        match byte {
            b'(' | b'[' | b'{' => {
                group.links += usize::from(byte == b'[');
                enclosing.push(std::mem::take(&mut group));
            }
            b')' | b']' | b'}' => {
                group.end_item();
                let inner = group.longest + 1;
                group = enclosing.pop().unwrap_or_default();
                group.inner = group.inner.max(inner);
                after_block = byte == b'}';
            }
            b',' | b';' => group.end_item(),
            // A doubled sign is one operator, and the point of a number is none.
            b'&' | b'|' | b'<' | b'>' if bytes[..at].ends_with(&[byte]) => {}
            b'.' if !bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => group.links += 1,
            b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|' | b'<' | b'>' | b'!' | b'~' => {
                group.links += 1
            }
            b'=' if bytes[..at].ends_with(b"=") => group.links += 1,
            _ => {}
        }
        if group.links + group.inner + enclosing.len() > MAX_CHAIN {
            let fault = format!(
                "operators, brackets and `else`s form a chain longer than the limit of {MAX_CHAIN}"
            );
            return Err(Diagnostic::error(fault).at(Span::from(at..at + 1)));
        }
        at += 1;
    }
    group.end_item();
    // With brackets left open naga stops at a syntax error, within its own limit on nesting.
    let longest = if enclosing.is_empty() { group.longest } else { MAX_CHAIN };
    Ok(STACK_BASE + longest * STACK_PER_LINK + group.items * STACK_PER_DECLARATION)
}

fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(
            text.find(['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'])
                .unwrap_or(text.len()),
        ),
        [b'/', b'*', ..] => {
            let (mut at, mut depth) = (2, 1);
            while depth > 0 && at < text.len() {
                (at, depth) = match text.as_bytes()[at..] {
                    [b'/', b'*', ..] => (at + 2, depth + 1),
                    [b'*', b'/', ..] => (at + 2, depth - 1),
                    _ => (at + 1, depth),
                };
            }
            Some(at)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest(source: &str) -> usize {
        (stack_for_naga(source).unwrap() - STACK_BASE) / STACK_PER_LINK
    }

    #[test]
    fn a_chain_runs_through_brackets_but_not_commas_or_comments() {
        assert_eq!(longest("a + b && c"), 2);
        assert_eq!(longest("f(-1.5, -2.5, a * b * c) + d"), 4);
        assert_eq!(longest("a + /* ; /* -- */ é; */ b // ; --\n + c"), 2);
        assert_eq!(longest("if a {} else if b {} else {} if c {} else {}"), 3);
    }
}
