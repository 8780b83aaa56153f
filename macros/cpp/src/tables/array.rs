//! A `constexpr` array that is being written.

use crate::text::MAX_LITERAL_BYTES;

const LINE_WIDTH: usize = 100;

pub(crate) struct Array {
    ty: String,
    name: String,
    items: Vec<String>,
}

impl Array {
    pub(crate) fn new(ty: &str, name: &str) -> Self {
        Self { ty: ty.into(), name: name.into(), items: Vec::new() }
    }

    /// Adds the definition of a whole array to `out`.
    pub(crate) fn define(
        ty: &str,
        name: &str,
        items: impl IntoIterator<Item = impl ToString>,
        out: &mut String,
    ) -> Self {
        let mut array = Self::new(ty, name);
        array.add(items);
        *out += &array.definition();
        array
    }

    /// As [`define`](Self::define), for an array of `char32_t` that a header holds. Clang reads a
    /// literal many times as fast as a list of numbers, and each file of a compiler reads this.
    pub(crate) fn define_packed(name: &str, numbers: &[u32], out: &mut String) -> Self {
        if numbers.is_empty() || 4 * numbers.len() > MAX_LITERAL_BYTES {
            return Self::define("char32_t", name, numbers, out);
        }
        *out += &format!("inline constexpr char32_t {name}[] =");
        for line in numbers.chunks(10) {
            let escapes = String::from_iter(line.iter().map(|number| format!("\\x{number:x}")));
            *out += &format!("\n    U\"{escapes}\"");
        }
        *out += ";\n\n";
        let mut array = Self::new("char32_t", name);
        array.add(numbers);
        array
    }

    /// Adds some items, and gives a pointer to the first.
    pub(crate) fn add(&mut self, items: impl IntoIterator<Item = impl ToString>) -> String {
        let start = self.items.len();
        self.items.extend(items.into_iter().map(|item| item.to_string()));
        self.pointer(start)
    }

    /// Adds some items, and gives a `Span` of them.
    pub(crate) fn add_span(&mut self, items: impl IntoIterator<Item = impl ToString>) -> String {
        let start = self.items.len();
        self.add(items);
        self.span(start)
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// Null if there is no item at `start`.
    pub(crate) fn pointer(&self, start: usize) -> String {
        match start {
            _ if start == self.items.len() => "nullptr".into(),
            0 => self.name.clone(),
            _ => format!("{} + {start}", self.name),
        }
    }

    pub(crate) fn span(&self, start: usize) -> String {
        crate::text::row![self.pointer(start), self.items.len() - start]
    }

    /// C++ has no empty array, so one is left out. Numbers share a line, and structs don't.
    pub(crate) fn definition(&self) -> String {
        if self.items.is_empty() {
            return String::new();
        }
        let mut out = format!("inline constexpr {} {}[] = {{", self.ty, self.name);
        let mut line_start = None;
        for item in &self.items {
            let has_room =
                line_start.is_some_and(|start| out.len() - start + item.len() + 2 <= LINE_WIDTH);
            if !has_room || item.starts_with('{') {
                line_start = Some(out.len() + 1);
                out += "\n   ";
            }
            out.extend([" ", item, ","]);
        }
        out + "\n};\n\n"
    }
}
