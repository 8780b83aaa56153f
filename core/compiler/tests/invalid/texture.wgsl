@group(0) @binding(0) var image: texture_2d<f32>;

@compute @workgroup_size(1)
fn main() {
    let texel = textureLoad(image, vec2(0), 0);
}
