//! Definitions keep their meaning.

use std::fmt::Write;

use crate::dsp;
use crate::support::assert_text;

/// Writes down all that a registry's public items tell about it.
macro_rules! describe {
    ($registry:ident, table $table:ident, enums $($enum:ident)*) => {{
        use $registry::{Attr, Config, Pass, Pipeline, Target};

        let mut text = String::new();
        for attr in Attr::ALL {
            let scopes: Vec<_> = attr.scopes().collect();
            let one_of: Vec<_> = attr.one_of().iter().map(ToString::to_string).collect();
            let (ty, default) = (attr.type_name(), attr.default_value());
            let (range, group) = (attr.range(), attr.group());
            writeln!(text, "{attr}: {ty} = {default} {scopes:?} {range:?} {one_of:?} {group:?}").unwrap();
        }
        $(for &member in $registry::$enum::ALL {
            let (ty, index, doc) = (stringify!($enum), member as usize, member.doc());
            writeln!(text, "{ty}::{member:?} = {index} {member} {doc:?}").unwrap();
        })*
        for member in $registry::$table::ALL {
            let row = member.attrs();
            writeln!(text, "row {member} {:032x} {row}", row.fingerprint()).unwrap();
        }
        for pass in Pass::ALL {
            let it = pass.contract();
            let sets = [it.requires(), it.forbids(), it.removes(), it.adds(), it.may_add()];
            writeln!(text, "pass {pass} {}", sets.map(|set| set.to_string()).join(" ")).unwrap();
        }
        for pipeline in Pipeline::ALL {
            for &target in Target::ALL {
                let steps = pipeline.steps(&Config::for_target(target)).unwrap();
                let ids: Vec<_> = steps.iter().map(|step| step.id().unwrap_or("-")).collect();
                writeln!(text, "pipeline {pipeline} {target}: {}", ids.join(" ")).unwrap();
            }
        }
        text
    }};
}

#[test]
fn every_key_of_the_format() {
    let text = describe!(dsp, table Op, enums
        Attr Target Pass Pipeline RoundingMode Rounding Op MemoryOp SlowOp Unit Shape);
    assert_text("dsp/definitions.txt", &text);
}
