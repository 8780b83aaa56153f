// --pass remove-phonies --pass dead-code-elimination
@group(0) @binding(0) var<storage, read_write> counter: atomic<u32>;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) lane: u32) {
    _ = lane * lane + 1;
    let unused = atomicAdd(&counter, 1) + 2;
}
