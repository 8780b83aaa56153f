enable attrium_attributes, f16, subgroup_size_control;

struct Camera { view: mat3x2f, @align(16) near: f32 }
struct Hits { count: atomic<u32>, places: array<vec3f> }
struct Frame { number: u32, fade: f32 }

@id(7) override rows: u32;
override gain = 0.5 * f32(rows);
override unused = true;

@group(1) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(1) @attr(Output) var<storage, read_write> hits: Hits;
@group(1) @binding(2) var<storage> weights: array<f16, 4>;
@group(0) @binding(0) var sky: texture_cube_array<f32>;
@group(0) @binding(1) var shadows: texture_depth_multisampled_2d;
@group(0) @binding(2) var mask: texture_storage_2d_array<r8unorm, write>;
@group(0) @binding(3) var blend: sampler;
@group(0) @binding(4) var only_named: sampler_comparison;
@group(0) @binding(5) var never_named: sampler;
var<immediate> frame: Frame;

@compute @workgroup_size(16, rows) @subgroup_size(16) @attr(Target, 3d)
fn trace() {
    _ = only_named;
    let light = textureSampleLevel(sky, blend, vec3(camera.view[1], camera.near), frame.number, 0);
    let depth = textureLoad(shadows, vec2(0), 0) * f32(weights[1]);
    textureStore(mask, vec2(0), 0, light * depth * gain);
    hits.places[atomicAdd(&hits.count, 1)] = light.xyz;
}
