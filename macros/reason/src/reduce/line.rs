//! A command line as something to reduce. Its items are its flags, and its operands always stay.

use attrium_codegen::model::TargetId;
use attrium_engine::Error;
use attrium_engine::flags::{CommandLine, Operand};
use attrium_report::catalog::Catalog;

use super::Input;

/// Matches arguments to the registry's flags, and reads any response files.
pub type Parse<'p> = &'p dyn Fn(&[String]) -> Result<CommandLine, Error>;

pub struct Line<'l> {
    catalog: &'l Catalog,
    /// Without one, each part is for the target that its own flags select.
    target: Option<TargetId>,
    parse: Parse<'l>,
    /// Every argument once response files are expanded, with the flag that it belongs to.
    arguments: Vec<(Option<usize>, String)>,
    flag_count: usize,
}

impl<'l> Line<'l> {
    pub fn new(
        catalog: &'l Catalog,
        target: Option<TargetId>,
        given: &[String],
        parse: Parse<'l>,
    ) -> Result<Self, Error> {
        let line = parse(given)?;
        let end_of_flags = end_of_flags(given, parse)?;
        let mut placed = Vec::new();
        for (position, operand) in &line.operands {
            let text = match operand {
                &Operand::Given(index) => &given[index],
                Operand::FromFile(text) => text,
            };
            placed.push((*position, None, text.as_str()));
        }
        if line.operands.last().is_some_and(|&(position, _)| position > end_of_flags) {
            placed.push((end_of_flags, None, "--"));
        }
        let flags = line.flags.iter().enumerate();
        placed.extend(flags.map(|(at, flag)| (flag.position, Some(at), line.text(flag))));
        placed.sort();

        let mut arguments = Vec::new();
        for (at, &(position, flag, text)) in placed.iter().enumerate() {
            let next = placed.get(at + 1).map_or(end_of_flags, |it| it.0);
            // Only a flag's last argument can have a space in it.
            let count = if flag.is_some() { next.saturating_sub(position).max(1) } else { 1 };
            arguments.extend(text.splitn(count, ' ').map(|it| (flag, it.to_owned())));
        }
        Ok(Self { catalog, target, parse, arguments, flag_count: line.flags.len() })
    }
}

/// The position of the `--` that ends the flags, or where one would be added.
fn end_of_flags(given: &[String], parse: Parse<'_>) -> Result<usize, Error> {
    // This line is sure to have a `--`, after which all are operands, at positions without a gap.
    let line = parse(&[given, &["--".into(), "-".into()]].concat())?;
    let positions = Vec::from_iter(line.operands.iter().map(|&(position, _)| position));
    let last_run = positions.chunk_by(|a, b| a + 1 == *b).next_back();
    Ok(last_run.map_or(0, |run| run[0].saturating_sub(1)))
}

impl Input for Line<'_> {
    const WHOLE: &'static str = "the whole line";
    const EMPTY: &'static str = "no flags";

    fn item_count(&self) -> usize {
        self.flag_count
    }

    fn arguments(&self, part: &[usize]) -> Vec<String> {
        let stays = |flag: Option<usize>| flag.is_none_or(|it| part.binary_search(&it).is_ok());
        self.arguments.iter().filter(|it| stays(it.0)).map(|it| it.1.clone()).collect()
    }

    fn validate(&self, part: &[usize]) -> Result<(), Error> {
        let line = (self.parse)(&self.arguments(part))?;
        let target = self.target.or(line.target.map(|(id, _)| TargetId(id)));
        let mut config = self.catalog.configuration(target);
        config.apply_args(&line)?;
        config.validate()
    }
}
