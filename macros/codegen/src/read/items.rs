//! Reading each kind of definition.

use attrium_runtime::engine::toml::Node;
use toml::de::DeValue;

use super::fields::Fields;
use super::files::Document;
use super::keys;
use crate::diagnostic::Log;
use crate::model::{
    Attribute, Contract, Header, Located, Member, Model, Pass, Pipeline, Rule, Scope, Shape, Step,
    Target, Text, Type,
};

pub(crate) fn model<'a>(documents: &'a [Document<'a>], log: &mut Log) -> Model<'a> {
    let mut model = Model::default();
    for document in documents {
        let mut file = Fields::of_file(document, log);
        file.allow(keys::FILE);
        file.each("scopes", ("scope", keys::SCOPE, false), |fields, header| {
            model
                .scopes
                .push(Scope { within: fields.string("within"), header: fields.seal(header) });
        });
        file.each("attributes", ("attribute", keys::ATTRIBUTE, false), |fields, header| {
            model.attributes.push(attribute(fields, header));
        });
        file.each("enums", ("enum", keys::ENUM, false), |fields, header| {
            enumeration(fields, header, &mut model.types);
        });
        file.each("properties", ("group", keys::GROUP, false), |fields, header| {
            let ir = fields.bool("ir").filter(|ir| ir.value).map(|ir| ir.place);
            let members = members(fields, keys::GROUP_MEMBER);
            model.types.push(Type {
                members,
                shape: Shape::Group { ir },
                header: fields.seal(header),
            });
        });
        file.each("targets", ("target", keys::TARGET, false), |fields, header| {
            model.targets.push(Target {
                parents: fields.one_or_more("inherits").unwrap_or_default().value,
                is_abstract: fields.bool("abstract").unwrap_or_default().value,
                values: fields.values("values"),
                header: fields.seal(header),
            });
        });
        file.each("rules", ("rule", keys::RULE, false), |fields, header| {
            fields.require("check");
            let message = fields.string("message").map(|message| message.value);
            model.rules.push(Rule {
                check: fields.string("check"),
                message,
                header: fields.seal(header),
            });
        });
        file.each("passes", ("pass", keys::PASS, false), |fields, header| {
            let contract = Contract {
                removes: fields.strings("removes"),
                adds: fields.strings("adds"),
                may_add: fields.strings("may_add"),
                ..conditions(fields)
            };
            model.passes.push(Pass { contract, header: fields.seal(header) });
        });
        file.each("pipelines", ("pipeline", keys::PIPELINE, false), |fields, header| {
            model.pipelines.push(pipeline(fields, header));
        });
    }
    if model.scopes.is_empty() {
        let name = Located { value: "attr", ..Text::default() };
        let header = Header { noun: "scope", name, doc: "The attributes.", ..Header::default() };
        model.scopes.push(Scope { header, within: None });
    }
    model.targets.sort_by_key(|target| target.is_abstract);
    model
}

fn attribute<'a>(fields: &mut Fields<'a, '_>, header: Header<'a>) -> Attribute<'a> {
    fields.require("type");
    Attribute {
        scopes: fields.one_or_more("scope"),
        ty: fields.string("type"),
        default: fields.raw("default"),
        min: fields.raw("min"),
        max: fields.raw("max"),
        one_of: fields.raw("one_of"),
        merge: fields.string("merge"),
        tracked: fields.bool("tracked").is_none_or(|tracked| tracked.value),
        group: fields.string("group").map(|group| group.value),
        header: fields.seal(header),
    }
}

fn enumeration<'a>(fields: &mut Fields<'a, '_>, header: Header<'a>, types: &mut Vec<Type<'a>>) {
    let mut subsets = Vec::new();
    fields.each("subsets", ("subset", keys::SUBSET, false), |fields, header| {
        let shape = Shape::Subset { listed: fields.strings("members") };
        subsets.push(Type { members: Vec::new(), shape, header: fields.seal(header) });
    });
    let shape = Shape::Enum { scope: fields.string("scope"), subsets: subsets.len() };
    types.push(Type {
        members: members(fields, keys::ENUM_MEMBER),
        shape,
        header: fields.seal(header),
    });
    types.append(&mut subsets);
}

fn members<'a>(fields: &mut Fields<'a, '_>, known: &[&str]) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    fields.each("members", ("member", known, true), |fields, header| {
        let premises = fields.strings("implied_by_all");
        if let Some(list) =
            fields.node("implied_by_all").filter(|_| premises.is_empty() && !fields.is_malformed())
        {
            fields.fault::<()>(fields.place(list), "`implied_by_all` needs at least one member");
        }
        members.push(Member {
            code: fields.integer("code"),
            values: fields.values("values"),
            implies: fields.strings("implies"),
            conflicts: fields.strings("conflicts"),
            premises,
            header: fields.seal(header),
        });
    });
    members
}

fn conditions<'a>(fields: &mut Fields<'a, '_>) -> Contract<'a> {
    Contract {
        requires: fields.strings("requires"),
        forbids: fields.strings("forbids"),
        ..Contract::default()
    }
}

fn pipeline<'a>(fields: &mut Fields<'a, '_>, header: Header<'a>) -> Pipeline<'a> {
    let nodes = fields.list("steps");
    let steps: Vec<_> = nodes.iter().filter_map(|node| step(fields, header.name, node)).collect();
    let (has, may_have) = (fields.strings("has"), fields.strings("may_have"));
    let is_malformed = fields.is_malformed() || steps.iter().any(|step| step.1);
    let steps = steps.into_iter().map(|step| step.0).collect();
    Pipeline { has, may_have, steps, header: Header { is_malformed, ..header } }
}

/// A step, and whether it is malformed.
fn step<'a>(
    pipeline: &mut Fields<'a, '_>,
    name: Text<'a>,
    node: &'a Node<'a>,
) -> Option<(Step<'a>, bool)> {
    let place = pipeline.place(node);
    let (noun, known) = match node.get_ref() {
        DeValue::String(pass) => {
            return Some((
                Step { place, pass: Some(Located { value: pass, place }), ..Step::default() },
                false,
            ));
        }
        DeValue::Table(table)
            if table.contains_key("requires") || table.contains_key("forbids") =>
        {
            if table.contains_key("pass") {
                ("a step of pipeline", keys::STEP)
            } else {
                ("a checkpoint of pipeline", keys::CHECKPOINT)
            }
        }
        DeValue::Table(_) => ("a step of pipeline", keys::STEP),
        _ => return pipeline.refuse("each step", "a pass's name or a table", node),
    };
    let mut fields = pipeline.child(noun, Located { place, ..name }, node);
    fields.allow(known);
    if known == keys::STEP && (fields.node("after").is_some() || fields.node("before").is_some()) {
        fields.require("pass");
    }
    let step = Step {
        place,
        pass: fields.string("pass"),
        id: fields.string("id"),
        when: fields.string("when"),
        after: fields.strings("after"),
        before: fields.strings("before"),
        contract: conditions(&mut fields),
    };
    Some((step, fields.is_malformed()))
}
