//! A peer's `Config`, and all that it does by name or by id.

use attrium_codegen::model::{Attribute, AttributeId, Ty, TypeId};
use attrium_engine::Value;
use fastrand::Rng;

use crate::{Table, each};

impl Table<'_> {
    pub fn config(&self) -> String {
        let scopes = |text: &dyn Fn(u8) -> String| {
            each(self.registry.configuration_scopes(), |id| text(id.0))
        };
        let fields = scopes(&|n| format!("pub s{n}: S{n},"));
        let defaults = scopes(&|n| format!("s{n}: S{n}::DEFAULT,"));
        let set_ids = each(self.registry.configuration_scopes().enumerate(), |(at, id)| {
            let ids = Vec::from_iter(self.registry.scopes[id].attributes.iter().map(|it| it.0));
            let own = format!("ones(&self.s{}.set).map(|at| const {{ &{ids:?} }}[at])", id.0);
            if at == 0 { own } else { format!(".chain({own})") }
        });
        let names = Vec::from_iter(self.registry.attributes.iter().map(|it| &it.header.name));
        let writable = self.attributes().filter(|(_, it)| !it.is_read_only());
        let setters = each(writable, |(id, attribute)| self.setter(id, attribute));
        let switches = each(self.attributes(), |(id, attribute)| self.switch(id, attribute));
        let values = each(self.attributes(), |(id, attribute)| self.getter(id, attribute));
        let (items, updates, checks) = (self.items(), self.updates(), self.checks());
        let mut code = format!(
            "#[derive(Clone, PartialEq)] pub struct Config {{ {fields} }}
            impl Default for Config {{ fn default() -> Self {{ Self {{ {defaults} }} }} }}
            impl Peer for Config {{
                const NAMES: &[&str] = &{names:?};
                const ITEMS: &[&str] = &{items:?};
                fn set_text(&mut self, name: &str, value: &str) -> Result<(), Refusal> {{
                    match name {{ {setters} _ => return Err(\"unknown\") }}
                    Ok(())
                }}
                fn switch(&mut self, member: &str, on: bool) -> Result<(), Refusal> {{ {switches} Err(\"unknown\") }}
                #[inline] fn update(&mut self) {{ {updates} }}
                fn value(&self, id: usize) -> Option<Value> {{ Some(match id {{ {values} _ => return None }}) }}
                #[inline] fn set_ids(&self) -> impl Iterator<Item = usize> {{ {set_ids} }}
                fn validate(&self) -> Result<(), Refusal> {{ {checks} Ok(()) }}
            }}\n"
        );
        if self.is_plain() {
            let (ours, theirs) =
                (scopes(&|n| format!("&self.s{n}.v,")), scopes(&|n| format!("&other.s{n}.v,")));
            let (parts, restored) = (
                scopes(&|n| format!("v{n},")),
                scopes(&|n| format!("s{n}: S{n} {{ v: v{n}, set: [0; _] }},")),
            );
            let writes =
                each(self.attributes(), |(id, attribute)| self.value_setter(id, attribute));
            code += &format!(
                "impl Plain for Config {{
                    fn set_value(&mut self, id: usize, value: &Value) -> Result<(), Refusal> {{
                        match (id, value) {{ {writes} _ => return Err(\"bad value\") }}
                        Ok(())
                    }}
                    fn values_eq(&self, other: &Self) -> bool {{ ({ours}) == ({theirs}) }}
                    fn fingerprint(&self) -> u128 {{ fingerprint(&({ours})) }}
                    fn to_json(&self) -> Vec<u8> {{ serde_json::to_vec(&({ours})).unwrap() }}
                    fn from_json(json: &[u8]) -> Self {{ let ({parts}) = serde_json::from_slice(json).unwrap(); Self {{ {restored} }} }}
                    fn to_postcard(&self) -> Vec<u8> {{ postcard::to_allocvec(&({ours})).unwrap() }}
                    fn from_postcard(bytes: &[u8]) -> Self {{ let ({parts}) = postcard::from_bytes(bytes).unwrap(); Self {{ {restored} }} }}
                }}\n"
            );
        }
        code
    }

    fn member_names(&self, ty: TypeId) -> Vec<&str> {
        let members = self.registry.types[self.registry.definer(ty)].members.iter();
        members.map(|member| member.header.name.as_str()).collect()
    }

    /// An arm of `set_text`.
    fn setter(&self, id: AttributeId, attribute: &Attribute) -> String {
        let value = match attribute.ty {
            Ty::Set(_) => return String::new(),
            Ty::String => "own(value)".into(),
            Ty::Member(ty) => {
                format!(
                    "{:?}.iter().position(|&it| it == value).ok_or(\"bad value\")? as u16",
                    self.member_names(ty)
                )
            }
            _ => "parse(value)?".into(),
        };
        format!(
            "{:?} => {{ {} }}\n",
            attribute.header.name,
            self.set(&self.store("self", id), id, &value)
        )
    }

    /// An arm of `set_value`.
    fn value_setter(&self, id: AttributeId, attribute: &Attribute) -> String {
        let (variant, value) = match attribute.ty {
            Ty::Bool => ("Bool", "value"),
            Ty::Int(_) => ("Int", "value.try_into().map_err(|_| \"bad value\")?"),
            _ => return String::new(),
        };
        let write = self.set(&self.store("self", id), id, value);
        format!("({}, &Value::{variant}(value)) => {{ {write} }}\n", id.0)
    }

    /// The part of `switch` for one attribute.
    fn switch(&self, id: AttributeId, attribute: &Attribute) -> String {
        let Ty::Set(ty) = attribute.ty else { return String::new() };
        let (store, group) = (self.store("self", id), self.analysis.tables.group(ty.0));
        let rows = Vec::from_iter((0..group.size() as u16).map(|member| {
            (
                group.name(member),
                Vec::from_iter(group.implied(member)),
                Vec::from_iter(group.implying(member)),
            )
        }));
        let word = format!(
            "if on {{ {store}.v.a{0}[at] | implied[at] }} else {{ {store}.v.a{0}[at] & !implying[at] }}",
            id.0
        );
        let set = format!("{store}.v.a{}", id.0);
        let conclusions = each(self.registry.types[ty].members.entries(), |(member, relations)| {
            let implied = each(group.implied(member.0).enumerate(), |(at, word)| {
                format!("{set}[{at}] |= {word};")
            });
            each(&relations.implied_by_all, |way| {
                let sources =
                    each(way, |it| format!(" && {set}[{}] >> {} & 1 != 0", it.0 / 64, it.0 % 64));
                format!("if true{sources} {{ {implied} }}")
            })
        });
        format!(
            "static MEMBERS_{0}: &[(&str, [u64; {1}], [u64; {1}])] = &{rows:?};
            if let Some((_, implied, implying)) = MEMBERS_{0}.iter().find(|row| row.0 == member) {{ {2} while on {{ let before = {set}; {conclusions} if before == {set} {{ break; }} }} return Ok(()); }}",
            id.0,
            group.words(),
            self.set(&store, id, &format!("std::array::from_fn(|at| {word})")),
        )
    }

    /// An arm of `value`.
    fn getter(&self, id: AttributeId, attribute: &Attribute) -> String {
        let field = format!("{}.v.a{}", self.store("self", id), id.0);
        let names = |ty| format!("const {{ &{:?} }}", self.member_names(ty));
        let value = match attribute.ty {
            Ty::Bool => format!("Value::Bool({field})"),
            Ty::String => format!("Value::String(String::from(&*{field}))"),
            Ty::Member(ty) => format!("Value::Member({}[{field} as usize].into())", names(ty)),
            Ty::Set(ty) => {
                format!("Value::Set(ones(&{field}).map(|at| {}[at].into()).collect())", names(ty))
            }
            _ => format!("Value::Int({field}.into())"),
        };
        format!("{} => {value},\n", id.0)
    }

    /// A random value that an attribute takes, as text. For a set, it is a member's name.
    pub fn random_value(&self, attribute: &Attribute, rng: &mut Rng) -> String {
        match (attribute.ty, rng.choice(attribute.choices())) {
            (_, Some(Value::String(text))) => text,
            (_, Some(choice)) => choice.to_string(),
            (Ty::Bool, _) => (rng.u8(..4) != 0).to_string(),
            (Ty::String, _) => "some/path".into(),
            (Ty::Member(ty) | Ty::Set(ty), _) => self
                .registry
                .member(ty, *rng.choice(self.registry.members(ty)).unwrap())
                .header
                .name
                .clone(),
            _ => {
                let range = attribute.range().unwrap();
                rng.i128(0..1000).clamp(*range.start(), *range.end()).to_string()
            }
        }
    }

    /// A set counts as an attribute for each 16 of its members.
    fn items(&self) -> Vec<String> {
        let mut attributes = Vec::new();
        for (_, attribute) in self.attributes().filter(|(_, it)| !it.is_read_only()) {
            let weight = if let Ty::Set(ty) = attribute.ty {
                self.registry.members(ty).len() / 16
            } else {
                0
            };
            attributes.extend(std::iter::repeat_n(attribute, weight + 1));
        }
        let mut rng = Rng::with_seed(1);
        let item = |_| {
            let attribute = rng.choice(&attributes).unwrap();
            match (attribute.ty, &*self.random_value(attribute, &mut rng)) {
                (Ty::Set(_), member) => format!("+{member}"),
                (Ty::Bool, "true") => attribute.header.name.clone(),
                (_, value) => format!("{}={value}", attribute.header.name),
            }
        };
        (0..1024).map(item).collect()
    }
}
