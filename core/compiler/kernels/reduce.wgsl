// Adds up a buffer: each workgroup sums its part in a tree, and adds that to the total.

override size: u32 = 64;

@group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
@group(0) @binding(1) var<storage> values: array<u32>;

var<workgroup> partial: array<u32, size>;

@compute @workgroup_size(size)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if id.x < arrayLength(&values) {
        partial[lane] = values[id.x];
    }
    for (var step = size / 2; step > 0; step /= 2) {
        workgroupBarrier();
        if lane < step {
            partial[lane] += partial[lane + step];
        }
    }
    if lane == 0 {
        atomicAdd(&total, partial[0]);
    }
}
