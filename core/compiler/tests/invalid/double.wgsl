// --target dg2
enable wgpu_f64;

@group(0) @binding(0) var<storage, read_write> x: f32;

@compute @workgroup_size(1)
fn main() {
    x = f32(f64(x) * 3.0lf);
}
