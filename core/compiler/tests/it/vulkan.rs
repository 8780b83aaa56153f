//! Checks SPIR-V with `spirv-val`, and runs it on the first Vulkan device, preferring a CPU's.

#![expect(unsafe_code, reason = "Vulkan is a C API")]

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::prelude::VkResult;
use ash::vk;

/// What is bound in group 0, by rising binding from 0.
#[derive(Clone, Copy)]
pub(crate) enum Buffer<'a> {
    Storage(&'a [u32]),
    Uniform(&'a [u32]),
}

/// Runs one workgroup of `main`, and gives what the first buffer then holds.
pub(crate) fn run(spirv: &[u32], buffers: &[Buffer<'_>]) -> Vec<u32> {
    // SAFETY: each create-info is filled as the specification asks.
    static GPU: LazyLock<Mutex<Gpu>> =
        LazyLock::new(|| Mutex::new(unsafe { Gpu::open() }.unwrap()));
    validate(spirv);
    // SAFETY: the module is valid, and the lock keeps the queue to one thread.
    unsafe { GPU.lock().unwrap_or_else(PoisonError::into_inner).dispatch(spirv, buffers) }.unwrap()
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
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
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

    unsafe fn dispatch(&self, spirv: &[u32], buffers: &[Buffer<'_>]) -> VkResult<Vec<u32>> {
        let (device, stage, point) =
            (&self.device, vk::ShaderStageFlags::COMPUTE, vk::PipelineBindPoint::COMPUTE);
        let buffers = buffers.iter().map(|buffer| match *buffer {
            Buffer::Storage(words) => (vk::DescriptorType::STORAGE_BUFFER, words),
            Buffer::Uniform(words) => (vk::DescriptorType::UNIFORM_BUFFER, words),
        });
        let slot = |(binding, (ty, _))| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(ty)
                .descriptor_count(1)
                .stage_flags(stage)
        };
        let slots: Vec<_> = (0..).zip(buffers.clone()).map(slot).collect();
        let sizes: Vec<_> = buffers
            .clone()
            .map(|(ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 })
            .collect();
        unsafe {
            let layouts = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots),
                None,
            )?];
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let sets = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(pool)
                    .set_layouts(&layouts),
            )?;
            let mut mapped = Vec::new();
            for (binding, (ty, words)) in (0..).zip(buffers) {
                let (buffer, start) = self.upload(words)?;
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(sets[0])
                    .dst_binding(binding)
                    .descriptor_type(ty)
                    .buffer_info(&whole);
                device.update_descriptor_sets(&[write], &[]);
                mapped.push((start, words.len()));
            }

            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts),
                None,
            )?;
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
            let shader = vk::PipelineShaderStageCreateInfo::default()
                .stage(stage)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(shader).layout(layout);
            let pipeline = device
                .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
                .map_err(|(_, error)| error)?[0];
            self.submit(|commands| {
                device.cmd_bind_pipeline(commands, point, pipeline);
                device.cmd_bind_descriptor_sets(commands, point, layout, 0, &sets, &[]);
                device.cmd_dispatch(commands, 1, 1, 1);
            })?;
            Ok(std::slice::from_raw_parts(mapped[0].0, mapped[0].1).to_vec())
        }
    }

    /// Runs what `record` writes, and waits until the host can see the results.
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
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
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
