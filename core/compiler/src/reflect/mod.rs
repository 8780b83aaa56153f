//! Reflection: JSON that tells a host program what to bind, and how to dispatch the kernel.
//!
//! The passes change the types of buffers, and remove variables whose values are never used. So the
//! bindings and the overrides are noted as soon as the entry point has been chosen, and are the same
//! at every optimisation level. The rest is read after the last pass.

mod layout;
mod resources;

use std::collections::BTreeMap;

use attrium::Value;
use attrium_defs::{Attr, Generation, Opcode, Pass, device, kernel};
use serde::Serialize;
use serde_json::Value as Json;
use spirv::{Capability, Op};

use self::resources::{Binding, Immediate, Resources};
use crate::ir::{Annotation, Module, Number, Operand, Scalar, ValueId};
use crate::{Error, passes};

/// A key may be added within a version, but none goes or changes its meaning.
const VERSION: u32 = 1;

/// A compiled kernel, and its description.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reflected {
    /// The words of the SPIR-V module.
    pub spirv: Vec<u32>,
    /// What `attriumc --emit reflect` writes.
    pub json: String,
}

#[derive(Serialize)]
struct Kernel<'m> {
    version: u32,
    entry_point: &'m str,
    workgroup_size: [u32; 3],
    subgroup_size: Option<i32>,
    bindings: Vec<Binding>,
    immediate: Option<Immediate>,
    overrides: Vec<Override>,
    features: Vec<&'static str>,
    capabilities: Vec<String>,
    attributes: Attributes,
}

#[derive(Serialize)]
struct Override {
    #[serde(skip)]
    declared: ValueId,
    name: Option<String>,
    id: Option<u32>,
    r#type: &'static str,
    value: Json,
}

type Attributes = BTreeMap<&'static str, Json>;

/// As [`passes::compile`], and describes the kernel too.
///
/// ```
/// use attrium_compiler::{defs::Config, reflect, wgsl};
///
/// let source = "
///     @group(0) @binding(3) var image: texture_storage_2d<r32uint, write>;
///     @compute @workgroup_size(8, 8) fn main() { textureStore(image, vec2(0), vec4(1)); }";
/// let kernel = reflect::compile(&mut wgsl::parse(source, &Config::default())?)?;
/// assert!(kernel.json.contains(r#""kind": "storage-texture""#));
/// # Ok::<(), attrium_compiler::Error>(())
/// ```
///
/// # Errors
/// If the module is invalid, a pass refuses it, or its buffers have too many members to list.
pub fn compile(module: &mut Module) -> Result<Reflected, Error> {
    let (mut resources, mut overrides, mut is_width_given) =
        (Ok(Resources::default()), Vec::new(), false);
    let binary = passes::compile_watched(module, &mut |pass, module| match pass {
        Pass::SubstituteOverrides => {
            (resources, overrides) = (Resources::of(module), declared_overrides(module))
        }
        Pass::ChooseDispatch => {
            let mut functions = module.entry_points().flat_map(|entry| module.reachable(entry));
            is_width_given = functions.any(|it| module[it].attrs.get(kernel::SIMD_SIZE) != 0);
        }
        _ => {}
    })?;
    let Resources { bindings, immediate } = resources?;
    let values = BTreeMap::from_iter(module.override_values.iter().copied());
    for it in &mut overrides {
        it.value = values.get(&it.declared).map_or(Json::Null, |&value| number(module, value));
    }

    let entry = &module[module.entry_points().next().expect("SPIR-V has an entry point")];
    let size = entry.workgroup_size().expect("only compute shaders are emitted");
    // The compiler's own choice is for Intel's GPUs, and another may not offer that width.
    let is_width_known =
        is_width_given || module.config.get(device::GENERATION) != Generation::Generic;
    let kernel = Kernel {
        version: VERSION,
        entry_point: &entry.name,
        workgroup_size: size.map(|side| module.constant_index(side).unwrap_or(1)),
        subgroup_size: is_width_known.then(|| entry.attrs.get(kernel::SIMD_SIZE)),
        bindings,
        immediate,
        overrides,
        features: binary.features.iter().map(|feature| feature.name()).collect(),
        capabilities: capabilities(&binary.words),
        attributes: attributes(entry.attrs.iter_set()),
    };
    let json = serde_json::to_string_pretty(&kernel).expect("every key is a string") + "\n";
    Ok(Reflected { spirv: binary.words, json })
}

fn declared_overrides(module: &Module) -> Vec<Override> {
    let mut overrides = Vec::new();
    for instruction in module.instructions_where(|opcode| opcode == Opcode::Override) {
        let declared = module[instruction].results[0];
        let id = module[declared].annotations.iter().find_map(|it| match *it {
            Annotation::Id(id) => Some(id),
            _ => None,
        });
        let (_, scalar) = module.shape_of(declared).expect("an override is a scalar");
        let name = module[declared].name().map(str::to_owned);
        overrides.push(Override { declared, name, id, r#type: scalar.name(), value: Json::Null });
    }
    overrides
}

fn number(module: &Module, constant: Operand) -> Json {
    match (module.number(constant), module.shape_of(constant)) {
        (Some(Number::Int(truth)), Some((_, Scalar::Bool))) => (truth != 0).into(),
        (Some(Number::Int(int)), _) => integer(int),
        (Some(Number::Float(float)), _) => float.into(),
        (None, _) => Json::Null,
    }
}

fn integer(int: i128) -> Json {
    serde_json::Number::from_i128(int).into()
}

fn attributes(set: impl Iterator<Item = (Attr, Value)>) -> Attributes {
    let json = |value| match value {
        Value::Bool(truth) => truth.into(),
        Value::Int(int) => integer(int),
        Value::String(text) | Value::Member(text) => text.into(),
        other => other.to_string().into(),
    };
    set.map(|(attr, value)| (attr.name(), json(value))).collect()
}

/// A module starts with five words of header, and then has two words for each capability.
fn capabilities(words: &[u32]) -> Vec<String> {
    let declared = words[5..].chunks(2).take_while(|it| it[0] & 0xffff == Op::Capability as u32);
    declared.filter_map(|it| Capability::from_u32(it[1])).map(|it| format!("{it:?}")).collect()
}
