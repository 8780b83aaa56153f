//! The buffers, textures and samplers that the host must bind.

use attrium_defs::{TextureAccess, texel, texture};
use serde::Serialize;

use super::layout::{Describer, Layout};
use super::{Attributes, attributes};
use crate::Diagnostic;
use crate::ir::{AddressSpace, Module, Sampler, Texels, Texture, Type};
use crate::spirv::second_immediate;

#[derive(Default)]
pub(super) struct Resources {
    /// By group, and then by binding.
    pub(super) bindings: Vec<Binding>,
    pub(super) immediate: Option<Immediate>,
}

#[derive(Serialize)]
pub(super) struct Binding {
    name: Option<String>,
    group: u32,
    binding: u32,
    #[serde(flatten)]
    resource: Resource,
    attributes: Attributes,
}

/// What Vulkan calls push constants.
#[derive(Serialize)]
pub(super) struct Immediate {
    name: Option<String>,
    size: u64,
    layout: Layout,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Resource {
    UniformBuffer {
        min_size: u64,
        layout: Layout,
    },
    StorageBuffer {
        access: &'static str,
        min_size: u64,
        layout: Layout,
    },
    Texture {
        #[serde(flatten)]
        view: View,
        multisampled: bool,
        sample_type: &'static str,
    },
    StorageTexture {
        #[serde(flatten)]
        view: View,
        access: &'static str,
        format: &'static str,
        vk_format: u16,
    },
    Sampler {
        comparison: bool,
    },
}

#[derive(Serialize)]
struct View {
    r#type: String,
    dimension: &'static str,
    arrayed: bool,
}

impl Resources {
    pub(super) fn of(module: &Module) -> Result<Self, Diagnostic> {
        let (mut all, mut describer) = (Self::default(), Describer::new(module));
        for (pointer, space, stored) in module.module_variables() {
            let (name, size) =
                (module[pointer].name().map(str::to_owned), module.types.size(stored));
            let mut layout =
                || describer.layout(stored).map_err(|fault| fault.at(module.span(pointer)));
            let resource = match (space, &module[stored]) {
                (AddressSpace::Immediate, _) if all.immediate.is_some() => {
                    return Err(second_immediate(module, pointer));
                }
                (AddressSpace::Immediate, _) => {
                    all.immediate = Some(Immediate { name, size, layout: layout()? });
                    continue;
                }
                (AddressSpace::Uniform, _) => {
                    Resource::UniformBuffer { min_size: size, layout: layout()? }
                }
                (AddressSpace::Storage | AddressSpace::ReadOnlyStorage, _) => {
                    let access = if space.is_writable() {
                        TextureAccess::ReadWrite
                    } else {
                        TextureAccess::Read
                    };
                    Resource::StorageBuffer {
                        access: access.name(),
                        min_size: size,
                        layout: layout()?,
                    }
                }
                (_, &Type::Texture(texture)) => Resource::texture(texture),
                (_, &Type::Sampler(sampler)) => {
                    Resource::Sampler { comparison: sampler == Sampler::Comparison }
                }
                _ => continue,
            };
            let place = module[pointer].annotations.iter().find_map(|it| it.binding());
            let (group, binding) = place.expect("the validator saw that a resource has a binding");
            let attrs = module.producer(pointer.into()).and_then(|it| module[it].variable_attrs());
            let attributes = attributes(attrs.into_iter().flat_map(|it| it.iter_set()));
            all.bindings.push(Binding { name, group, binding, resource, attributes });
        }
        all.bindings.sort_by_key(|it| (it.group, it.binding));
        Ok(all)
    }
}

impl Resource {
    fn texture(texture: Texture) -> Self {
        let columns = texture.kind.attrs();
        let view = View {
            r#type: texture.to_string(),
            dimension: columns.get(texture::DIMENSION).name(),
            arrayed: columns.get(texture::ARRAYED),
        };
        let sample_type = match texture.texels {
            Texels::Sampled(scalar) => scalar.name(),
            Texels::Depth => "depth",
            Texels::Storage(format, access) => {
                let vk_format = format.attrs().get(texel::VK_FORMAT);
                return Self::StorageTexture {
                    view,
                    access: access.name(),
                    format: format.name(),
                    vk_format,
                };
            }
        };
        Self::Texture { view, multisampled: columns.get(texture::MULTISAMPLED), sample_type }
    }
}
