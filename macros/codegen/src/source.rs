//! The files of a registry, and places in them.

use std::cell::{Cell, OnceCell};
use std::io;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use attrium_toml::{Text, read_file};

/// Where files come from. The rest of the crate does no I/O.
pub trait Files {
    /// What is the same for every spelling of a file's path.
    fn identify(&self, path: &Path) -> io::Result<PathBuf>;

    /// A file's text, or `None` if it has more than `max_bytes`.
    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Option<String>>;
}

/// The files on disk, with relative paths taken from this folder.
pub struct Disk<'a>(pub &'a Path);

impl Files for Disk<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.0.join(path);
        // A pipe, such as the shell's `<(git show ..)`, exists but has no canonical path.
        path.metadata().map(|_| path.canonicalize().unwrap_or(path))
    }

    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Option<String>> {
        read_file(&self.0.join(path), max_bytes)
    }
}

/// A text in memory, which every path names.
pub struct OneFile<'a>(pub &'a str);

impl Files for OneFile<'_> {
    fn identify(&self, _: &Path) -> io::Result<PathBuf> {
        Ok(PathBuf::new())
    }

    fn read(&self, _: &Path, max_bytes: usize) -> io::Result<Option<String>> {
        Ok((self.0.len() <= max_bytes).then(|| self.0.to_owned()))
    }
}

pub(crate) struct Source {
    /// Its position in [`Sources`].
    id: u16,
    pub(crate) path: PathBuf,
    pub(crate) text: Text,
}

impl Source {
    pub(crate) fn place(&self, span: Range<usize>) -> Place {
        Place { file: self.id, start: span.start as u32, end: span.end as u32 }
    }
}

/// A path as a message shows it, with no `.` and no `folder/..`.
pub(crate) fn display(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match (parts.last(), part) {
            (_, Component::CurDir) => {}
            (Some(Component::Normal(_)), Component::ParentDir) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() { path.to_owned() } else { PathBuf::from_iter(parts) }.display().to_string()
}

/// It grows while parsed tables borrow from it, so all its slots are made at once.
#[derive(Default)]
pub(crate) struct Sources {
    slots: OnceCell<Vec<OnceCell<Source>>>,
    len: Cell<usize>,
}

impl Sources {
    pub(crate) const MAX_FILES: usize = 1024;
    /// What a message calls a text from the command line.
    const ARGUMENT: &str = "<expression>";

    fn slots(&self) -> &[OnceCell<Source>] {
        self.slots.get_or_init(|| (0..Self::MAX_FILES).map(|_| OnceCell::new()).collect())
    }

    /// Adds a file, unless there are as many as the limit allows.
    pub(crate) fn add(&self, path: PathBuf, text: &str) -> Option<&Source> {
        let id = self.len.get();
        let slot = self.slots().get(id)?;
        self.len.set(id + 1);
        Some(slot.get_or_init(|| Source { id: id as u16, path, text: Text::new(text) }))
    }

    /// Adds a text from the command line, before any file.
    pub(crate) fn add_argument(&self, text: &str) -> Located<&str> {
        let source = self.add(Self::ARGUMENT.into(), text).expect("there is room for one");
        let value = source.text.as_str();
        Located { value, place: source.place(0..value.len()) }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Source> {
        self.slots().iter().map_while(OnceCell::get)
    }

    /// All but a text from the command line.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Source> {
        self.iter().filter(|source| source.path != Path::new(Self::ARGUMENT))
    }

    pub(crate) fn text(&self, place: Place) -> &str {
        self.of(place).text.as_str().get(place.span()).unwrap_or_default()
    }

    pub(crate) fn locate(&self, place: Place) -> Location {
        let (Source { path, text, .. }, span) = (self.of(place), place.span());
        Location {
            file: display(path),
            line: text.line(span.start).0,
            column: text.column(span.start),
            end_line: text.line(span.end).0,
            end_column: text.column(span.end),
        }
    }

    pub(crate) fn of(&self, place: Place) -> &Source {
        self.slots()[usize::from(place.file)].get().expect("a place comes from a source")
    }
}

/// A place as people count it: from 1, in lines and characters.
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
}

/// Some bytes of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    file: u16,
    start: u32,
    end: u32,
}

impl Place {
    /// Its file's position among those that were read.
    pub fn file(self) -> usize {
        self.file.into()
    }

    /// In the file's text, which has no byte order mark and no CR of a CRLF.
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Where some bytes of `text` are if this is just that text, and otherwise all of this.
    pub(crate) fn part(self, text: &str, span: &Range<usize>) -> Self {
        let start = self.span().start;
        if self.span().len() == text.len() {
            self.moved(start + span.start..start + span.end)
        } else {
            self
        }
    }

    /// Other bytes of the same file.
    pub(crate) fn moved(self, span: Range<usize>) -> Self {
        Self { start: span.start as u32, end: span.end as u32, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_shown_without_detours() {
        assert_eq!(display(Path::new("./defs/targets/../visa.toml")), "defs/visa.toml");
        assert_eq!(display(Path::new("../../a.toml")), "../../a.toml");
        assert_eq!(display(Path::new(".")), ".");
    }
}
