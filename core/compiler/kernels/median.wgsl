// A 7 x 7 median filter. The window is sorted in registers, so the SIMD width that fits depends
// on the target.

const RADIUS = 3;
const COUNT = (2 * RADIUS + 1) * (2 * RADIUS + 1);

@group(0) @binding(0) var<storage, read_write> filtered: array<f32>;
@group(0) @binding(1) var<storage> image: array<f32>;
@group(0) @binding(2) var<uniform> size: vec2i;

fn pixel(at: vec2i) -> f32 {
    let inside = clamp(at, vec2(0), size - 1);
    return image[inside.y * size.x + inside.x];
}

fn insert(window: ptr<function, array<f32, COUNT>>, sorted: i32, value: f32) {
    var slot = sorted;
    while slot > 0 && window[slot - 1] > value {
        window[slot] = window[slot - 1];
        slot--;
    }
    window[slot] = value;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let centre = vec2i(id.xy);
    if any(centre >= size) {
        return;
    }
    var window: array<f32, COUNT>;
    var sorted = 0;
    for (var y = -RADIUS; y <= RADIUS; y++) {
        for (var x = -RADIUS; x <= RADIUS; x++) {
            insert(&window, sorted, pixel(centre + vec2(x, y)));
            sorted++;
        }
    }
    filtered[centre.y * size.x + centre.x] = window[COUNT / 2];
}
