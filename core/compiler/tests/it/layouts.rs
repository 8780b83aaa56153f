//! Random nested structs, laid out here by WGSL's rules, and written byte for byte by a kernel.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{compile, pvc};
use crate::vulkan::{Buffer, run};

/// What the buffer holds at the start, and padding must still hold at the end.
const UNTOUCHED: u8 = 0xab;

struct Layout {
    name: String,
    size: usize,
    align: usize,
    /// How to reach each scalar, its type and its offset.
    scalars: Vec<(String, &'static str, usize)>,
}

struct Generator {
    rng: TestRng,
    declarations: String,
    structs: usize,
    scalars: &'static [&'static str],
}

impl Generator {
    fn between(&mut self, least: usize, greatest: usize) -> usize {
        self.rng.random_range(least..=greatest)
    }

    fn any_type(&mut self, depth: usize) -> Layout {
        let scalar = self.scalars[self.rng.random_range(0..self.scalars.len())];
        let size = if scalar == "f16" { 2 } else { 4 };
        let one = Layout {
            name: scalar.into(),
            size,
            align: size,
            scalars: vec![(String::new(), scalar, 0)],
        };
        let rows = self.between(2, 4);
        let vector = Layout {
            align: size * rows.next_power_of_two(),
            ..repeated(format!("vec{rows}<{scalar}>"), &one, rows)
        };
        match self.between(0, if depth == 0 { 2 } else { 5 }) {
            0 => one,
            2 if scalar.starts_with('f') => {
                let columns = self.between(2, 4);
                repeated(format!("mat{columns}x{rows}<{scalar}>"), &vector, columns)
            }
            1 | 2 => vector,
            3 => {
                let (element, count) = (self.any_type(depth - 1), self.between(1, 2));
                repeated(format!("array<{}, {count}>", element.name), &element, count)
            }
            _ => self.structure(depth - 1),
        }
    }

    fn structure(&mut self, depth: usize) -> Layout {
        self.structs += 1;
        let name = format!("S{}", self.structs);
        let mut whole = Layout { name, size: 0, align: 1, scalars: Vec::new() };
        let mut members = String::new();
        for number in 0..self.between(1, 3) {
            let mut member = self.any_type(depth);
            if self.between(0, 2) == 0 {
                member.align <<= self.between(0, 2);
                write!(members, "@align({}) ", member.align).unwrap();
            }
            if self.between(0, 2) == 0 {
                member.size += self.between(0, 9);
                write!(members, "@size({}) ", member.size).unwrap();
            }
            write!(members, "m{number}: {}, ", member.name).unwrap();
            let offset = whole.size.next_multiple_of(member.align);
            for (path, scalar, at) in member.scalars {
                whole.scalars.push((format!(".m{number}{path}"), scalar, offset + at));
            }
            whole.size = offset + member.size;
            whole.align = whole.align.max(member.align);
        }
        whole.size = whole.size.next_multiple_of(whole.align);
        writeln!(self.declarations, "struct {} {{ {members}}}", whole.name).unwrap();
        whole
    }
}

/// A vector, a matrix or an array.
fn repeated(name: String, part: &Layout, count: usize) -> Layout {
    let stride = part.size.next_multiple_of(part.align);
    let mut scalars = Vec::new();
    for index in 0..count {
        for (path, scalar, at) in &part.scalars {
            scalars.push((format!("[{index}]{path}"), *scalar, index * stride + at));
        }
    }
    Layout { name, size: stride * count, align: part.align, scalars }
}

/// A kernel, and the bytes that it leaves. The numbers pass through a struct with bools in
/// workgroup memory, and reach the buffer one by one or, for an odd seed, in one assignment.
fn kernel(seed: u32) -> (String, Vec<u8>) {
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, [seed.to_le_bytes(); 8].as_flattened());
    let scalars = &["u32", "i32", "f32", "f16"];
    let mut generator = Generator { rng, declarations: String::new(), structs: 0, scalars };
    let stored = generator.structure(3);
    generator.scalars = &["bool", "bool", "u32", "f16"];
    let staged = generator.structure(2);

    let mut body = String::new();
    for (number, (path, scalar, _)) in staged.scalars.iter().enumerate() {
        writeln!(body, "before{path} = {scalar}({});", number % 2).unwrap();
    }
    body += "staged = before; let after = staged;\n";
    let mut bytes = vec![UNTOUCHED; stored.size.next_multiple_of(4) + 4];
    let target = if seed % 2 == 1 { "whole" } else { "out" };
    for (number, (path, scalar, at)) in stored.scalars.iter().enumerate() {
        let source = number % staged.scalars.len();
        let staged_path = &staged.scalars[source].0;
        writeln!(body, "{target}{path} = {scalar}(after{staged_path}) + {};", 2 * number).unwrap();
        let value = (2 * number + source % 2) as u32;
        let written = match *scalar {
            "f16" => half::f16::from_f32(value as f32).to_le_bytes().to_vec(),
            "f32" => (value as f32).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        };
        bytes[*at..][..written.len()].copy_from_slice(&written);
    }
    if seed % 2 == 1 {
        body += "out = whole;";
    }
    let source = format!(
        "enable f16;
        {}
        @group(0) @binding(0) var<storage, read_write> out: {stored};
        var<private> whole: {stored};
        var<workgroup> staged: {staged};
        @compute @workgroup_size(1) fn main() {{ var before: {staged};\n{body} }}",
        generator.declarations,
        stored = stored.name,
        staged = staged.name,
    );
    (source, bytes)
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn each_byte_of_a_random_struct_is_where_wgsl_puts_it() {
    for seed in 0..80 {
        let (source, expected) = kernel(seed);
        let before = vec![u32::from_le_bytes([UNTOUCHED; 4]); expected.len() / 4];
        let after = run(&compile(&source, &pvc()), &[Buffer::Storage(&before)]);
        let bytes = Vec::from_iter(after.into_iter().flat_map(u32::to_le_bytes));
        assert_eq!(bytes, expected, "{source}");
    }
}
