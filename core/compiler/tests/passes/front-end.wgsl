// --no-passes
var<private> total: vec2i;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) lane: u32) {
    var carried = 1;
    for (var i = 0; i < 4 && lane > 0; i++) {
        var fresh: i32;
        fresh += carried;
        carried = fresh * 2;
    }
    _ = total.x;
}
