//! TOML, as configuration files and definitions both use it.

mod node;
mod text;
mod values;

pub use node::{Node, NodeKey, dotted_name, in_order, written};
pub use text::{Text, read_bytes, read_file};
pub use values::Keys;
