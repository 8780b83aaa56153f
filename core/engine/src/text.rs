//! The text syntax of command lines, environment variables and `Display`.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::attribute::AttributeRef;
use crate::check::switches;
use crate::data::{Change, Data, Edit};
use crate::escape::unescape;
use crate::group::Group;
use crate::lookup::{Setting, spellings};
use crate::plain::{self, Literal};
use crate::raw::{Form, RawValue};
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::tables::{Switch, Tables, Type, root};
use crate::wording::{Quoted, abridged};
use crate::{Error, Fault, FaultKind};

/// The most bytes in a text or a configuration file.
pub const MAX_BYTES: usize = 4 << 20;

/// The changes of all the good items in `text`.
pub fn changes(tables: &Tables, scopes: ScopeSet, text: &str, report: &mut Report) -> Vec<Change> {
    // Few items are shorter.
    let mut changes = Vec::with_capacity((text.len() / 16).min(64));
    for_each_item(tables, scopes, text, report, |_, change, _| changes.extend(change));
    changes
}

/// Calls `visit` with the place of each item, and its change unless it was refused.
pub fn for_each_item(
    tables: &Tables,
    scopes: ScopeSet,
    text: &str,
    report: &mut Report,
    mut visit: impl FnMut(Range<usize>, Option<Change>, &mut Report),
) {
    let Some(mut scanner) = Scanner::new(text, report) else { return };
    scanner.at = text.len() - text.trim_start_matches('\u{feff}').len();
    while scanner.skip_separators() {
        let start = scanner.at;
        let change = match scanner.plain_item(tables, scopes) {
            Some(edit) => Some(Change::Edit(edit)),
            None => scanner.item(tables, scopes),
        };
        visit(start..scanner.at, change, scanner.report);
    }
}

/// Reads all of `text` as one value. Only a string can be empty.
#[inline]
pub fn lone_value(
    tables: &Tables,
    setting: Setting<'_>,
    text: &str,
    report: &mut Report,
) -> Option<Change> {
    let value = Scanner::new(text, report)?.value(setting.attribute(), |_| false)?;
    setting.check(tables, &value, report)
}

/// Reads all of `text` as members to enable or disable, with or without brackets.
pub fn lone_set(group: Group<'_>, text: &str) -> Result<Vec<Switch>, Error> {
    Report::expect(|report| {
        let items = match Scanner::new(text, report)?.value(None, |_| false)?.form {
            Form::List(items) => items,
            _ => {
                let mut items = Vec::new();
                for name in text.split([',', '\n']) {
                    let name = name.trim_ascii();
                    if !name.is_empty() {
                        items.push(RawValue::word(name, None));
                    }
                }
                items
            }
        };
        Some(switches(group, &items, report)?.1)
    })
}

#[inline]
fn is_separator(byte: u8) -> bool {
    (byte == b',') | (byte == b'\n') | (byte == b'\r')
}

/// The position of the first byte that is `wanted`, or the text's length. It tests 16 at a time,
/// which the compiler does in one vector if `wanted` has no branch.
#[inline(always)]
fn first_byte(text: &str, wanted: impl Fn(u8) -> bool) -> usize {
    let (chunks, tail) = text.as_bytes().as_chunks::<16>();
    for (at, chunk) in chunks.iter().enumerate() {
        let found = u128::from_le_bytes(chunk.map(|byte| wanted(byte).into()));
        if found != 0 {
            return 16 * at + found.trailing_zeros() as usize / 8;
        }
    }
    16 * chunks.len() + tail.iter().position(|&byte| wanted(byte)).unwrap_or(tail.len())
}

struct Scanner<'a, 'r> {
    text: &'a str,
    at: usize,
    report: &'r mut Report,
}

impl<'a, 'r> Scanner<'a, 'r> {
    #[inline]
    fn new(text: &'a str, report: &'r mut Report) -> Option<Self> {
        if text.len() > MAX_BYTES {
            let message = format!("the text is over the limit of {} MiB", MAX_BYTES >> 20);
            return report.refuse(FaultKind::Input, None, message);
        }
        Some(Self { text, at: 0, report })
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn skip(&mut self, skips: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&skips) {
            self.at += 1;
        }
    }

