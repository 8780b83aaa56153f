//! The rows of a table of plain flags.

use std::hint::black_box;

use attrium::{Holds, Key, Store};
use peers::Plain;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Subject;
use crate::race::repeated;
use crate::subject::{assert_same, assert_same_values};

impl<C: Store + Serialize + DeserializeOwned, P: Plain> Subject<'_, C, P> {
    pub fn by_name(&mut self) {
        let texts = Vec::from_iter((0..64).map(|_| self.text(20)));
        self.write(
            "`apply` of 20 items",
            &Vec::from_iter(texts.iter().map(String::as_str)),
            |config, text| drop(config.apply(text).unwrap()),
            |peer, text| peer.apply(text).unwrap(),
        );
        let items = P::ITEMS.iter().map(|item| item.split_once('=').unwrap_or((item, "true")));
        self.write(
            "`set_text`",
            &Vec::from_iter(items.take(256)),
            |config, (name, value)| drop(config.set_text(name, value).unwrap()),
            |peer, (name, value)| peer.set_text(name, value).unwrap(),
        );
        self.read("`to_text`", |config| config.to_text().unwrap(), P::to_text, |a, b| a == b);
        self.read("`to_toml`", |config| config.to_toml().unwrap(), P::to_toml, |a, b| a == b);
    }

    pub fn by_id(&mut self, attrs: &[C::Attr]) {
        let ids = Vec::from_iter((0..4096).map(|_| self.rng.usize(..attrs.len())));
        let (config, peer) = (self.ours[0].clone(), self.theirs[0].clone());
        let attrs = Vec::from_iter(ids.iter().map(|&id| attrs[id]));
        self.race(
            "`value`",
            repeated(&attrs, |&attr| config.value(attr)),
            repeated(&ids, |&id| peer.value(id)),
        );
        self.read(
            "`iter_set`",
            |config| config.iter_set().inspect(|it| _ = black_box(it)).count(),
            |peer| peer.iter_set().inspect(|it| _ = black_box(it)).count(),
            |a, b| a == b,
        );
        self.read(
            "`iter`",
            |config| config.iter().inspect(|it| _ = black_box(it)).count(),
            |peer| {
                (0..P::NAMES.len())
                    .filter_map(|id| peer.value(id))
                    .inspect(|it| _ = black_box(it))
                    .count()
            },
            |a, b| a == b,
        );
    }

    /// Writes the bools and integers of one configuration to another.
    pub fn set_value(&mut self, attrs: &[C::Attr]) {
        let mut values = Vec::new();
        for (id, &attr) in attrs.iter().enumerate() {
            if let Some(theirs @ (peers::Value::Bool(_) | peers::Value::Int(_))) =
                self.theirs[0].value(id)
            {
                values.push((attr, self.ours[0].value(attr).unwrap(), id, theirs));
            }
        }
        self.rng.shuffle(&mut values);
        self.write(
            "`set_value`",
            &Vec::from_iter(values.iter().take(256)),
            |config, (attr, value, ..)| config.set_value(*attr, value).unwrap(),
            |peer, (.., id, value)| peer.set_value(*id, value).unwrap(),
        );
    }

    /// A bool by an id that is known only at run time, beside an array of tagged values.
    pub fn by_key<S: Store<Attr = C::Attr>>(&mut self, attrs: &[C::Attr])
    where
        C: Holds<S>,
    {
        let config = self.ours[0].clone();
        let tagged = Vec::from_iter((0..attrs.len()).filter_map(|id| self.theirs[0].value(id)));
        let ours = |&attr: &C::Attr| Key::<S, bool>::of(attr).unwrap().get_from(&config);
        let theirs = |&id: &usize| match tagged[id] {
            peers::Value::Bool(value) => value,
            _ => panic!("it is no bool"),
        };
        let mut ids = Vec::from_iter((0..4096).map(|_| self.rng.usize(..attrs.len())));
        ids.retain(|&id| matches!(tagged[id], peers::Value::Bool(_)));
        let attrs = Vec::from_iter(ids.iter().map(|&id| attrs[id]));
        assert!(attrs.iter().map(ours).eq(ids.iter().map(theirs)));
        self.race("`Key::of` and `get`", repeated(&attrs, ours), repeated(&ids, theirs));
    }

    /// The calls that go over every attribute.
    pub fn whole(&mut self) {
        self.race(
            "`default`",
            repeated(&[(); 16], |()| C::default()),
            repeated(&[(); 16], |()| P::default()),
        );
        self.read("`clone`", C::clone, P::clone, |_, _| true);
        let (config, peer) = (self.ours[0].clone(), self.theirs[0].clone());
        // Equal stores take the longest to compare. These share no strings.
        let mut twin = C::default();
        twin.apply(&config.to_text().unwrap()).unwrap();
        assert!(twin == config && twin.values_eq(&config) && !twin.values_eq(&self.ours[1]));
        let peer_twin = peer.clone();
        let (ours, theirs) = ([(&config, &twin); 16], [(&peer, &peer_twin); 16]);
        self.race("`==`", repeated(&ours, |(a, b)| a == b), repeated(&theirs, |(a, b)| a == b));
        self.race(
            "`values_eq`",
            repeated(&ours, |(a, b)| a.values_eq(b)),
            repeated(&theirs, |(a, b)| a.values_eq(b)),
        );
        // The peer hashes no names, so the two differ.
        self.read("`fingerprint`", C::fingerprint, P::fingerprint, |_, _| true);
    }

    pub fn serde(&mut self) {
        self.format(
            "JSON",
            (
                |config| serde_json::to_vec(config).unwrap(),
                |json| serde_json::from_slice(json).unwrap(),
            ),
            (P::to_json, P::from_json),
        );
        self.format(
            "postcard",
            (
                |config| postcard::to_allocvec(config).unwrap(),
                |bytes| postcard::from_bytes(bytes).unwrap(),
            ),
            (P::to_postcard, P::from_postcard),
        );
    }

    fn format(&mut self, name: &str, ours: Format<C>, theirs: Format<P>) {
        self.read(&format!("write {name}"), ours.0, theirs.0, |a, b| {
            assert_same_values(&ours.1(&a), &theirs.1(&b));
            true
        });
        let (our_data, their_data) = ([ours.0(&self.ours[0])], [theirs.0(&self.theirs[0])]);
        assert!(ours.1(&our_data[0]) == self.ours[0]);
        self.race(
            &format!("read {name}"),
            repeated(&our_data, |data| ours.1(data)),
            repeated(&their_data, |data| theirs.1(data)),
        );
    }

    /// `from_args` parses a line, and gives the valid configuration.
    pub fn arguments(
        &mut self,
        from_args: impl Fn(&[String]) -> C,
        to_args: impl Fn(&C) -> Vec<String>,
    ) {
        // The flag of a bool only turns it on.
        let mut argument = || format!("--{}", self.text(1).trim_end_matches("=false"));
        let line = |_| Vec::from_iter((0..30).map(|_| argument()));
        let lines = Vec::from_iter((0..64).map(line));
        for line in &lines {
            assert_same(&from_args(line), &P::from_args(line).unwrap());
        }
        self.race(
            "parse and apply 30 arguments",
            repeated(&lines, |line| from_args(line)),
            repeated(&lines, |line| P::from_args(line)),
        );
        let configs = Vec::from_iter(lines.iter().map(|line| from_args(line)));
        let peers = Vec::from_iter(lines.iter().map(|line| P::from_args(line).unwrap()));
        // The peer writes all that is set, even where that changes no value.
        for (config, peer) in configs.iter().zip(&peers) {
            assert_same_values(
                &from_args(&peer.to_args()),
                &P::from_args(&to_args(config)).unwrap(),
            );
        }
        self.race("`to_args`", repeated(&configs, &to_args), repeated(&peers, P::to_args));
    }
}

/// What writes a format, and what reads it.
type Format<T> = (fn(&T) -> Vec<u8>, fn(&[u8]) -> T);
