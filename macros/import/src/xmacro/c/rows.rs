//! Gathering the calls of the wanted macros, those within `#define`s among them.
//!
//! Many tables are a list: one `#define` whose body has a call for each row. Such a row is taken once,
//! in the place where it is written. But C replaces the names in its arguments only when the list is
//! used, so that is when they are evaluated here. A use can be indirect, through other macros, and it
//! can pass the wanted macro as an argument. A list that nothing uses is evaluated where its
//! definition ends, which is usually the end of the file.
//!
//! Arguments are never substituted. A call that is made out of a macro's parameters is therefore no
//! row, and each use of that macro is reported as unexpanded.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::lexer::{self, Kind, Source, Token, parenthesized};
use super::macros::Macros;
use super::{Argument, Call, Calls, Directive, SyntaxError, comments};

/// Twice what a registry can hold.
const MAX_CALLS: usize = 1 << 17;
/// What C promises that a macro may take.
const MAX_ARGUMENTS: usize = 127;
const MAX_EXPANDED_BYTES: usize = 32 << 20;
/// How many tokens may be looked at to follow all the uses of macros.
const MAX_FOLLOWED_TOKENS: usize = 1 << 25;

pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    /// The position of each parameter, if it takes arguments.
    pub(super) parameters: Option<HashMap<&'a str, usize>>,
    pub(super) body: Rc<[Token<'a>]>,
    pub(super) undecided: Option<Rc<Directive>>,
}

impl Definition<'_> {
    fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.as_ref()?.get(name).copied()
    }

    fn has_parameter_in(&self, tokens: &[Token<'_>]) -> bool {
        tokens.iter().any(|token| self.parameter(token.text).is_some())
    }
}

/// One use of one definition.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Use<'a> {
    definition: usize,
    /// For each argument, the wanted macro that it names.
    passed: Vec<Option<&'a str>>,
    /// Where the use is whose own text the arguments come from.
    origin: Option<usize>,
}

/// Why some definitions are being read.
struct Occasion<'m, 'a> {
    macros: &'m Macros<'a>,
    /// Whether the file uses them here. Otherwise this is where they end.
    is_use: bool,
    is_discarded: bool,
    undecided: Option<Rc<Directive>>,
}

