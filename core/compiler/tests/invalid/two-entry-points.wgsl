@compute @workgroup_size(1) fn first() {}
@compute @workgroup_size(2) fn second() {}