    /// Whether any text is left.
    fn skip_separators(&mut self) -> bool {
        self.skip(|byte| is_separator(byte) || byte.is_ascii_whitespace());
        self.peek().is_some()
    }

    /// Bare text up to a byte that `ends` it, less the spaces around it.
    #[inline]
    fn word(&mut self, ends: impl Fn(u8) -> bool) -> RawValue<'a> {
        self.skip(|byte| byte.is_ascii_whitespace() && !ends(byte));
        let start = self.at;
        self.skip(|byte| !ends(byte));
        let word = self.text[start..self.at].trim_ascii_end();
        RawValue::word(word, Some(start..start + word.len()))
    }

    /// Takes the next item if it gives a bool, an integer or a member with nothing to report.
    #[inline(always)]
    fn plain_item(&mut self, tables: &Tables, scopes: ScopeSet) -> Option<Edit> {
        let rest = &self.text[self.at..];
        let mut end = first_byte(rest, |byte| (byte == b'=') | is_separator(byte));
        let (name, mut literal) = (rest[..end].trim_ascii_end(), Literal::Bool(true));
        if let Some(value) = rest[end..].strip_prefix('=') {
            let len = first_byte(value, is_separator);
            (literal, end) = (Literal::of(value[..len].trim_ascii()), end + 1 + len);
        }
        let found = tables.get(root::ATTRIBUTE_NAMES).lookup.find(tables, name)?;
        if found.warns || !tables.attribute(found.index).is_in(scopes) {
            return None;
        }
        let (bits, _) = plain::field(tables, found.index, literal)?;
        self.at += end;
        Some(Edit { attribute: found.index, data: Data::Field(bits) })
    }

    fn item(&mut self, tables: &Tables, scopes: ScopeSet) -> Option<Change> {
        if let Some(b'+' | b'-') = self.peek() {
            let word = self.word(is_separator);
            return lone_member(tables, scopes, &word, self.report).map(Change::Edit);
        }
        let name = self.word(|byte| byte == b'=' || is_separator(byte));
        let setting = match &*name.text {
            "" => self.report.refuse(
                FaultKind::Input,
                name.span.clone(),
                "`=` has no name before it".into(),
            ),
            text => self.report.resolve_setting(tables, scopes, text, &name.span),
        };
        if self.peek() == Some(b'=') {
            self.at += 1;
            let value = self.value(setting.and_then(Setting::attribute), is_separator)?;
            return setting?.check(tables, &value, self.report);
        }
        if let Setting::Attribute(attribute) = setting?
            && attribute.row.ty != Type::Bool
            && !attribute.row.is_read_only
        {
            let (text, ty) = (&name.text, tables.type_name(attribute.row.ty));
            let message =
                format!("`{text}` is not a bool, so it needs a value: write `{text}=<{ty}>`");
            return self.report.fail(attribute.fault(FaultKind::Value, message), &name.span);
        }
        setting?.check(tables, &RawValue { form: Form::Bool(true), ..name }, self.report)
    }

    /// A value up to a byte that `ends` it. A bracket is plain text in a string.
    #[inline]
    fn value(
        &mut self,
        attribute: Option<AttributeRef<'_>>,
        ends: impl Fn(u8) -> bool,
    ) -> Option<RawValue<'a>> {
        self.skip(|byte| byte.is_ascii_whitespace() && !ends(byte));
        let is_string = attribute.is_some_and(|attribute| attribute.row.ty == Type::String);
        match self.peek() {
            Some(b'"') => {}
            Some(b'[' | b'{') if !is_string => {}
            _ => return Some(self.word(ends)),
        }
        self.enclosed(&ends).map_err(|(span, why)| self.malformed(attribute, span, &why)).ok()
    }

    #[cold]
    fn malformed(&mut self, attribute: Option<AttributeRef<'_>>, span: Range<usize>, why: &str) {
        let fault = match attribute {
            Some(attribute) => {
                attribute.fault(FaultKind::Input, format!("in `{}`, {why}", attribute.name()))
            }
            None => Fault::new(FaultKind::Input, why.into()),
        };
        self.report.faults.push(fault.at(Some(span)));
    }

    /// A quoted string or a list, and then nothing up to a byte that `ends` it.
    fn enclosed(&mut self, ends: &dyn Fn(u8) -> bool) -> Result<RawValue<'a>, Malformed> {
        let start = self.at;
        let form = match self.peek() {
            Some(b'[') => self.list(b']'),
            Some(b'{') => self.list(b'}'),
            _ => self.string(),
        };
        let span = start..self.at;
        let rest = self.word(ends);
        let text = &self.text[span.clone()];
        let form = form?;
        if !rest.text.is_empty() {
            let why = format!("{rest} follows {} with no comma between them", Quoted(text));
            return Err((rest.span.unwrap_or(span), why));
        }
        Ok(RawValue { form, text: text.into(), span: Some(span) })
    }

    fn list(&mut self, close: u8) -> Result<Form<'a>, Malformed> {
        let start = self.at;
        self.at += 1;
        let ends = |byte| byte == close || is_separator(byte);
        let mut items = Vec::new();
        while self.skip_separators() {
            match self.peek() {
                Some(b'"') => items.push(self.enclosed(&ends)),
                Some(byte) if byte == close => {
                    self.at += 1;
                    return items.into_iter().collect::<Result<_, _>>().map(Form::List);
                }
                _ => items.push(Ok(self.word(ends))),
            }
        }
        let why = format!("{} has no closing `{}`", Quoted(&self.text[start..]), char::from(close));
        Err((start..self.at, why))
    }

    fn string(&mut self) -> Result<Form<'a>, Malformed> {
        let start = self.at;
        self.at += 1;
        loop {
            match self.peek() {
                Some(b'"') => break,
                Some(b'\\') => self.at = (self.at + 2).min(self.text.len()),
                Some(_) => self.at += 1,
                None => {
                    let why = format!("{} has no closing quote", Quoted(&self.text[start..]));
                    return Err((start..self.at, why));
                }
            }
        }
        self.at += 1;
        match unescape(&self.text[start + 1..self.at - 1]) {
            Ok(text) => Ok(Form::String(text.into())),
            Err(escape) => {
                let (escape, whole) = (Quoted(escape), Quoted(&self.text[start..self.at]));
                let why = format!(
                    "{whole} has the unknown escape {escape}; write `\\\\` for a backslash"
                );
                Err((start..self.at, why))
            }
        }
    }
}

