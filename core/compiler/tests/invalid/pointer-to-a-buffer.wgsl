@group(0) @binding(0) var<storage, read_write> data: u32;

fn clear(word: ptr<storage, u32, read_write>) {
    *word = 0;
}

@compute @workgroup_size(1)
fn main() {
    clear(&data);
}
