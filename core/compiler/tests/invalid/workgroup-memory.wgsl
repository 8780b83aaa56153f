// --target tgllp
var<workgroup> tile: array<vec4f, 4097>;

@compute @workgroup_size(64)
fn main() {
    tile[0].x = 1.0;
}
