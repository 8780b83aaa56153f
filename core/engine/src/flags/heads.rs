//! Finding the longest head that some arguments start with.
//!
//! The heads are a radix tree. A space in a head matches the end of an argument, and nothing else.

use crate::tables::{FlagRow, HeadNode, Tables};

/// A place in a list of arguments.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub(super) argument: usize,
    pub(super) offset: usize,
}

pub(super) struct Search {
    /// The spelling with the longest head, and where that head ends.
    pub(super) found: Option<(FlagRow, Cursor)>,
    /// How many whole arguments are the start of some head.
    pub(super) whole_arguments: usize,
}

impl Search {
    /// How many arguments the flag takes, whether or not they are all there. An argument that only
    /// starts a head takes its successor too.
    pub(super) fn len(&self) -> usize {
        match self.found {
            Some((row, end)) => end.argument + usize::from(row.has_hole),
            None => self.whole_arguments + 1,
        }
    }
}

/// `argument` gives each argument in turn, from the one at which a flag may start.
#[inline]
pub(super) fn search<'a>(
    tables: &Tables,
    root: HeadNode,
    argument: impl Fn(usize) -> Option<&'a [u8]>,
) -> Search {
    let (mut node, mut at, mut found) = (root, Cursor::default(), None);
    let mut current = argument(0);
    'tree: while let Some(bytes) = current {
        let next = bytes.get(at.offset).copied().unwrap_or(b' ');
        let Some(child) = tables.bytes(node.first_bytes).iter().position(|&it| it == next) else {
            break;
        };
        node = tables.item(node.children, child);
        let mut label = tables.bytes(node.label);
        loop {
            let Some(rest) = current.map(|bytes| &bytes[at.offset..]) else { break 'tree };
            let same = rest.iter().zip(label).take_while(|&(&a, &b)| a == b && a != b' ').count();
            at.offset += same;
            match &label[same..] {
                [] => break,
                [b' ', more @ ..] if same == rest.len() => label = more,
                _ => break 'tree,
            }
            at = Cursor { argument: at.argument + 1, offset: 0 };
            current = argument(at.argument);
            if label.is_empty() {
                break;
            }
        }
        if let Some(spelling) = node.spelling {
            found = Some((spelling, at));
        }
    }
    Search { found: found.map(|(row, end)| (tables.get(row), end)), whole_arguments: at.argument }
}
