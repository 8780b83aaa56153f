mod gpu { tables::registry!("gpu.toml"); }

fn misuse(config: &mut gpu::Config, other: &mut gpu::Config) {
    _ = config.device.set(gpu::device::STEPPING, 1); //~ cannot borrow
    config.kernel = other.kernel.clone(); //~ cannot assign
}
