mod gpu { tables::registry!("gpu.toml"); }

fn misuse(config: &mut gpu::Config) {
    _ = config.set(gpu::device::HAS_MATRIX, true); //~ can't be set
}
