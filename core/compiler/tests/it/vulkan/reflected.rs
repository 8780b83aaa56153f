//! A host program that knows nothing of a kernel but its SPIR-V and its reflection.

use std::collections::BTreeMap;
use std::ffi::CString;

use ash::vk;
use serde_json::Value;

use super::{Contents, Image, Job, Slot};

/// What to bind to the variable of some name.
#[derive(Clone)]
pub(crate) enum Input {
    Words(Vec<u32>),
    Image(Image),
    /// It repeats the texture, and a comparison passes if the reference is the lesser.
    Sampler(vk::Filter),
}

/// Runs enough workgroups for so many invocations, and gives what each binding then holds. A buffer
/// with no input has its least size and holds zeros, and a sampler takes the nearest texel.
pub(crate) fn run(
    spirv: &[u32],
    json: &str,
    inputs: &[(&str, Input)],
    invocations: [u32; 3],
) -> BTreeMap<String, Vec<u32>> {
    let kernel: Value = serde_json::from_str(json).unwrap();
    let input = |it: &Value| {
        inputs.iter().find(|(name, _)| it["name"] == *name).map(|(_, input)| input.clone())
    };
    let bindings = kernel["bindings"].as_array().unwrap();
    let immediate = match input(&kernel["immediate"]) {
        Some(Input::Words(words)) => words.into_iter().flat_map(u32::to_le_bytes).collect(),
        _ => Vec::new(),
    };
    assert_eq!(immediate.len() as u64, kernel["immediate"]["size"].as_u64().unwrap_or(0));
    assert!(kernel["subgroup_size"].is_null(), "this host can't require a subgroup size");
    let job = Job {
        spirv,
        entry: &CString::new(kernel["entry_point"].as_str().unwrap()).unwrap(),
        slots: bindings.iter().map(|binding| slot(binding, input(binding))).collect(),
        immediate: &immediate,
        workgroups: [0, 1, 2]
            .map(|axis| invocations[axis].div_ceil(number(&kernel["workgroup_size"][axis]))),
    };
    bindings.iter().map(|it| it["name"].as_str().unwrap().to_owned()).zip(job.run()).collect()
}

fn number(value: &Value) -> u32 {
    value.as_u64().unwrap() as u32
}

fn slot(binding: &Value, input: Option<Input>) -> Slot {
    let ty = match binding["kind"].as_str().unwrap() {
        "uniform-buffer" => vk::DescriptorType::UNIFORM_BUFFER,
        "storage-buffer" => vk::DescriptorType::STORAGE_BUFFER,
        "texture" => vk::DescriptorType::SAMPLED_IMAGE,
        "storage-texture" => vk::DescriptorType::STORAGE_IMAGE,
        "sampler" => vk::DescriptorType::SAMPLER,
        other => panic!("{other} is no kind of binding"),
    };
    let contents = match input {
        Some(Input::Words(words)) => Contents::Words(words),
        Some(Input::Image(image)) => view(binding, image),
        Some(Input::Sampler(filter)) => sampler(binding, filter),
        None if ty == vk::DescriptorType::SAMPLER => sampler(binding, vk::Filter::NEAREST),
        None => Contents::Words(vec![0; number(&binding["min_size"]).div_ceil(4) as usize]),
    };
    Slot { group: number(&binding["group"]), binding: number(&binding["binding"]), ty, contents }
}

fn view(binding: &Value, mut image: Image) -> Contents {
    if image.format == vk::Format::UNDEFINED {
        image.format = match binding["sample_type"].as_str() {
            Some("f32") => vk::Format::R32G32B32A32_SFLOAT,
            Some("i32") => vk::Format::R32G32B32A32_SINT,
            Some("u32") => vk::Format::R32G32B32A32_UINT,
            Some(_) => vk::Format::D32_SFLOAT,
            None => vk::Format::from_raw(number(&binding["vk_format"]) as i32),
        };
    }
    let view = match (binding["dimension"].as_str().unwrap(), binding["arrayed"] == true) {
        ("1d", _) => vk::ImageViewType::TYPE_1D,
        ("2d", false) => vk::ImageViewType::TYPE_2D,
        ("2d", true) => vk::ImageViewType::TYPE_2D_ARRAY,
        ("3d", _) => vk::ImageViewType::TYPE_3D,
        (_, false) => vk::ImageViewType::CUBE,
        (_, true) => vk::ImageViewType::CUBE_ARRAY,
    };
    let samples = if binding["multisampled"] == true { 4 } else { 1 };
    Contents::Image(image, view, vk::SampleCountFlags::from_raw(samples))
}

fn sampler(binding: &Value, filter: vk::Filter) -> Contents {
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .max_lod(vk::LOD_CLAMP_NONE);
    Contents::Sampler(
        info.compare_enable(binding["comparison"] == true).compare_op(vk::CompareOp::LESS),
    )
}
