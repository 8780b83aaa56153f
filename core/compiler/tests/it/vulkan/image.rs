//! Images, whose texels go to and from the device by way of a buffer.

use ash::prelude::VkResult;
use ash::vk;

use super::Gpu;

#[derive(Clone)]
pub(crate) struct Image {
    /// `UNDEFINED` leaves it to the shader's declaration.
    pub(crate) format: vk::Format,
    pub(crate) size: [u32; 3],
    /// A cube has six.
    pub(crate) layers: u32,
    pub(crate) levels: u32,
    /// Level by level, then layer by layer, and then row by row. Every sample of a multisampled
    /// image starts as the first four words.
    pub(crate) words: Vec<u32>,
}

impl Image {
    /// The size of each level.
    pub(crate) fn extents(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let size = self.size;
        (0..self.levels).map(move |level| size.map(|side| (side >> level).max(1)))
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }

    fn regions(&self) -> Vec<vk::BufferImageCopy> {
        let texels = |extent: [u32; 3]| u64::from(extent.iter().product::<u32>() * self.layers);
        let texel_bytes = 4 * self.words.len() as u64 / self.extents().map(texels).sum::<u64>();
        let (mut regions, mut offset) = (Vec::new(), 0);
        for (mip_level, [width, height, depth]) in (0..).zip(self.extents()) {
            let (aspect_mask, layer_count) = (self.aspect(), self.layers);
            let layers = vk::ImageSubresourceLayers {
                aspect_mask,
                mip_level,
                base_array_layer: 0,
                layer_count,
            };
            let region =
                vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(layers);
            regions.push(region.image_extent(vk::Extent3D { width, height, depth }));
            offset += texel_bytes * texels([width, height, depth]);
        }
        regions
    }
}

pub(super) struct DeviceImage {
    image: vk::Image,
    pub(super) view: vk::ImageView,
    buffer: vk::Buffer,
    regions: Vec<vk::BufferImageCopy>,
}

impl Gpu {
    /// An image in the general layout, which holds what `buffer` does.
    pub(super) unsafe fn image(
        &self,
        source: &Image,
        ty: vk::DescriptorType,
        view: vk::ImageViewType,
        samples: vk::SampleCountFlags,
        buffer: vk::Buffer,
    ) -> VkResult<DeviceImage> {
        use vk::{
            ImageCreateFlags as Flags, ImageType, ImageUsageFlags as Usage, ImageViewType as View,
        };
        let (image_type, flags) = match view {
            View::TYPE_1D => (ImageType::TYPE_1D, Flags::empty()),
            View::TYPE_3D => (ImageType::TYPE_3D, Flags::empty()),
            View::CUBE | View::CUBE_ARRAY => (ImageType::TYPE_2D, Flags::CUBE_COMPATIBLE),
            _ => (ImageType::TYPE_2D, Flags::empty()),
        };
        let usage =
            if ty == vk::DescriptorType::STORAGE_IMAGE { Usage::STORAGE } else { Usage::SAMPLED };
        let (device, [width, height, depth]) = (&self.device, source.size);
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(source.format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(source.levels)
            .array_layers(source.layers)
            .samples(samples)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let all = vk::ImageSubresourceRange::default()
            .aspect_mask(source.aspect())
            .level_count(source.levels)
            .layer_count(source.layers);
        unsafe {
            let image = device.create_image(&info, None)?;
            let needs = device.get_image_memory_requirements(image);
            let memory = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(needs.memory_type_bits.trailing_zeros());
            device.bind_image_memory(image, device.allocate_memory(&memory, None)?, 0)?;

            let (general, regions) = (vk::ImageLayout::GENERAL, source.regions());
            self.submit(|commands| {
                let change = vk::ImageMemoryBarrier::default()
                    .image(image)
                    .new_layout(general)
                    .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
                    .subresource_range(all);
                let (from, to) =
                    (vk::PipelineStageFlags::TOP_OF_PIPE, vk::PipelineStageFlags::TRANSFER);
                device.cmd_pipeline_barrier(
                    commands,
                    from,
                    to,
                    Default::default(),
                    &[],
                    &[],
                    &[change],
                );
                if samples == vk::SampleCountFlags::TYPE_1 {
                    device.cmd_copy_buffer_to_image(commands, buffer, image, general, &regions);
                } else if source.aspect() == vk::ImageAspectFlags::DEPTH {
                    let value = vk::ClearDepthStencilValue::default()
                        .depth(f32::from_bits(source.words[0]));
                    device.cmd_clear_depth_stencil_image(commands, image, general, &value, &[all]);
                } else {
                    let value =
                        vk::ClearColorValue { uint32: source.words[..4].try_into().unwrap() };
                    device.cmd_clear_color_image(commands, image, general, &value, &[all]);
                }
            })?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(view)
                .format(source.format);
            let view = device.create_image_view(&info.subresource_range(all), None)?;
            Ok(DeviceImage { image, view, buffer, regions })
        }
    }

    /// Copies an image back to its buffer.
    pub(super) unsafe fn download(&self, it: &DeviceImage) -> VkResult<()> {
        let general = vk::ImageLayout::GENERAL;
        unsafe {
            self.submit(|commands| {
                self.device.cmd_copy_image_to_buffer(
                    commands,
                    it.image,
                    general,
                    it.buffer,
                    &it.regions,
                )
            })
        }
    }
}
