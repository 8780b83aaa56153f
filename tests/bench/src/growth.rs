//! What ten times the definitions cost `attrium check` and the macro.

use crate::project::Project;
use crate::table::{duration, scratch};
use crate::{Table, command, seeded};

const BASE: &str = "attributes.Size.type = 'u32'\nattributes.Features.type = 'Form'
    properties.Form = { ir = true, members = { a = '', b = '' } }\n";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

fn registry(what: &str, count: usize) -> String {
    match what {
        "attributes" => seeded::attributes(count),
        "enum members" => crate::builds::registry(count, 0).replace("[properties.", "[enums."),
        "group members" => seeded::group(count),
        "formulas in a chain" => seeded::chain(count),
        "formulas side by side" => seeded::formulas(count, count),

        "targets" => {
            let target = |at| {
                format!(
                    "targets.t{} = {{ inherits = 't{at}', values = {{ Size = {at}, Features = ['+a'] }} }}",
                    at + 1
                )
            };
            format!("{BASE}targets.t0 = {{}}\n{}", lines(count - 1, target))
        }
        "rules" => {
            BASE.to_owned()
                + &lines(count, |at| {
                    format!("rules.r{at}.check = 'Size <= {at} || Features.has(\"a\")'")
                })
        }
        _ => {
            let passes = lines(count / 2, |at| {
                format!(
                    "passes.p{at}.adds = ['a']\npasses.q{at} = {{ requires = ['a'], removes = ['a'] }}"
                )
            });
            let steps = lines(count / 2, |at| {
                format!("'p{at}', {{ pass = 'q{at}', when = 'Size == {at}' }},")
            });
            format!("{BASE}{passes}pipelines.p.steps = [{steps}]\n")
        }
    }
}

/// The rows of a table of their own.
pub fn measure(table: &Table) -> Vec<String> {
    let all = [
        "attributes",
        "enum members",
        "group members",
        "targets",
        "rules",
        "steps",
        "formulas in a chain",
        "formulas side by side",
    ];
    let steps =
        all.map(|what| (what, 400)).into_iter().chain(all[..2].iter().map(|&what| (what, 4000)));
    let steps: Vec<_> =
        steps.filter(|(what, _)| table.wants(&format!("growth of {what}"))).collect();
    let row = |(what, count)| {
        let texts = [count, 10 * count].map(|count| registry(what, count));
        let command = texts.each_ref().map(|text| {
            let file = scratch().join("growth.toml");
            std::fs::write(&file, text).unwrap();
            command::cost("check", &file)
        });
        let expansion = texts.map(|text| {
            Project::of_attrium()
                .check_after_edits("registry.toml", |round| format!("{text}\n[passes.edit{round}]"))
        });
        let [command, expansion] = [command, expansion].map(|[small, large]| {
            let (time, memory) =
                (large.seconds / small.seconds, large.peak_bytes / small.peak_bytes);
            format!("{} | {time:.1} | {memory:.1}", duration(large.seconds))
        });
        format!("| {what}, {count} to {} | {command} | {expansion} |", 10 * count)
    };
    steps.into_iter().map(row).collect()
}

pub fn print(rows: &[String]) {
    if !rows.is_empty() {
        println!(
            "\n| Growth of | `attrium check` | Time × | Memory × | `cargo check` | Time × | Memory × |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|\n{}", rows.join("\n"));
    }
}
