// --override lanes=3
override lanes = 8;

@compute @workgroup_size(lanes / 4)
fn main() {}
