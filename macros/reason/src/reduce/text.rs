//! A text as something to reduce.

use attrium_engine::Error;
use attrium_report::catalog::{Configuration, TextItem};

use super::Input;

pub struct Text<'t> {
    pub start: &'t Configuration<'t>,
    pub items: &'t [TextItem],
}

impl Input for Text<'_> {
    const WHOLE: &'static str = "the whole text";
    const EMPTY: &'static str = "the empty text";

    fn item_count(&self) -> usize {
        self.items.len()
    }

    fn arguments(&self, part: &[usize]) -> Vec<String> {
        vec![Vec::from_iter(part.iter().map(|&at| self.items[at].text.as_str())).join(", ")]
    }

    fn validate(&self, part: &[usize]) -> Result<(), Error> {
        let mut config = self.start.clone();
        config.write(part.iter().map(|&at| &self.items[at]));
        config.validate()
    }
}