pub(super) struct Rows<'a> {
    source: &'a Source,
    wanted: &'a [&'a str],
    /// Each call by where it is written, and whether the file uses it.
    calls: BTreeMap<usize, (Call, bool)>,
    others: BTreeMap<&'a str, usize>,

    definitions: Vec<Rc<Definition<'a>>>,
    /// The definitions that each name may have. There are several after undecided branches.
    current: HashMap<&'a str, Vec<usize>>,
    pushed: HashMap<&'a str, Vec<Vec<usize>>>,
    /// The definitions that have been read, and those of them in which rows were found.
    followed: HashSet<usize>,
    lists: HashSet<usize>,
    /// For each definition, those whose bodies use it.
    users: HashMap<usize, HashSet<usize>>,
    /// The name and the arguments of each use that may be an origin, by where it is.
    origins: HashMap<usize, (&'a str, Vec<Token<'a>>)>,
    unexpanded: BTreeMap<usize, (&'a str, String)>,

    /// The uses that were followed since the macros last changed, which would give nothing new.
    recent: (usize, HashSet<(Use<'a>, bool)>),
    expanded_bytes: usize,
    followed_tokens: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(source: &'a Source, wanted: &'a [&'a str]) -> Self {
        Self {
            source,
            wanted,
            calls: BTreeMap::new(),
            others: BTreeMap::new(),
            definitions: Vec::new(),
            current: HashMap::new(),
            pushed: HashMap::new(),
            followed: HashSet::new(),
            lists: HashSet::new(),
            users: HashMap::new(),
            origins: HashMap::new(),
            unexpanded: BTreeMap::new(),
            recent: (0, HashSet::new()),
            expanded_bytes: 0,
            followed_tokens: 0,
        }
    }

    /// The wanted macro that `name` is, or is defined as.
    pub(super) fn wanted_as(&self, name: &'a str, macros: &Macros<'a>) -> Option<&'a str> {
        const MAX_ALIASES: usize = 8;
        let alias_of = |name: &&str| match macros.text(name)? {
            [only] => Some(only.text),
            _ => None,
        };
        let names = std::iter::successors(Some(name), alias_of);
        names.take(MAX_ALIASES).find(|name| self.wanted.contains(name))
    }

    /// Evaluates a call of the macro `called`, from its `name` as written and its argument `list`.
    pub(super) fn read(
        &self,
        called: &str,
        name: Token<'_>,
        list: &[Token<'a>],
        macros: &Macros<'a>,
    ) -> Result<Call, SyntaxError> {
        if lexer::arguments(list).count() > MAX_ARGUMENTS {
            let why =
                format!("the call of `{called}` is over the limit of {MAX_ARGUMENTS} arguments");
            return Err(self.source.fault(name.at, &why));
        }
        Ok(Call {
            name: called.into(),
            line: self.source.line(name.at),
            arguments: lexer::arguments(list).map(|it| Argument::new(it, macros)).collect(),
            comment: comments::after(self.source, list[list.len() - 1].end()),
            is_conditional: false,
            is_discarded: false,
            undecided: None,
        })
    }

    /// Records the call that is written at byte `at`. Its first use gives its values.
    pub(super) fn add(&mut self, at: usize, call: Call, is_used: bool) -> Result<(), SyntaxError> {
        match self.calls.get_mut(&at) {
            Some(_) if !is_used => {}
            Some((first, true)) => {
                for (first, later) in first.arguments.iter_mut().zip(call.arguments) {
                    if first.constant != later.constant {
                        let why = "it differs between the uses of its list, and the first is taken";
                        first.guess = Some(why.into());
                    } else if first.guess.is_none() {
                        first.guess = later.guess;
                    }
                }
            }
            _ => {
                self.expanded_bytes +=
                    call.arguments.iter().map(Argument::expanded_len).sum::<usize>();
                self.calls.insert(at, (call, is_used));
            }
        }
        if self.calls.len() > MAX_CALLS || self.expanded_bytes > MAX_EXPANDED_BYTES {
            let limit =
                format!("{MAX_CALLS} calls, or {} MiB of their text", MAX_EXPANDED_BYTES >> 20);
            return Err(self.source.fault(at, &format!("this is over the limit of {limit}")));
        }
        Ok(())
    }

    pub(super) fn count_other(&mut self, name: &'a str) {
        *self.others.entry(name).or_default() += 1;
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.current.contains_key(name)
    }

    pub(super) fn define(&mut self, definition: Definition<'a>) {
        // Whoever includes the file defines the wanted macros, and a plain constant holds no call.
        let has_names = definition.body.iter().any(|token| token.kind == Kind::Word);
        if has_names && !self.wanted.contains(&definition.name) {
            self.current.entry(definition.name).or_default().push(self.definitions.len());
            self.definitions.push(Rc::new(definition));
        }
    }

    pub(super) fn undefine(&mut self, name: &str, macros: &Macros<'a>) -> Result<(), SyntaxError> {
        let ended = self.current.remove(name).unwrap_or_default();
        // A pop may yet bring a definition back.
        if self.pushed.get(name).is_some_and(|stack| !stack.is_empty()) {
            return Ok(());
        }
        self.read_unused(ended, macros, true)
    }

    pub(super) fn push(&mut self, name: &'a str) {
        let saved = self.current.get(name).cloned().unwrap_or_default();
        self.followed_tokens += saved.len();
        self.pushed.entry(name).or_default().push(saved);
    }

    /// Unless the pop `is_certain`, the name may also keep the definitions that it has.
    pub(super) fn pop(&mut self, name: &'a str, is_certain: bool) {
        if let Some(mut saved) = self.pushed.get_mut(name).and_then(Vec::pop) {
            if !is_certain {
                saved.extend(self.current.remove(name).unwrap_or_default());
                saved.sort_unstable();
                saved.dedup();
            }
            self.current.insert(name, saved);
        }
    }

    /// Follows a use of `name` in the file's own text. `following` starts just after the name.
    pub(super) fn use_name(
        &mut self,
        name: Token<'a>,
        following: &[Token<'a>],
        undecided: Option<Rc<Directive>>,
        macros: &Macros<'a>,
    ) -> Result<(), SyntaxError> {
        self.spend(name.at, following.len())?;
        let uses = self.uses_of(name, following, None, macros);
        self.follow(uses, &Occasion { macros, is_use: true, is_discarded: false, undecided })
    }

    /// Reads those of some definitions that nothing has used.
    fn read_unused(
        &mut self,
        definitions: Vec<usize>,
        macros: &Macros<'a>,
        is_discarded: bool,
    ) -> Result<(), SyntaxError> {
        let unused = definitions.into_iter().filter(|it| !self.followed.contains(it));
        let uses = unused.map(|definition| Use { definition, passed: Vec::new(), origin: None });
        self.follow(
            uses.collect(),
            &Occasion { macros, is_use: false, is_discarded, undecided: None },
        )
    }

    /// A use of each definition that `name` may have, in the file's text or `within` another use.
    fn uses_of(
        &mut self,
        name: Token<'a>,
        following: &[Token<'a>],
        within: Option<&Use<'a>>,
        macros: &Macros<'a>,
    ) -> Vec<Use<'a>> {
        let mut uses = Vec::new();
        let Some(definitions) = self.current.get(name.text).cloned() else { return uses };
        let list = parenthesized(following);
        // Looking for a `)` that never comes takes all the rest of the text.
        if list.is_none() && following.first().is_some_and(|next| next.text == "(") {
            self.followed_tokens += following.len();
        }
        for definition in definitions {
            let mut inner = Use { definition, passed: Vec::new(), origin: None };
            self.followed_tokens += 1 + list.map_or(0, <[_]>::len);
            if let Some(list) = list.filter(|_| self.definitions[definition].parameters.is_some()) {
                for argument in lexer::arguments(list) {
                    inner.passed.push(match argument {
                        [word] => self.called_as(word.text, within, macros),
                        _ => None,
                    });
                }
                match within.filter(|it| self.definitions[it.definition].has_parameter_in(list)) {
                    Some(outer) => inner.origin = outer.origin,
                    None => {
                        inner.origin = Some(name.at);
                        self.origins.insert(name.at, (name.text, list.into()));
                    }
                }
            }
            if let Some(outer) = within {
                self.users.entry(definition).or_default().insert(outer.definition);
            }
            uses.push(inner);
        }
        uses
    }

    /// The wanted macro that `name` stands for, also as a parameter of the use that it is `within`.
    fn called_as(
        &self,
        name: &'a str,
        within: Option<&Use<'a>>,
        macros: &Macros<'a>,
    ) -> Option<&'a str> {
        let passed = within.and_then(|it| {
            let position = self.definitions[it.definition].parameter(name)?;
            Some(it.passed.get(position).copied().flatten())
        });
        match passed {
            Some(passed) if !self.wanted.contains(&name) => passed,
            _ => self.wanted_as(name, macros),
        }
    }

    /// Reads the bodies of some uses, and of all the uses within those.
    fn follow(
        &mut self,
        mut pending: Vec<Use<'a>>,
        occasion: &Occasion<'_, 'a>,
    ) -> Result<(), SyntaxError> {
        if self.recent.0 != occasion.macros.changes {
            self.recent = (occasion.macros.changes, HashSet::new());
        }
        while let Some(next) = pending.pop() {
            if self.recent.1.insert((next.clone(), occasion.is_use)) {
                self.read_body(&next, occasion, &mut pending)?;
            }
        }
        Ok(())
    }

    fn read_body(
        &mut self,
        this: &Use<'a>,
        occasion: &Occasion<'_, 'a>,
        pending: &mut Vec<Use<'a>>,
    ) -> Result<(), SyntaxError> {
        let (definition, macros) = (self.definitions[this.definition].clone(), occasion.macros);
        self.followed.insert(this.definition);
        let mut rest = &definition.body[..];
        while let Some(&name) = rest.split_off_first() {
            self.spend(name.at, 1)?;
            let Some(called) = self.called_as(name.text, Some(this), macros) else {
                if definition.parameter(name.text).is_none() {
                    pending.append(&mut self.uses_of(name, rest, Some(this), macros));
                }
                continue;
            };
            let Some(list) = parenthesized(rest) else {
                if rest.first().is_some_and(|next| next.text == "(") {
                    // The rest of this call is wherever the macro is used.
                    self.unexpanded.insert(name.at, (definition.name, lexer::spelling(rest)));
                    break;
                }
                continue;
            };
            rest = &rest[list.len()..];
            self.spend(name.at, list.len())?;
            if !definition.has_parameter_in(list) {
                let mut call = self.read(called, name, list, macros)?;
                call.is_discarded = occasion.is_discarded && !self.is_defined(definition.name);
                call.undecided = definition.undecided.clone().or(occasion.undecided.clone());
                self.lists.insert(this.definition);
                self.add(name.at, call, occasion.is_use)?;
            } else if let Some(at) = this.origin {
                let (name, list) = &self.origins[&at];
                self.unexpanded.entry(at).or_insert_with(|| (name, lexer::spelling(list)));
            }
        }
        Ok(())
    }

    fn spend(&mut self, at: usize, tokens: usize) -> Result<(), SyntaxError> {
        self.followed_tokens += tokens;
        if self.followed_tokens > MAX_FOLLOWED_TOKENS {
            let why =
                format!("the uses of macros are over the limit of {MAX_FOLLOWED_TOKENS} tokens");
            return Err(self.source.fault(at, &why));
        }
        Ok(())
    }

    /// Reads the definitions that nothing has used, and gives all that was found.
    pub(super) fn finish(
        mut self,
        macros: &Macros<'a>,
        includes: Vec<Directive>,
    ) -> Result<Calls, SyntaxError> {
        self.read_unused(self.current.values().flatten().copied().collect(), macros, false)?;
        self.read_unused((0..self.definitions.len()).collect(), macros, true)?;

        // A macro that uses a list is one too.
        let mut pending = Vec::from_iter(self.lists.iter().copied());
        while let Some(list) = pending.pop() {
            let users = self.users.remove(&list).unwrap_or_default();
            pending.extend(users.into_iter().filter(|&user| self.lists.insert(user)));
        }
        for position in 0..self.definitions.len() {
            self.count_others_in(position);
        }
        for &list in &self.lists {
            self.others.remove(self.definitions[list].name);
        }

        let mut unexpanded = BTreeMap::<_, Vec<_>>::new();
        for (name, arguments) in self.unexpanded.into_values() {
            unexpanded.entry(name.to_owned()).or_default().push([name, &arguments].concat());
        }
        Ok(Calls {
            wanted: self.calls.into_values().map(|(call, _)| call).collect(),
            others: self.others.into_iter().map(|(name, count)| (name.into(), count)).collect(),
            unexpanded,
            includes,
        })
    }

    /// Counts the calls that look like rows of another macro: any in a list, and elsewhere those of
    /// a parameter.
    fn count_others_in(&mut self, position: usize) {
        let definition = self.definitions[position].clone();
        let mut rest = &definition.body[..];
        while let Some(&name) = rest.split_off_first() {
            if name.kind != Kind::Word || rest.first().is_none_or(|next| next.text != "(") {
                continue;
            }
            let Some(list) = parenthesized(rest) else { break };
            rest = &rest[list.len()..];
            if (self.lists.contains(&position) || definition.parameter(name.text).is_some())
                && !definition.has_parameter_in(list)
                && !self.calls.contains_key(&name.at)
            {
                self.count_other(name.text);
            }
        }
    }
}
