//! `enable`, `requires` and `diagnostic`, and attributes.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::wgsl::ast::{Attribute, Filter, List};
use crate::wgsl::lexer::{Keyword, Kind};
use crate::wgsl::{Outcome, did_you_mean, invalid, unsupported};
use crate::{Diagnostic, Span};

/// What these bring beyond compute shaders is "not supported" where it is used.
const ENABLE_EXTENSIONS: [&str; 19] = [
    "attrium_attributes",
    "f16",
    "subgroups",
    "subgroup_size_control",
    "clip_distances",
    "dual_source_blending",
    "primitive_index",
    "draw_index",
    "wgpu_f64",
    "wgpu_int16",
    "wgpu_binding_array",
    "wgpu_cooperative_matrix",
    "wgpu_debug_printf",
    "wgpu_mesh_shader",
    "wgpu_per_vertex",
    "wgpu_ray_query",
    "wgpu_ray_query_vertex_return",
    "wgpu_ray_tracing_invocation_reorder",
    "wgpu_ray_tracing_pipeline",
];

const LANGUAGE_EXTENSIONS: [&str; 13] = [
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

const UNSUPPORTED_EXTENSIONS: [&str; 4] =
    ["atomic_vec2u_min_max", "buffer_view", "multisampled_array_textures", "texel_buffers"];

/// The rules that `diagnostic` has named for one piece of text, each with its severity.
pub(super) type Rules<'s> = FxHashMap<[&'s str; 2], &'s str>;

pub(super) const MISPLACED_DIAGNOSTIC: &str = "`@diagnostic` belongs on a function or a statement";

impl<'s> Parser<'s> {
    pub(super) fn directives(&mut self) -> Outcome {
        let mut rules = Rules::default();
        loop {
            if self.eat_keyword(Keyword::Enable) {
                self.extensions("enable", &ENABLE_EXTENSIONS)?;
            } else if self.eat_keyword(Keyword::Requires) {
                self.extensions("requires", &LANGUAGE_EXTENSIONS)?;
            } else if self.eat_keyword(Keyword::Diagnostic) {
                self.diagnostic(&mut rules, true)?;
                self.expect(b';')?;
            } else {
                self.tree.filters.extend(filter_of(&rules).map(|filter| (0, filter)));
                return Ok(());
            }
        }
    }

    fn text_of_word(&mut self) -> Outcome<(&'s str, Span)> {
        self.word().map(|name| (self.tree.symbols[name.symbol.0 as usize], name.span))
    }

    fn extensions(&mut self, directive: &str, known: &[&str]) -> Outcome {
        if self.peek() == Kind::Sign(b';') {
            return self.expected("the name of an extension");
        }
        self.separated(Kind::Sign(b';'), ';', |this| {
            let (name, span) = this.text_of_word()?;
            if UNSUPPORTED_EXTENSIONS.contains(&name) {
                return unsupported(span, format!("the extension `{name}`"));
            }
            if !known.contains(&name) {
                let hint = did_you_mean(name, known.iter().copied());
                let fault = format!("`{name}` is no extension that `{directive}` can name{hint}");
                return invalid(span, fault);
            }
            if !this.tree.enabled.contains(&name) {
                this.tree.enabled.push(name);
            }
            Ok(())
        })
    }

    /// What follows the word `diagnostic`. A directive may repeat another, but an attribute not.
    fn diagnostic(&mut self, rules: &mut Rules<'s>, may_repeat: bool) -> Outcome {
        self.expect(b'(')?;
        let (severity, span) = self.text_of_word()?;
        if !["error", "warning", "info", "off"].contains(&severity) {
            return invalid(
                span,
                format!("a severity is `error`, `warning`, `info` or `off`, not `{severity}`"),
            );
        }
        self.expect(b',')?;
        let (first, span) = self.text_of_word()?;
        let second = if self.eat_sign(b'.') { self.text_of_word()?.0 } else { "" };
        if second.is_empty() && !["derivative_uniformity", "subgroup_uniformity"].contains(&first) {
            let warning = Diagnostic::warning(format!("WGSL has no rule `{first}`"));
            self.tree.warnings.push(warning.at(span));
        }
        if let Some(other) = rules.insert([first, second], severity)
            && (other != severity || !may_repeat)
        {
            return invalid(span, format!("this rule has the severity `{other}` here already"));
        }
        self.eat_sign(b',');
        self.expect(b')')
    }

    /// Runs `parse` for text to which `rules` apply.
    pub(super) fn under<T>(
        &mut self,
        rules: &Rules<'_>,
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let Some(filter) = filter_of(rules) else { return parse(self) };
        let start = self.span().range().start;
        let outer = self.tree.filter_at(start);
        self.tree.filters.push((start, filter));
        let parsed = parse(self)?;
        self.tree.filters.push((self.span().range().start, outer));
        Ok(parsed)
    }

    /// It adds each `@diagnostic` to `rules`, and refuses one if there are none to add to.
    pub(super) fn attributes(
        &mut self,
        mut rules: Option<&mut Rules<'s>>,
    ) -> Outcome<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.eat_sign(b'@') {
            let span = self.span();
            if !self.eat_keyword(Keyword::Diagnostic) {
                attributes.push(self.attribute()?);
            } else if let Some(rules) = &mut rules {
                self.diagnostic(rules, false)?;
            } else {
                return invalid(span, MISPLACED_DIAGNOSTIC);
            }
        }
        Ok(attributes)
    }

    /// What follows an `@`.
    fn attribute(&mut self) -> Outcome<Attribute> {
        let name = self.word()?;
        if self.tree[name.symbol] == *"attr" {
            return Ok(Attribute { name, arguments: self.attr_arguments(name.span)? });
        } else if !self.eat_sign(b'(') {
            return Ok(Attribute { name, arguments: List::default() });
        }
        if self.peek() == Kind::Sign(b')') {
            return invalid(name.span, "an attribute's parentheses can't be empty");
        }
        let used = self.tree.uses.len();
        let arguments = self.list(Kind::Sign(b')'), ')')?;
        // The arguments of these are words of their own, which no declaration can hide.
        if matches!(&self.tree[name.symbol], "builtin" | "interpolate") {
            self.tree.uses.truncate(used);
        }
        Ok(Attribute { name, arguments })
    }

    /// Runs `parse` under the `@diagnostic` attributes that come first, if any do.
    pub(super) fn filtered<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        use Keyword::{For, If, Loop, Switch, While};
        if self.peek() != Kind::Sign(b'@') {
            return parse(self);
        }
        let mut rules = Rules::default();
        if let Some(other) = self.attributes(Some(&mut rules))?.first() {
            return invalid(other.name.span, "a statement takes no attribute but `@diagnostic`");
        }
        match self.peek() {
            Kind::Sign(b'{') | Kind::Keyword(For | If | Loop | Switch | While) => {
                self.under(&rules, parse)
            }
            _ => self.expected("a block, or a statement that has one"),
        }
    }
}

/// Compute shaders have no derivatives, so only one rule matters.
fn filter_of(rules: &Rules<'_>) -> Option<Filter> {
    Some(match *rules.get(&["subgroup_uniformity", ""])? {
        "error" => Filter::Error,
        "off" => Filter::Off,
        _ => Filter::Warning,
    })
}
