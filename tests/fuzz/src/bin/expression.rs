//! The first line is a rule, and each later one is a step's `when`.

#![no_main]

const START: &str = "
    enums.E = { members = { a = '', b = '', c = '' }, subsets.Sub.members = ['a', 'c'] }
    properties.P.members = { p = '', q.implies = ['p'] }
    passes = { s0.adds = ['q'], s1.removes = ['p'], s2.forbids = ['q'] }
    [attributes]
    B.type = 'bool'
    N.type = 'i64'
    u-8 = { type = 'u8', default = 255 }
    S.type = 'string'
    L.type = 'u16[]'
    T.type = 'string[]'
    M.type = 'E'
    U.type = 'Sub'
    F.type = 'P'
";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let check = lines.next().unwrap_or_default();
    let steps = lines
        .enumerate()
        .map(|(at, when)| format!("{{ pass = 's{}', id = 'i{at}', when = '{when}' }},", at % 3));
    let steps: String = steps.collect();
    attrium_fuzz::check_definitions(&format!(
        "{START}[rules.r]\ncheck = '{check}'\n[pipelines.p]\nsteps = [{steps}]"
    ));
});
