//! The reference as one HTML file that needs nothing else.
//!
//! The file is `shell.html` with the style, the data and the script put in. `data` writes the
//! catalog's facts as JSON, and the script draws the view that the address names from those. The
//! script evaluates no expression and applies no layer. It makes elements and text nodes, and never
//! parses markup, which is what keeps users' text as text.

mod data;
mod pipeline;
mod terms;

use super::Selection;
use crate::catalog::Catalog;

/// The files share one scope. The first reads the data as it loads, and the last draws the view.
const SCRIPT: &[&str] = &[
    include_str!("script/data.js"),
    include_str!("script/values.js"),
    include_str!("script/address.js"),
    include_str!("script/elements.js"),
    include_str!("script/gradual.js"),
    include_str!("script/terms.js"),
    include_str!("script/grid.js"),
    include_str!("script/layout.js"),
    include_str!("script/graph.js"),
    include_str!("script/lists.js"),
    include_str!("script/search.js"),
    include_str!("script/details.js"),
    include_str!("script/attribute.js"),
    include_str!("script/member.js"),
    include_str!("script/targets.js"),
    include_str!("script/matrix.js"),
    include_str!("script/pipeline.js"),
    include_str!("script/main.js"),
];

/// Like the Markdown, it names no file and no time, so that `--check` gives one answer.
pub fn page(catalog: &Catalog, selection: &Selection) -> String {
    format!(
        include_str!("shell.html"),
        style = include_str!("style.css"),
        // Only `<` can end the element that holds the data, and in JSON it is always in a string.
        data = data::json(catalog, selection).replace('<', "\\u003c"),
        script = SCRIPT.join("\n"),
    )
}
