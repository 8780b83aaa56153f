override lanes: u32;

@compute @workgroup_size(lanes)
fn main() {}
