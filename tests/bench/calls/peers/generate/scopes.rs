//! The struct of each scope, with its formulas and forces, and the checks of a configuration.

use attrium_codegen::model::{AttributeId, Id, Input, Item, PresetId, ScopeId, Ty};
use attrium_engine::data::Data;

use crate::expression::Within;
use crate::{Table, each, mask};

impl Table<'_> {
    /// Whether it has none of what makes a write more than a write.
    pub fn is_plain(&self) -> bool {
        let has_policies = self.attributes().any(|(_, it)| it.has_merge_key);
        !self.registry.has_formulas() && !has_policies && self.registry.passes.is_empty()
    }

    pub fn scopes(&self) -> String {
        each(self.registry.configuration_scopes(), |id| self.scope(id))
    }

    fn scope(&self, id: ScopeId) -> String {
        let (registry, scope, n) = (self.registry, &self.registry.scopes[id], id.0);
        let ty = |id: AttributeId| self.rust_type(registry.attributes[id].ty);
        let default = |id| self.default(id);
        let forced =
            || scope.attributes.iter().filter(|&&id| !registry.attributes[id].forces.is_empty());
        let serde = self.is_plain();

        let derives = if serde { "Hash, serde::Serialize, serde::Deserialize" } else { "" };
        let values = each(&scope.attributes, |&id| {
            let rename = format!("#[serde(rename = {:?})]", registry.attributes[id].header.name);
            format!("{} pub a{}: {},\n", if serde { &rename } else { "" }, id.0, ty(id))
        });
        let words = scope.attributes.len().div_ceil(64).max(1);
        let mut fields = each(forced(), |&id| format!("pub r{}: {},", id.0, ty(id)));
        let mut defaults = each(forced(), |&id| format!("r{}: {},", id.0, default(id)));
        for &Input { attribute, has_flag, .. } in &scope.inputs {
            fields += &format!("pub o{}: {},", attribute.0, ty(attribute));
            defaults += &format!("o{}: {},", attribute.0, default(attribute));
            if has_flag {
                fields += &format!("pub o{}_set: bool,", attribute.0);
                defaults += &format!("o{}_set: false,", attribute.0);
            }
        }
        let default_values = each(&scope.attributes, |&id| format!("a{}: {},", id.0, default(id)));
        let formulas = each(&scope.formulas, |&attribute| self.formula(attribute));
        let outers = self.outers(id, |outer| format!(", s{outer}: &S{outer}"));
        let copies = self.copies(id, |copy, outer| format!("{copy} = {outer}.clone();"));
        let are_current = self.copies(id, |copy, outer| format!(" && {copy} == {outer}"));
        format!(
            "#[derive(Clone, PartialEq, {derives})] pub struct V{n} {{ {values} }}
            #[derive(Clone, PartialEq)] pub struct S{n} {{ pub v: V{n}, pub set: [u64; {words}], {fields} }}
            impl S{n} {{
                pub const DEFAULT: Self = Self {{ v: V{n} {{ {default_values} }}, set: [0; {words}], {defaults} }};
                pub fn update(&mut self) {{ {formulas} }}
                pub fn adopt(&mut self{outers}) {{ {copies} self.update(); }}
                pub fn is_current(&self{outers}) -> bool {{ true{are_current} }}
            }}\n"
        )
    }

    /// Some text for each scope that `scope` is within, nearest first.
    pub fn outers(&self, scope: ScopeId, text: impl Fn(u8) -> String) -> String {
        each(self.registry.scope_chain(scope).skip(1), |outer| text(outer.0))
    }

    /// Some text for each field that is a copy, and what it is a copy of.
    fn copies(&self, scope: ScopeId, text: impl Fn(String, String) -> String) -> String {
        each(&self.registry.scopes[scope].inputs, |&Input { attribute, outer, has_flag }| {
            let (id, outer) = (attribute.0, format!("s{}", outer.0));
            let flag = text(format!("self.o{id}_set"), self.is_set(&outer, attribute));
            text(format!("self.o{id}"), format!("{outer}.v.a{id}"))
                + if has_flag { &flag } else { "" }
        })
    }

    fn formula(&self, id: AttributeId) -> String {
        let (attribute, within) = (&self.registry.attributes[id], Within::Scope(self.scope_of(id)));
        let mut code = String::new();
        if let Some(formula) = &attribute.formula {
            let result = self.expression(&formula.expression.root, within);
            let cast = if attribute.ty == Ty::String { ".to_owned().into()" } else { " as _" };
            code = format!("{} = {result}{cast};\n", self.written("self", id));
            if formula.is_default {
                code = format!("if !{} {{ {code} }}", self.is_set("self", id));
            }
        }
        if !attribute.forces.is_empty() {
            let arms = each(&attribute.forces, |&force| {
                let when = self.expression(&self.registry.forces[force].when.root, within);
                let value = self.literal(attribute.ty, self.registry.forced_data(force, id));
                format!("if {when} {{ {value} }} else ")
            });
            code += &format!("self.v.a{0} = {arms}{{ self.r{0}.clone() }};\n", id.0);
        }
        code
    }

    /// The body of `Config::update`.
    pub fn updates(&self) -> String {
        let mut scopes = Vec::from_iter(self.registry.configuration_scopes());
        scopes.retain(|&id| !self.registry.scopes[id].formulas.is_empty());
        scopes.sort_by_key(|&id| self.registry.scope_chain(id).count());
        each(scopes, |id| {
            format!("self.s{}.adopt({});", id.0, self.outers(id, |it| format!("&self.s{it},")))
        })
    }

    /// The body of `Config::validate`.
    pub fn checks(&self) -> String {
        let refuse = |when: String, name: &str| format!("if {when} {{ return Err({name:?}); }}\n");
        let mut code = String::new();
        for (id, attribute) in self.attributes() {
            let Ty::Set(ty) = attribute.ty else { continue };
            let set = format!("{}.v.a{}", self.store("self", id), id.0);
            let has = |member: usize| format!("{set}[{}] >> {} & 1 != 0", member / 64, member % 64);
            for (member, relations) in self.registry.types[ty].members.entries() {
                let later = relations.conflicts.iter().filter(|&&other| other >= member);
                let conflicts = mask(self.words(attribute.ty), later.map(|other| other.index()));
                for (at, word) in conflicts.iter().enumerate().filter(|(_, word)| **word != 0) {
                    let when = format!("{} && {set}[{at}] & {word} != 0", has(member.index()));
                    code += &refuse(when, &attribute.header.name);
                }
                for way in &relations.implied_by_all {
                    let sources = each(way, |source| format!("{} && ", has(source.index())));
                    code += &refuse(
                        format!("{sources}!({})", has(member.index())),
                        &attribute.header.name,
                    );
                }
            }
        }
        for rule in self.registry.rules.iter().filter(|rule| !rule.is_warning) {
            let holds = self.expression(&rule.check.root, Within::Config);
            code += &refuse(format!("!{holds}"), &rule.header.name);
        }
        code
    }

    /// The body of a method of `Config` that applies a preset.
    pub fn preset(&self, preset: PresetId) -> String {
        let (mut code, mut is_read) = (String::new(), false);
        for layer in self.registry.preset_lineage(preset) {
            for assignment in self.registry.assignments(Item::Preset(layer)) {
                let (id, store) = (assignment.attribute, self.store("self", assignment.attribute));
                let ty = self.registry.attributes[id].ty;
                let value = match &assignment.data {
                    Data::Members { replace, switches } => {
                        let group = self.analysis.tables.group(ty.type_id().unwrap().0);
                        let mut on = vec![0; group.words()];
                        let mut kept = vec![if *replace { 0 } else { u64::MAX }; group.words()];
                        for &switch in switches {
                            group.switch(&mut on, switch);
                            group.switch(&mut kept, switch);
                        }
                        let word = |at: usize| {
                            format!("{store}.v.a{}[{at}] & {} | {},", id.0, kept[at], on[at])
                        };
                        format!("[{}]", each(0..group.words(), word))
                    }
                    data => self.literal(ty, data),
                };
                code += &self.set(&store, id, &value);
                is_read |= self.is_read(id);
            }
        }
        code + if is_read { "self.update();" } else { "" }
    }
}
