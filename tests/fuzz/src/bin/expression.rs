//! The first line is a rule and the formula of each type, and each later one is a step's `when`.

#![no_main]

const START: &str = "
    scopes = { main = {}, info = {} }
    enums.E.scope = 'info'
    enums.E.members = { a = '', b.columns = { C = 1, D = 'd' }, c = '' }
    enums.E.subsets = { Sub.members = ['a', 'c'], Picked.where = 'C > 0' }
    properties.P = { members = { p = '', q.implies = ['p'] }, subsets.Some.members = ['q'] }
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
    W.type = 'E[]'
    C = { scope = 'info', type = 'i8' }
    D = { scope = 'info', type = 'string' }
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
    for ty in ["bool", "i16", "string", "Sub"] {
        attrium_fuzz::check_definitions(&format!(
            "{START}R = {{ type = '{ty}', default_formula = '{check}' }}\n[targets.t.values]\nN = -3\nM = 'b'\nF = ['q']"
        ));
    }
});