/// Where a value is malformed, and how.
type Malformed = (Range<usize>, String);

/// `+name` or `-name` alone, which edits the one set in `scopes` that has the member.
fn lone_member(
    tables: &Tables,
    scopes: ScopeSet,
    word: &RawValue<'_>,
    report: &mut Report,
) -> Option<Edit> {
    let name = word.text[1..].trim_ascii_start();
    let (mut groups, mut owners) = (Vec::new(), Vec::new());
    for scope in scopes.iter() {
        for id in tables.iter(tables.scope(scope).sets) {
            let row = tables.attribute(id).row;
            let (Type::Set(ty), false) = (row.ty, row.is_frozen) else { continue };
            let members = tables.ty(ty).members;
            groups.push(members);
            if tables.find(members.lookup, name).is_some() {
                owners.push(id);
            }
        }
    }
    owners.sort_unstable();
    owners.dedup();

    let message = match owners[..] {
        [only] => {
            let item = RawValue::word(&word.text, word.span.clone());
            let list = RawValue {
                form: Form::List(vec![item]),
                ..RawValue::word(&word.text, word.span.clone())
            };
            return tables.attribute(only).check(&list, report);
        }
        [] => {
            let message =
                format!("{word} edits nothing: no set here has a member {}", Quoted(name));
            let members = groups.iter().flat_map(|&members| spellings(tables, members));
            let fault = report.misspelt(message, name, members);
            return report.fail(fault, &word.span);
        }
        [first, ..] => {
            let names = abridged(owners.iter().map(|&id| tables.attribute(id).name()), "` or `");
            let first = tables.attribute(first).name();
            format!("{word} could edit `{names}`: name the set, as in `{first}={{{}}}`", word.text)
        }
    };
    report.refuse(FaultKind::Name, word.span.clone(), message)
}
