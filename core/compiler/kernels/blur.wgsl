// Blurs an image along one axis, but not across the edges in a depth buffer.

struct Blur { direction: vec2f, sharpness: f32 }

@group(0) @binding(0) var<uniform> blur: Blur;
@group(0) @binding(1) var colors: texture_2d<f32>;
@group(0) @binding(2) var depths: texture_depth_2d;
@group(0) @binding(3) var bilinear: sampler;
@group(0) @binding(4) var blurred: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(blurred));
    let center = textureLoad(depths, id.xy, 0);
    var sum = vec4f();
    var total = 0.0;
    for (var tap = -3; tap <= 3; tap++) {
        let point = (vec2f(id.xy) + 0.5 + blur.direction * f32(tap)) / size;
        let near = textureGather(depths, bilinear, point);
        let gap = abs(dot(near, vec4(0.25)) - center);
        let weight = exp2(-f32(tap * tap) * 0.25 - gap * blur.sharpness);
        sum += textureSampleLevel(colors, bilinear, point, 0.0) * weight;
        total += weight;
    }
    textureStore(blurred, id.xy, sum / total);
}
