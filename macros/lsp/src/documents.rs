//! The texts that the editor has open, in front of the files on disk; and its URIs and positions.

use std::collections::HashMap;
use std::io;
use std::ops::Range as Span;
use std::path::{Component, Path, PathBuf};

use attrium_codegen::{Disk, Files};
use attrium_toml::Text;
use lsp_types::{Location, Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone)]
pub(super) struct Document {
    pub(super) uri: Uri,
    pub(super) text: String,
    pub(super) version: Option<i32>,
}

/// By the [`identity`] of each one's path.
#[derive(Clone, Default)]
pub(super) struct Documents(pub(super) HashMap<PathBuf, Document>);

pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = uri
        .as_str()
        .starts_with("file:")
        .then(|| percent_decode_str(uri.path().as_str()))?
        .decode_utf8()
        .ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

/// What is the same for every spelling of a path, even if its file has not been saved yet.
pub(super) fn identity(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

impl Files for Documents {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Some(identity(path))
            .filter(|it| self.0.contains_key(it))
            .map_or_else(|| Disk(Path::new("")).identify(path), Ok)
    }

    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Option<String>> {
        match self.0.get(&identity(path)) {
            Some(document) => Ok((document.text.len() <= max_bytes).then(|| document.text.clone())),
            // Reading a pipe or a device could wait for ever, or take the client's messages.
            None if !path.metadata()?.is_file() => {
                Err(io::Error::other("it is not a regular file"))
            }
            None => Disk(Path::new("")).read(path, max_bytes),
        }
    }
}

impl Documents {
    /// The editor's own spelling, if it has the file open.
    pub(super) fn uri(&self, path: &Path) -> Uri {
        if let Some(document) = self.0.get(&identity(path)) {
            return document.uri.clone();
        }
        let mut parts = Vec::new();
        for part in path.components() {
            match part {
                Component::ParentDir => drop(parts.pop()),
                Component::Normal(_) | Component::Prefix(_) => {
                    parts.push(part.as_os_str().to_string_lossy())
                }
                Component::RootDir | Component::CurDir => {}
            }
        }
        format!("file:///{}", utf8_percent_encode(&parts.join("/"), ESCAPED))
            .parse()
            .expect("it is escaped")
    }

    pub(super) fn view<'t>(&self, path: &Path, text: &'t Text) -> View<'t> {
        let identity = identity(path);
        // An editor that keeps a byte order mark in its text counts it as a column.
        let marks = self
            .0
            .get(&identity)
            .map_or(0, |it| it.text.chars().take_while(|&c| c == '\u{feff}').count());
        View { uri: self.uri(path), identity, text, marks: marks as u32 }
    }
}

/// A text as it was checked, and how the editor names places in it.
pub(super) struct View<'t> {
    pub(super) uri: Uri,
    pub(super) identity: PathBuf,
    pub(super) text: &'t Text,
    marks: u32,
}

impl View<'_> {
    fn position(&self, at: usize) -> Position {
        let (number, line) = self.text.line(at);
        let before =
            self.text.as_str().get(line.start..at).map_or(0, |it| it.encode_utf16().count());
        Position::new(number as u32 - 1, before as u32 + if number == 1 { self.marks } else { 0 })
    }

    pub(super) fn range(&self, span: &Span<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub(super) fn location(&self, span: &Span<usize>) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }

    /// A position past the end of its line is at that end.
    pub(super) fn offset(&self, Position { line, character }: Position) -> usize {
        let text = self.text.as_str();
        let start: usize = text.split_inclusive('\n').take(line as usize).map(str::len).sum();
        let mut units = if line == 0 { self.marks } else { 0 };
        for (at, c) in text[start..].char_indices() {
            if units >= character || c == '\n' {
                return start + at;
            }
            units += c.len_utf16() as u32;
        }
        text.len()
    }
}
