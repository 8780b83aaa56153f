//! Which rows a table has, and the calls in them that name a key, a preset or a pipeline.

use std::collections::BTreeSet;

use attrium_codegen::model::{AttributeId, Item, ScopeId, Ty};
use attrium_engine::tables::IntType;

use crate::{Table, each};

#[derive(Default)]
struct Calls {
    /// Statements of `measure`, where `it` is the `Subject`.
    rows: String,
    items: String,
    /// Methods of the peer's `Config`.
    methods: String,
}

impl Table<'_> {
    /// The items that go beside `registry!`, and those that go in the peer.
    pub fn calls(&self, name: &str) -> (String, String) {
        let mut calls = Calls::default();
        if self.is_plain() && self.attributes().count() >= 20 {
            self.plain_calls(&mut calls);
        } else {
            calls.rows += "it.validate(Config::validate);";
        }
        self.formula_calls(&mut calls);
        self.preset_call(&mut calls);
        if self.has_policies() {
            calls.rows += "it.merge();";
        }
        if let Some((pipeline, group)) = self.pipeline() {
            let ir = self.registry.ir_group.unwrap();
            let has = attrium_engine::bits::ones(pipeline.certain_on_entry(group));
            calls.rows += &format!(
                "crate::pipeline!(it, Pipeline::ALL[0], attrium::Set::<{0}>::from_iter([{1}]));",
                self.ident(Item::Type(ir)),
                each(has, |member| format!("{}::ALL[{member}],", self.ident(Item::Type(ir)))),
            );
        }
        let start =
            self.target().map_or("Config::default()", |_| "Config::for_target(Target::ALL[0])");
        let Calls { rows, items, methods } = calls;
        let ours = format!(
            "use peers::{name} as peer; use peers::Peer as _; use std::hint::black_box; {items}
            pub fn measure(races: &mut crate::Races) {{
                let it = &mut crate::Subject::<Config, peer::Config>::new(races, {name:?}, {start});
                {rows}
            }}\n"
        );
        (ours, format!("impl Config {{ {methods} }}"))
    }

    fn ident(&self, item: Item) -> &str {
        self.analysis.identifiers.ident(item).unwrap()
    }

    fn key(&self, id: AttributeId) -> String {
        format!(
            "{}::{}",
            self.ident(Item::Scope(self.scope_of(id))),
            self.analysis.identifiers.key(id)
        )
    }

    /// The row `work`, for `set` of one attribute to each of its first values in turn.
    fn set_call(&self, work: &str, id: AttributeId, calls: &mut Calls) {
        let ty = self.registry.attributes[id].ty;
        let (values, ours) = match ty {
            Ty::Bool => ("[true, false]".into(), "value".into()),
            Ty::Member(ty) => {
                let members = self.registry.members(self.registry.definer(ty));
                let all = format!("{}::ALL[usize::from(value)]", self.ident(Item::Type(ty)));
                (format!("{:?}", Vec::from_iter(members.iter().map(|it| it.0))), all)
            }
            _ => ("[3, 1, 4, 2]".into(), "value".into()),
        };
        let (write, update) = (self.set(&self.store("self", id), id, "value"), self.is_read(id));
        calls.methods += &format!(
            "#[inline] pub fn set{}(&mut self, value: {}) {{ {write} if {update} {{ self.update(); }} }}",
            id.0,
            self.rust_type(ty),
        );
        calls.rows += &format!(
            "it.write({work:?}, &{values}, |config, value| config.set({}, {ours}).unwrap(), peer::Config::set{});",
            self.key(id),
            id.0,
        );
    }

    fn plain_calls(&self, calls: &mut Calls) {
        let of_type = |ty| {
            let found =
                self.attributes().filter(move |(_, it)| it.ty == ty && it.limits.is_empty());
            found.map(|(id, _)| id)
        };
        let (bools, numbers) =
            (Vec::from_iter(of_type(Ty::Bool)), Vec::from_iter(of_type(Ty::Int(IntType::U32))));
        self.set_call("typed `set` of a bool", bools[0], calls);
        self.set_call("typed `set` of a `u32`", numbers[0], calls);

        let (id, store, key) = (numbers[0], self.store("self", numbers[0]), self.key(numbers[0]));
        let (field, (word, mask)) = (self.written(&store, id), self.flag(&store, id));
        let default = self.default(id);
        calls.methods += &format!(
            "#[inline] pub fn set_default(&mut self, value: u32) {{ if {word} & {mask} == 0 {{ {field} = value; }} }}
            #[inline] pub fn unset(&mut self, _: ()) {{ {field} = {default}; {word} &= !{mask}; }}"
        );
        calls.rows += &format!(
            "it.write(\"`set_default`\", &[3, 1], |config, value| config.set_default({key}, value).unwrap(), peer::Config::set_default);
            it.write(\"`unset`\", &[(); 2], |config, ()| config.unset({key}).unwrap(), peer::Config::unset);
            it.by_name(); it.by_id(Attr::ALL); it.set_value(Attr::ALL); it.whole(); it.serde();"
        );
        let scope = self.ident(Item::Scope(self.scope_of(id)));
        calls.rows += &format!("it.by_key::<{scope}::Attrs>(Attr::ALL);");
        if !self.analysis.tables.get(attrium_engine::tables::root::FLAGS).spellings.is_empty() {
            calls.rows += "it.arguments(|line| Config::from_args(&Config::parse_args(line).unwrap()).unwrap(), |config| config.to_args().unwrap());";
        }
        self.view_calls(
            &[&bools[..bools.len().min(12)], &numbers[..numbers.len().min(4)]].concat(),
            calls,
        );
    }

    /// A view of some bools and, last, some `u32`s. Each write changes the first and the last.
    fn view_calls(&self, ids: &[AttributeId], calls: &mut Calls) {
        let field = |&id: &AttributeId| {
            format!("pub a{}: {},", id.0, self.rust_type(self.registry.attributes[id].ty))
        };
        let fields = each(ids, |id| format!("#[attrium(key = {})] {}", self.key(*id), field(id)));
        let writes = each(ids, |&id| {
            let (store, value) = (self.store("config", id), format!("self.a{}", id.0));
            format!("if {store}.v.a{} != {value} {{ {} }}", id.0, self.set(&store, id, &value))
        });
        let reads = each(ids, |&id| format!("a{0}: {1}.v.a{0},", id.0, self.store("config", id)));
        calls.items += &format!(
            "#[derive(Clone, Copy, attrium::View)] #[attrium(config = Config)] struct View {{ {fields} }}
            #[derive(Clone, Copy)] struct PlainView {{ {} }}
            impl PlainView {{
                fn of(config: &peer::Config) -> Self {{ Self {{ {reads} }} }}
                fn write_to(&self, config: &mut peer::Config) {{ {writes} }}
            }}",
            each(ids, field),
        );
        let changed =
            |view| format!("{view} {{ a{}: at == 1, a{}: at, ..", ids[0].0, ids[ids.len() - 1].0);
        calls.rows += &format!(
            "it.read(\"make a view of {0} fields\", |config| View::from(config), PlainView::of, |_, _| true);
            let ours = [0, 1].map(|at| {1}View::from(&Config::default()) }});
            let theirs = [0, 1].map(|at| {2}PlainView::of(&peer::Config::default()) }});
            it.write(\"`write_to` of {0} fields\", &[0, 1],
                |config, at: usize| black_box(&ours[at]).write_to(config).unwrap(),
                |config, at| black_box(&theirs[at]).write_to(config));",
            ids.len(),
            changed("View"),
            changed("PlainView"),
        );
    }

    /// The attributes that a write to `id` reaches.
    fn reach(&self, id: AttributeId) -> BTreeSet<AttributeId> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(next) = pending.pop() {
            for (reader, _) in self.attributes().filter(|(_, it)| it.is_derived()) {
                if self.registry.deciding_reads(reader).any(|it| it == next)
                    && reached.insert(reader)
                {
                    pending.push(reader);
                }
            }
        }
        reached
    }

    fn formula_calls(&self, calls: &mut Calls) {
        let inputs = self
            .attributes()
            .filter(|(_, it)| !it.is_derived() && matches!(it.ty, Ty::Bool | Ty::Member(_)));
        let reaches = Vec::from_iter(inputs.map(|(id, _)| (id, self.reach(id))));
        if let Some((id, reach)) = reaches.iter().max_by_key(|(_, reach)| reach.len())
            && reach.len() >= 20
        {
            self.set_call(&format!("a `set` that reaches {} formulas", reach.len()), *id, calls);
        }
        if let Some(force) = self.registry.forces.first() {
            let work = format!(
                "a `set` that starts or ends a force on {} attributes",
                force.attributes.len()
            );
            self.set_call(&work, force.when.reads[0], calls);
        }
        let has_inputs = |&id: &ScopeId| self.registry.scopes[id].inputs.len() >= 10;
        if let Some(scope) = self.registry.configuration_scopes().find(has_inputs) {
            let module = |id| self.ident(Item::Scope(ScopeId(id)));
            let ours = self.outers(scope, |outer| format!("&outer.{},", module(outer)));
            let theirs = self.outers(scope, |outer| format!("&outer.s{outer},"));
            calls.rows += &format!(
                "crate::lone_store!(it, {0}, {1}, s{2}, |outer| ({ours}), ({theirs}));",
                self.registry.scopes[scope].inputs.len(),
                module(scope.0),
                scope.0,
            );
        }
    }

    /// The preset that writes the most.
    fn preset_call(&self, calls: &mut Calls) {
        let size = |&id: &_| {
            let edits =
                self.analysis.tables.preset_edits(attrium_codegen::model::Id::index(id) as u16);
            let size = |data| {
                if let attrium_engine::data::Data::Members { switches, .. } = data {
                    switches.len()
                } else {
                    1
                }
            };
            edits.into_iter().map(|edit| size(edit.data)).sum::<usize>()
        };
        let Some(preset) = self.registry.presets.ids().max_by_key(size) else { return };
        // A peer's preset is two masks, which can't follow `implied_by_all`.
        if self
            .registry
            .types
            .iter()
            .flat_map(|ty| ty.members.iter())
            .any(|it| !it.implied_by_all.is_empty())
        {
            return;
        }
        let arms = each(self.registry.presets.ids(), |id| {
            format!("{} => {{ {} }}", id.0, self.preset(id))
        });
        calls.methods += &format!(
            "pub fn apply_preset(&mut self, id: u16) {{ match id {{ {arms} _ => {{}} }} }}"
        );
        calls.rows += &format!(
            "it.change(\"`apply_preset` of {0} values\", |config| config.apply_preset(black_box(Preset::ALL[{1}])).unwrap(), |peer| peer.apply_preset(black_box({1})));",
            size(&preset),
            preset.0,
        );
    }
}
