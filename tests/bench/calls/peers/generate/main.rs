//! Writes the peer of each table, and the calls that race attrium against it.

mod calls;
mod expression;
mod merging;
mod pipelines;
mod scopes;
#[path = "../../../src/seeded.rs"]
#[expect(dead_code, reason = "the other benchmark uses the rest")]
mod seeded;
mod tables;
mod text;

use std::path::{Path, PathBuf};
use std::{env, fs};

use attrium_codegen::model::{Attribute, AttributeId, Registry, ScopeId, Ty};
use attrium_codegen::{Analysis, Disk};
use attrium_engine::data::Data;
use attrium_engine::tables::Heap;
use attrium_engine::target::base_data;

/// Lists registries to measure in place of the seeded ones, as `PATH` does folders.
const REGISTRIES: &str = "ATTRIUM_BENCH_REGISTRIES";

fn main() {
    println!("cargo::rerun-if-changed=generate\ncargo::rerun-if-env-changed={REGISTRIES}");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let write = |name: &str, text: &str| {
        fs::write(out.join(name), text).unwrap();
        out.join(name)
    };
    let seeded = tables::all().map(|(name, text)| write(&format!("{name}.toml"), &text));
    let paths =
        env::var_os(REGISTRIES).map_or(seeded.to_vec(), |it| env::split_paths(&it).collect());

    let (mut peers, mut subjects, mut measures) = (String::new(), String::new(), String::new());
    for path in &paths {
        let analysis = &attrium_solve::analyze(path, &Disk(Path::new("")));
        assert!(analysis.is_valid(), "{:#?}", analysis.diagnostics.for_rustc());
        let (table, name) = (Table::new(analysis), path.file_stem().unwrap().to_str().unwrap());
        let parts = [table.scopes(), table.config(), table.merging(), table.pipelines()];
        let (calls, more) = table.calls(name);
        peers += &format!("pub mod {name} {{ use super::*;\n{}{more}}}\n", parts.concat());
        subjects += &format!("pub mod {name} {{ attrium::registry!({path:?});\n{calls}}}\n");
        measures += &format!("{name}::measure,");
    }
    subjects += &format!("pub const ALL: &[fn(&mut crate::Races)] = &[{measures}];");
    let subjects = write("subjects.rs", &subjects);
    peers += &format!(
        "pub const SEEDED_TABLES: &[&str] = &{seeded:?};
        #[macro_export] macro_rules! subjects {{ () => {{ include!({subjects:?}); }} }}"
    );
    write("peers.rs", &peers);
}

/// In its peer, scope 1 is the struct `S1` and the field `s1` of `Config`. Attribute 7 is the field
/// `v.a7`, its value before any force is `r7`, and an inner scope's copy of it is `o7`.
struct Table<'a> {
    analysis: &'a Analysis,
    registry: &'a Registry,
}

impl<'a> Table<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        let table = Self { analysis, registry: &analysis.registry };
        for (_, attribute) in table.attributes() {
            let is_supported = attribute.scopes.len() == 1 && !attribute.ty.lowered().is_list();
            assert!(is_supported, "`{}` is a list or has several scopes", attribute.header.name);
        }
        table
    }

    /// Those of a configuration.
    fn attributes(&self) -> impl Iterator<Item = (AttributeId, &'a Attribute)> + Clone {
        self.registry.attributes.entries().filter(|&(id, _)| self.registry.is_configured(id))
    }

    /// A peer has no targets, so where one is required its defaults are those of the first.
    fn target(&self) -> Option<u16> {
        self.registry.requires_target.then_some(0)
    }

    /// An attribute's value at the start, before any force.
    fn default(&self, id: AttributeId) -> String {
        let (tables, ty) = (&self.analysis.tables, self.registry.attributes[id].ty);
        let slot = tables.remembered_slot(tables.attribute(id.0).slots().next().unwrap());
        self.literal(ty, &base_data(tables, ty.lowered(), slot, self.target()))
    }

    fn scope_of(&self, id: AttributeId) -> ScopeId {
        self.registry.attributes[id].scopes[0]
    }

    /// The struct of an attribute's scope, in the `Config` named `config`.
    fn store(&self, config: &str, id: AttributeId) -> String {
        format!("{config}.s{}", self.scope_of(id).0)
    }

    /// The word and the mask of an attribute's set flag.
    fn flag(&self, store: &str, id: AttributeId) -> (String, u64) {
        let attributes = &self.registry.scopes[self.scope_of(id)].attributes;
        let position = attributes.binary_search(&id).unwrap();
        (format!("{store}.set[{}]", position / 64), 1 << (position % 64))
    }

    fn is_set(&self, store: &str, id: AttributeId) -> String {
        let (word, mask) = self.flag(store, id);
        format!("({word} & {mask} != 0)")
    }

    /// The field that a write to an attribute goes to.
    fn written(&self, store: &str, id: AttributeId) -> String {
        let is_forced = !self.registry.attributes[id].forces.is_empty();
        format!("{store}.{}{}", if is_forced { "r" } else { "v.a" }, id.0)
    }

    /// Gives an attribute a value, and marks it as set.
    fn set(&self, store: &str, id: AttributeId, value: &str) -> String {
        let (word, mask) = self.flag(store, id);
        format!("{} = {value}; {word} |= {mask};", self.written(store, id))
    }

    /// Whether a write to an attribute calls for `update`.
    fn is_read(&self, id: AttributeId) -> bool {
        !self.registry.attributes[id].forces.is_empty()
            || self
                .attributes()
                .any(|(it, _)| self.registry.deciding_reads(it).any(|read| read == id))
    }

    fn words(&self, ty: Ty) -> usize {
        self.registry.types[ty.type_id().unwrap()].members.len().div_ceil(64)
    }

    fn rust_type(&self, ty: Ty) -> String {
        match ty {
            Ty::Int(int) => int.name().into(),
            Ty::String => "Cow<'static, str>".into(),
            Ty::Member(_) => "u16".into(),
            Ty::Set(_) => format!("[u64; {}]", self.words(ty)),
            _ => "bool".into(),
        }
    }

    fn literal(&self, ty: Ty, data: &Data) -> String {
        match (data, ty) {
            (&Data::Field(bits), Ty::Bool) => (bits != 0).to_string(),
            (&Data::Field(bits), Ty::Int(int)) => int.widen(bits).to_string(),
            (Data::Field(member), _) => member.to_string(),
            (Data::Heap(Heap::String(text)), _) if text.is_empty() => "Cow::Borrowed(EMPTY)".into(),
            (Data::Heap(Heap::String(text)), _) => format!("Cow::Borrowed({text:?})"),
            (Data::Set(words), _) => format!("{words:?}"),
            _ => unreachable!("it is a whole value, and no list"),
        }
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

/// The words of a set that has just `members`.
fn mask(words: usize, members: impl IntoIterator<Item = usize>) -> Vec<u64> {
    let mut mask = vec![0; words];
    for member in members {
        mask[member / 64] |= 1 << (member % 64);
    }
    mask
}
