//! Following `include`, and parsing each file once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use attrium_runtime::engine::toml::Key;
use attrium_runtime::wording::{Quoted, abridged};
use toml::de::DeTable;

use super::fields::Fields;
use crate::diagnostic::Log;
use crate::model::Located;
use crate::source::{self, Files, Place, Source, Sources};

const FORMAT: i64 = 1;
const MAX_BYTES: usize = 32 << 20;

pub(crate) struct Document<'a> {
    pub(super) source: &'a Source,
    pub(super) table: DeTable<'a>,
}

/// The files of a registry, each after those that it includes, and whether all could be read.
pub(crate) fn documents<'a>(
    path: &Path,
    files: &dyn Files,
    sources: &'a Sources,
    log: &mut Log,
) -> (Vec<Document<'a>>, bool) {
    let mut reader = Reader {
        files,
        sources,
        log,
        open: Vec::new(),
        is_open: HashMap::new(),
        bytes: 0,
        is_over_limit: false,
    };
    let mut is_whole = reader.enter(path.to_owned(), None).is_some();
    let mut documents = Vec::new();
    while let Some(file) = reader.open.last_mut().filter(|_| !reader.is_over_limit) {
        if let Some(include) = file.includes.next() {
            is_whole &= reader.enter(include.value, Some(include.place)).is_some();
        } else if let Some(file) = reader.open.pop() {
            reader.is_open.insert(file.identity, false);
            documents.push(file.document);
        }
    }
    (documents, is_whole)
}

struct Reader<'a, 'r> {
    files: &'r dyn Files,
    sources: &'a Sources,
    log: &'r mut Log,
    /// The chain of includes from the first file.
    open: Vec<Open<'a>>,
    /// For each file that has been met, whether it is in that chain.
    is_open: HashMap<PathBuf, bool>,
    bytes: usize,
    is_over_limit: bool,
}

struct Open<'a> {
    identity: PathBuf,
    document: Document<'a>,
    includes: std::vec::IntoIter<Located<PathBuf>>,
}

impl<'a> Reader<'a, '_> {
    /// Gives `None` if definitions were lost.
    fn enter(&mut self, path: PathBuf, place: Option<Place>) -> Option<()> {
        let name = source::display(&path);
        let mut unreadable =
            |error| _ = self.log.error(place, format!("`{name}` can't be read: {error}"));
        let identity = self.files.identify(&path).map_err(&mut unreadable).ok()?;
        if let Some(&is_open) = self.is_open.get(&identity) {
            if is_open {
                let cycle = self.open.iter().skip_while(|file| file.identity != identity);
                let cycle =
                    cycle.map(|file| source::display(&file.document.source.path)).chain([name]);
                self.log
                    .error(place, format!("`include` has a cycle: {}", abridged(cycle, " -> ")));
            }
            return Some(());
        }
        self.is_open.insert(identity.clone(), false);

        let Some(text) = self.files.read(&path, MAX_BYTES - self.bytes).map_err(unreadable).ok()?
        else {
            return self.over_limit(place, &name, &format!("{} MiB", MAX_BYTES >> 20));
        };
        self.bytes += text.len();
        let Some(source) = self.sources.add(path, &text) else {
            return self.over_limit(place, &name, &format!("{} files", Sources::MAX_FILES));
        };
        let document = Document { source, table: parse(source, self.log)? };
        let includes = preamble(&document, self.log)?.into_iter();
        self.is_open.insert(identity.clone(), true);
        self.open.push(Open { identity, document, includes });
        Some(())
    }

    fn over_limit(&mut self, place: Option<Place>, name: &str, limit: &str) -> Option<()> {
        self.log.error(place, format!("`{name}` takes the registry over the limit of {limit}"));
        self.is_over_limit = true;
        None
    }
}

/// Checks `format`, and gives the paths in `include`.
fn preamble(document: &Document<'_>, log: &mut Log) -> Option<Vec<Located<PathBuf>>> {
    let mut fields = Fields::of_file(document, log);
    match fields.integer("format") {
        Some(Located { value, place }) if value > FORMAT => {
            return log.refuse(
                place,
                format!("format {value} is newer than format {FORMAT}: upgrade attrium"),
            );
        }
        Some(Located { value, place }) if value < 1 => {
            return log
                .refuse(place, format!("there is no format {value}: write `format = {FORMAT}`"));
        }
        _ => {}
    }
    let folder = document.source.path.parent().unwrap_or(Path::new(""));
    let includes = fields.strings("include").into_iter();
    let includes =
        includes.map(|include| Located { value: folder.join(include.value), place: include.place });
    (!fields.is_malformed()).then(|| includes.collect())
}

fn parse<'a>(source: &'a Source, log: &mut Log) -> Option<DeTable<'a>> {
    let faults = match source.text.parse() {
        Ok(table) => return Some(table),
        Err(faults) => faults,
    };
    let text = source.text.as_str();
    let recovered = DeTable::parse_recoverable(text).0;
    for fault in faults {
        let span = fault.span().unwrap_or_default();
        let first_in = |table: &DeTable<'_>| {
            earlier_key(table, text, &span).map(|key| (key.get_ref().to_string(), key.span()))
        };
        let is_repeat = fault.message().ends_with("duplicate key");
        let is_header = text[source.text.line(span.start).1].trim_start().starts_with('[');
        let first = match (is_repeat, is_header) {
            (false, _) => None,
            (true, false) => first_in(recovered.get_ref()),
            // A repeated header takes the place of the first, so only the text above has that.
            (true, true) => {
                let above = &text[..source.text.line(span.start).1.start];
                first_in(DeTable::parse_recoverable(above).0.get_ref())
            }
        };
        match first {
            Some((name, first)) => log
                .error(source.place(span), format!("{} is defined twice", Quoted(&name)))
                .also(source.place(first), "first defined here"),
            None => log.error(source.place(span), fault.message()),
        };
        if is_repeat && is_header {
            // Its keys would each be reported as repeats too.
            break;
        }
    }
    None
}

/// The key that the one at `span` repeats. The parser tells only of the second.
fn earlier_key<'t>(
    table: &'t DeTable<'t>,
    text: &str,
    span: &std::ops::Range<usize>,
) -> Option<&'t Key<'t>> {
    let name = text.get(span.clone())?.trim_matches(['"', '\'']);
    let dotted_parent =
        text[..span.start].strip_suffix('.').map(|before| before.trim_end_matches(['"', '\'']));
    let mut pending = vec![("", table)];
    let mut found = Vec::new();
    while let Some((parent, table)) = pending.pop() {
        for (key, node) in table {
            let is_sibling = dotted_parent.is_none_or(|before| before.ends_with(parent));
            if key.get_ref() == name && key.span().start < span.start && is_sibling {
                found.push(key);
            }
            let items = node.get_ref().as_array().map_or(std::slice::from_ref(node), |items| items);
            pending.extend(
                items
                    .iter()
                    .filter_map(|item| Some((&**key.get_ref(), item.get_ref().as_table()?))),
            );
        }
    }
    found.into_iter().max_by_key(|key| key.span().start)
}
