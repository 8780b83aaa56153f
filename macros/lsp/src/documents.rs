//! The texts that the editor has open, in front of the files on disk; and its URIs and positions.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io;
use std::ops::Range as Span;
use std::path::{Component, Path, PathBuf};

use attrium_codegen::{Disk, Files};
use attrium_toml::Text;
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Location, Position, Range};
use url::Url;

#[derive(Clone)]
pub(super) struct Document {
    pub(super) uri: Url,
    pub(super) text: String,
    pub(super) version: Option<i32>,
}

#[derive(Clone, Default)]
pub(super) struct Documents {
    /// By the [`identity`] of each one's path.
    pub(super) open: HashMap<PathBuf, Document>,
    /// The workspace's folders, as the editor names them.
    pub(super) folders: Vec<PathBuf>,
}

pub(super) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

/// What is the same for every spelling of a path, even if its file has not been saved yet.
pub(super) fn identity(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

impl Files for Documents {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Some(identity(path))
            .filter(|it| self.open.contains_key(it))
            .map_or_else(|| Disk(Path::new("")).identify(path), Ok)
    }

    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Option<String>> {
        match self.open.get(&identity(path)) {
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
    pub(super) fn uri(&self, path: &Path) -> Url {
        if let Some(document) = self.open.get(&identity(path)) {
            return document.uri.clone();
        }
        let path = self.as_named(path);
        let path = std::path::absolute(&path).unwrap_or(path);
        Url::from_file_path(path).unwrap_or_else(|()| Url::parse("file:///").expect("it is a URL"))
    }

    /// The path by which the editor would name a file: through the same symbolic links as it names
    /// the workspace by. Under any other path, it would open the file a second time.
    fn as_named(&self, path: &Path) -> PathBuf {
        let (file, mut plain) = (identity(path), PathBuf::new());
        for part in path.components() {
            match part {
                Component::ParentDir => _ = plain.pop(),
                _ => plain.push(part),
            }
        }
        // After a link, `..` leads somewhere else than the path suggests.
        let plain = if identity(&plain) == file { plain } else { file.clone() };
        if self.folders.iter().any(|folder| plain.starts_with(folder)) {
            return plain;
        }
        let within =
            |folder: &PathBuf| Some(folder.join(file.strip_prefix(identity(folder)).ok()?));
        self.folders.iter().find_map(within).unwrap_or(plain)
    }

    pub(super) fn view<'t>(&self, path: &Path, text: &'t Text) -> View<'t> {
        let identity = identity(path);
        // An editor that keeps a byte order mark in its text counts it as a column.
        let marks = self
            .open
            .get(&identity)
            .map_or(0, |it| it.text.chars().take_while(|&c| c == '\u{feff}').count());
        View { uri: self.uri(path), identity, text, marks: marks as u32, lines: OnceCell::new() }
    }
}

/// A text as it was checked, and how the editor names places in it.
pub(super) struct View<'t> {
    pub(super) uri: Url,
    pub(super) identity: PathBuf,
    pub(super) text: &'t Text,
    marks: u32,
    lines: OnceCell<LineIndex>,
}

impl View<'_> {
    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text.as_str()))
    }

    fn position(&self, at: usize) -> Position {
        // The place of a syntax error may end within a character.
        let text = self.text.as_str();
        let at = (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let place = self.lines().line_col(TextSize::new(at as u32));
        let column = self.lines().to_wide(WideEncoding::Utf16, place).map_or(0, |wide| wide.col);
        Position::new(place.line, column + self.marks_on(place.line))
    }

    fn marks_on(&self, line: u32) -> u32 {
        if line == 0 { self.marks } else { 0 }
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
        let Some(range) = self.lines().line(line) else { return text.len() };
        let len = text[range].trim_end_matches('\n').len() as u32;
        let col = character.saturating_sub(self.marks_on(line)).min(len);
        let place = self.lines().to_utf8(WideEncoding::Utf16, WideLineCol { line, col });
        let at = usize::from(range.start()) + place.map_or(len, |it| it.col.min(len)) as usize;
        (at..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len())
    }
}
