enable f16;

const far = i32(f16(9223372036854775807));
