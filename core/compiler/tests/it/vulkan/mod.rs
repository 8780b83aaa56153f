//! Checks SPIR-V with `spirv-val`, and runs it on the first Vulkan device, preferring a CPU's.

#![expect(unsafe_code, reason = "Vulkan is a C API")]

mod image;
pub(crate) mod reflected;

use std::ffi::CStr;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::prelude::VkResult;
use ash::vk;

pub(crate) use image::Image;

/// What is bound in group 0, by rising binding from 0.
#[derive(Clone, Copy)]
pub(crate) enum Buffer<'a> {
    Storage(&'a [u32]),
    Uniform(&'a [u32]),
}

/// Runs one workgroup of `main`, and gives what the first buffer then holds.
pub(crate) fn run(spirv: &[u32], buffers: &[Buffer<'_>]) -> Vec<u32> {
    let slot = |(binding, &buffer)| {
        let (ty, words) = match buffer {
            Buffer::Storage(words) => (vk::DescriptorType::STORAGE_BUFFER, words),
            Buffer::Uniform(words) => (vk::DescriptorType::UNIFORM_BUFFER, words),
        };
        Slot { group: 0, binding, ty, contents: Contents::Words(words.to_vec()) }
    };
    let slots = (0..).zip(buffers).map(slot).collect();
    Job { spirv, entry: c"main", slots, immediate: &[], workgroups: [1; 3] }.run().swap_remove(0)
}

/// One dispatch.
struct Job<'a> {
    spirv: &'a [u32],
    entry: &'a CStr,
    slots: Vec<Slot>,
    immediate: &'a [u8],
    workgroups: [u32; 3],
}

struct Slot {
    group: u32,
    binding: u32,
    ty: vk::DescriptorType,
    contents: Contents,
}

enum Contents {
    Words(Vec<u32>),
    Image(Image, vk::ImageViewType, vk::SampleCountFlags),
    Sampler(vk::SamplerCreateInfo<'static>),
}

impl Job<'_> {
    /// What each slot holds afterwards.
    fn run(&self) -> Vec<Vec<u32>> {
        // SAFETY: each create-info is filled as the specification asks.
        static GPU: LazyLock<Mutex<Gpu>> =
            LazyLock::new(|| Mutex::new(unsafe { Gpu::open() }.unwrap()));
        validate(self.spirv);
        // SAFETY: the module is valid, and the lock keeps the queue to one thread.
        unsafe { GPU.lock().unwrap_or_else(PoisonError::into_inner).dispatch(self) }.unwrap()
    }
}

pub(crate) fn validate(spirv: &[u32]) {
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", "vulkan1.1", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("spirv-val is on PATH");
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&spirv.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// What it makes lasts until the tests end.
struct Gpu {
    _library: ash::Entry,
    device: ash::Device,
    family: u32,
    host_memory: u32,
}

impl Gpu {
    unsafe fn open() -> VkResult<Self> {
        unsafe {
            let library = ash::Entry::load().expect("a Vulkan loader is installed");
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance = library.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let is_hardware = |&it: &_| {
                instance.get_physical_device_properties(it).device_type
                    != vk::PhysicalDeviceType::CPU
            };
            let physical = instance
                .enumerate_physical_devices()?
                .into_iter()
                .min_by_key(is_hardware)
                .expect("there is a device");

            let (mut v11, mut v12) = (
                vk::PhysicalDeviceVulkan11Features::default(),
                vk::PhysicalDeviceVulkan12Features::default(),
            );
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12);
            instance.get_physical_device_features2(physical, &mut features);
            // So that only the compiler keeps indices in bounds.
            features.features.robust_buffer_access = vk::FALSE;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families
                .iter()
                .position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE))
                .unwrap() as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let device = instance.create_device(
                physical,
                &vk::DeviceCreateInfo::default()
                    .queue_create_infos(&queues)
                    .push_next(&mut features),
                None,
            )?;

            let wanted =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = instance.get_physical_device_memory_properties(physical);
            let host_memory = memory
                .memory_types_as_slice()
                .iter()
                .position(|it| it.property_flags.contains(wanted))
                .unwrap() as u32;
            Ok(Self { _library: library, device, family, host_memory })
        }
    }

    unsafe fn upload(&self, words: &[u32]) -> VkResult<(vk::Buffer, *mut u32)> {
        unsafe {
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER
                | vk::BufferUsageFlags::UNIFORM_BUFFER
                | vk::BufferUsageFlags::TRANSFER_SRC
                | vk::BufferUsageFlags::TRANSFER_DST;
            let buffer = self.device.create_buffer(
                &vk::BufferCreateInfo::default().size(size_of_val(words) as u64).usage(usage),
                None,
            )?;
            let size = self.device.get_buffer_memory_requirements(buffer).size;
            let memory = self.device.allocate_memory(
                &vk::MemoryAllocateInfo::default()
                    .allocation_size(size)
                    .memory_type_index(self.host_memory),
                None,
            )?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped =
                self.device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?.cast::<u32>();
            mapped.copy_from(words.as_ptr(), words.len());
            Ok((buffer, mapped))
        }
    }

    /// A set for each group up to the last, with its layout.
    unsafe fn sets(
        &self,
        slots: &[Slot],
    ) -> VkResult<(Vec<vk::DescriptorSetLayout>, Vec<vk::DescriptorSet>)> {
        let described = |slot: &Slot| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(slot.binding)
                .descriptor_type(slot.ty)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let sizes = Vec::from_iter(
            slots.iter().map(|it| vk::DescriptorPoolSize { ty: it.ty, descriptor_count: 1 }),
        );
        let mut layouts = Vec::new();
        unsafe {
            for group in 0..=slots.iter().map(|it| it.group).max().unwrap_or(0) {
                let bindings =
                    Vec::from_iter(slots.iter().filter(|it| it.group == group).map(described));
                let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
                layouts.push(self.device.create_descriptor_set_layout(&info, None)?);
            }
            let info = vk::DescriptorPoolCreateInfo::default()
                .max_sets(layouts.len() as u32)
                .pool_sizes(&sizes);
            let pool = self.device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            let sets = self.device.allocate_descriptor_sets(&info)?;
            Ok((layouts, sets))
        }
    }

    unsafe fn pipeline(
        &self,
        job: &Job<'_>,
        sets: &[vk::DescriptorSetLayout],
    ) -> VkResult<(vk::PipelineLayout, vk::Pipeline)> {
        let (device, stage) = (&self.device, vk::ShaderStageFlags::COMPUTE);
        let range = vk::PushConstantRange {
            stage_flags: stage,
            offset: 0,
            size: job.immediate.len() as u32,
        };
        let ranges = Vec::from_iter(Some(range).filter(|it| it.size > 0));
        unsafe {
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(sets)
                .push_constant_ranges(&ranges);
            let layout = device.create_pipeline_layout(&info, None)?;
            let module = device.create_shader_module(
                &vk::ShaderModuleCreateInfo::default().code(job.spirv),
                None,
            )?;
            let shader = vk::PipelineShaderStageCreateInfo::default()
                .stage(stage)
                .module(module)
                .name(job.entry);
            let info = vk::ComputePipelineCreateInfo::default().stage(shader).layout(layout);
            let pipelines =
                device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok((layout, pipelines.map_err(|(_, error)| error)?[0]))
        }
    }

    unsafe fn dispatch(&self, job: &Job<'_>) -> VkResult<Vec<Vec<u32>>> {
        let (device, point) = (&self.device, vk::PipelineBindPoint::COMPUTE);
        unsafe {
            let (layouts, sets) = self.sets(&job.slots)?;
            let (mut mapped, mut images) = (Vec::new(), Vec::new());
            for slot in &job.slots {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(sets[slot.group as usize])
                    .dst_binding(slot.binding)
                    .descriptor_type(slot.ty);
                let words = match &slot.contents {
                    Contents::Words(words) => words,
                    Contents::Image(image, ..) => &image.words,
                    Contents::Sampler(_) => &vec![0],
                };
                let (buffer, start) = self.upload(words)?;
                mapped.push((start, words.len()));
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let mut handle =
                    [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)];
                match &slot.contents {
                    Contents::Words(_) => {}
                    Contents::Sampler(info) => {
                        handle[0].sampler = device.create_sampler(info, None)?
                    }
                    Contents::Image(image, view, samples) => {
                        let made = self.image(image, slot.ty, *view, *samples, buffer)?;
                        handle[0].image_view = made.view;
                        images.extend(
                            Some(made).filter(|_| slot.ty == vk::DescriptorType::STORAGE_IMAGE),
                        );
                    }
                }
                device
                    .update_descriptor_sets(&[write.buffer_info(&whole).image_info(&handle)], &[]);
            }

            let (layout, pipeline) = self.pipeline(job, &layouts)?;
            self.submit(|commands| {
                device.cmd_bind_pipeline(commands, point, pipeline);
                device.cmd_bind_descriptor_sets(commands, point, layout, 0, &sets, &[]);
                if !job.immediate.is_empty() {
                    device.cmd_push_constants(
                        commands,
                        layout,
                        vk::ShaderStageFlags::COMPUTE,
                        0,
                        job.immediate,
                    );
                }
                let [x, y, z] = job.workgroups;
                device.cmd_dispatch(commands, x, y, z);
            })?;
            for image in images {
                self.download(&image)?;
            }
            Ok(mapped
                .into_iter()
                .map(|(start, len)| std::slice::from_raw_parts(start, len).to_vec())
                .collect())
        }
    }

    /// Runs what `record` writes, and waits until the host and later commands can see the results.
    unsafe fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> VkResult<()> {
        let device = &self.device;
        unsafe {
            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(self.family),
                None,
            )?;
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default()
                    .command_pool(pool)
                    .command_buffer_count(1),
            )?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            record(commands[0]);
            let visible = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
                .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
            let (from, to) = (
                vk::PipelineStageFlags::ALL_COMMANDS,
                vk::PipelineStageFlags::ALL_COMMANDS | vk::PipelineStageFlags::HOST,
            );
            device.cmd_pipeline_barrier(
                commands[0],
                from,
                to,
                vk::DependencyFlags::empty(),
                &[visible],
                &[],
                &[],
            );
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(self.family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(queue)
        }
    }
}
