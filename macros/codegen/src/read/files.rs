//! Following `include`, and reading each file once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use attrium_engine::wording::abridged;
use toml::de::DeTable;

use super::parse::parse;
use crate::diagnostic::{Code, Log, Subject};
use crate::keys::Key;
use crate::limits::OverLimit;
use crate::source::{self, Files, Located, Place, Source, Sources};

const FORMAT: i64 = 1;
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Documents<'a> {
    /// Each comes after those that it includes.
    pub(super) read: Vec<Document<'a>>,
    pub(super) lost: LostFiles,
}

pub(super) struct Document<'a> {
    pub(super) source: &'a Source,
    pub(super) table: DeTable<'a>,
}

/// What is known of the files that gave no definitions. The others are checked without them.
#[derive(Default)]
pub(crate) struct LostFiles {
    /// The words of those that are not valid TOML.
    words: HashSet<String>,
    is_any_unread: bool,
}

impl LostFiles {
    pub(super) fn is_empty(&self) -> bool {
        !self.is_any_unread && self.words.is_empty()
    }

    /// Whether one of them may hold this name or key.
    pub(crate) fn may_mention(&self, word: &str) -> bool {
        self.is_any_unread || self.words.contains(word)
    }

    fn add(&mut self, text: &str) {
        for word in text.split(|c: char| !c.is_alphanumeric() && !"_.-+".contains(c)) {
            // A dot may part two keys, or be within a name, as in `targets.gfx9.0`.
            for part in word.split('.').chain([word, word.trim_start_matches(['+', '-'])]) {
                self.words.insert(part.into());
            }
        }
    }
}

pub(crate) fn documents<'a>(
    path: &Path,
    files: &dyn Files,
    sources: &'a Sources,
    log: &mut Log,
) -> Result<Documents<'a>, OverLimit> {
    let (open, is_open, documents) = Default::default();
    let mut walk = Walk { files, sources, log, open, is_open, bytes: 0, documents };
    walk.enter(path.to_owned(), None)?;
    while let Some(file) = walk.open.last_mut() {
        if let Some(include) = file.includes.next() {
            walk.enter(include.value, Some(include.place))?;
        } else if let Some(file) = walk.open.pop() {
            walk.is_open.insert(file.identity, false);
            if let Some(table) = file.table {
                walk.documents.read.push(Document { source: file.source, table });
            }
        }
    }
    Ok(walk.documents)
}

struct Walk<'a, 'w> {
    files: &'w dyn Files,
    sources: &'a Sources,
    log: &'w mut Log,
    /// The chain of includes from the first file.
    open: Vec<OpenFile<'a>>,
    /// For each file that has been met, whether it is in that chain.
    is_open: HashMap<PathBuf, bool>,
    bytes: usize,
    documents: Documents<'a>,
}

struct OpenFile<'a> {
    identity: PathBuf,
    source: &'a Source,
    /// `None` if it is not valid TOML.
    table: Option<DeTable<'a>>,
    includes: std::vec::IntoIter<Located<PathBuf>>,
}

impl<'a> Walk<'a, '_> {
    fn enter(&mut self, path: PathBuf, place: Option<Place>) -> Result<(), OverLimit> {
        let name = source::display(&path);
        let read = self.files.identify(&path).and_then(|identity| {
            if let Some(&is_open) = self.is_open.get(&identity) {
                if is_open {
                    self.report_cycle(&identity, place);
                }
                return Ok(None);
            }
            self.is_open.insert(identity.clone(), false);
            Ok(Some((identity, self.files.read(&path, MAX_BYTES - self.bytes)?)))
        });
        let (identity, text) = match read {
            Ok(None) => return Ok(()),
            Ok(Some((identity, Some(text)))) => (identity, text),
            Ok(Some((_, None))) => {
                return self.over_limit(place, &name, &format!("{} MiB", MAX_BYTES >> 20));
            }
            Err(error) => {
                let message = format!("`{name}` can't be read: {error}");
                let error = self.log.error(Code::UnreadableFile, Subject::REGISTRY, place, message);
                if place.is_some() && name.contains('\\') && !cfg!(windows) {
                    error.help("write `/` between folders, which works on every system");
                }
                self.documents.lost.is_any_unread = true;
                return Ok(());
            }
        };
        self.bytes += text.len();
        let Some(source) = self.sources.add(path, &text) else {
            return self.over_limit(place, &name, &format!("{} files", Sources::MAX_FILES));
        };
        self.open_file(identity, source);
        Ok(())
    }

    fn open_file(&mut self, identity: PathBuf, source: &'a Source) {
        let table = parse(source, self.log);
        let includes = match &table {
            Some(table) if !self.is_known_format(source, table) => {
                self.documents.lost.is_any_unread = true;
                return;
            }
            Some(table) => self.includes(source, table),
            None => {
                self.documents.lost.add(source.text.as_str());
                let recovered = DeTable::parse_recoverable(source.text.as_str()).0.into_inner();
                let includes = self.includes(source, &recovered);
                let lost = &mut self.documents.lost;
                lost.is_any_unread |= includes.is_empty() && lost.may_mention(Key::Include.name());
                includes
            }
        };
        self.is_open.insert(identity.clone(), true);
        self.open.push(OpenFile { identity, source, table, includes: includes.into_iter() });
    }

    /// A `format` of the wrong shape is reported with the other keys.
    fn is_known_format(&mut self, source: &Source, table: &DeTable<'_>) -> bool {
        let Some(node) = table.get(Key::Format.name()) else { return true };
        let digits = node.get_ref().as_integer();
        let message = match digits.and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok())
        {
            None | Some(1..=FORMAT) => return true,
            Some(format @ ..1) => format!("there is no format {format}: write `format = {FORMAT}`"),
            Some(format) => {
                format!("format {format} is newer than format {FORMAT}: upgrade attrium")
            }
        };
        self.log.error(
            Code::FormatVersion,
            Subject::REGISTRY,
            Some(source.place(node.span())),
            message,
        );
        false
    }

    /// An `include` of the wrong shape is reported with the other keys.
    fn includes(&mut self, source: &Source, table: &DeTable<'_>) -> Vec<Located<PathBuf>> {
        let Some(node) = table.get(Key::Include.name()) else { return Vec::new() };
        let folder = source.path.parent().unwrap_or(Path::new(""));
        let items = node.get_ref().as_array();
        let mut includes = Vec::new();
        for item in items.into_iter().flatten() {
            if let Some(path) = item.get_ref().as_str() {
                includes
                    .push(Located { value: folder.join(path), place: source.place(item.span()) });
            }
        }
        self.documents.lost.is_any_unread |=
            items.is_none_or(|items| items.len() != includes.len());
        includes
    }

    fn report_cycle(&mut self, identity: &Path, place: Option<Place>) {
        let cycle = self.open.iter().skip_while(|file| file.identity != identity);
        let names =
            cycle.clone().chain(cycle.take(1)).map(|file| source::display(&file.source.path));
        let message = format!("`include` has a cycle: {}", abridged(names, " -> "));
        self.log.error(Code::Cycle, Subject::REGISTRY, place, message);
    }

    fn over_limit(
        &mut self,
        place: Option<Place>,
        name: &str,
        limit: &str,
    ) -> Result<(), OverLimit> {
        let message = format!("`{name}` takes the registry over the limit of {limit}");
        self.log.error(Code::Limit, Subject::REGISTRY, place, message);
        Err(OverLimit)
    }
}
