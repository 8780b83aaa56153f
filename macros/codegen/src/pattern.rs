//! The patterns of command-line flags, such as `-f[no-]{kebab-name}` and `-I(| ){DIR}`.

use attrium_engine::wording::Quoted;

use crate::ident::snake_case;

/// The most spellings that a pattern may have for one name.
const MAX_SPELLINGS: usize = 256;

#[derive(Clone, Debug)]
pub struct Pattern {
    parts: Vec<Part>,
    pub hole: Option<Hole>,
}

/// Where a flag's value goes.
#[derive(Clone, Debug, Default)]
pub struct Hole {
    pub label: Option<String>,
    /// Whether a list or a set splits the value at commas.
    pub splits: bool,
    pub is_bool: bool,
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Name(Case),
    /// `(a|b)`, whose alternatives hold only text and names.
    Choice(Vec<Vec<Part>>),
    /// `[a|b]`.
    Negation(Vec<String>),
}

#[derive(Clone, Copy, Debug)]
enum Case {
    AsWritten,
    Kebab,
    Snake,
}

impl Pattern {
    /// An error says what is wrong, as a clause whose subject is the pattern.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if text.contains(|c: char| c != ' ' && (c.is_whitespace() || c.is_control())) {
            return Err("has white space other than a space".into());
        }
        let (mut rest, mut parts) = (text, Vec::new());
        let hole = loop {
            parts.append(&mut plain_parts(&mut rest));
            match rest.chars().next() {
                None => break None,
                Some('(') => parts.push(choice(&mut rest)?),
                Some('[') => parts.push(negation(&mut rest)?),
                Some('{') => break Some(hole(rest)?),
                Some(c) => return Err(format!("has a `{c}` outside any mark")),
            }
        };
        let pattern = Self { parts, hole };
        pattern.check_spellings()?;
        Ok(pattern)
    }

    fn check_spellings(&self) -> Result<(), String> {
        if self.parts.iter().filter(|part| matches!(part, Part::Negation(_))).count() > 1 {
            return Err("has brackets twice".into());
        }
        let ways = self.parts.iter().map(|part| part.alternatives("").len());
        if ways.fold(1, usize::saturating_mul) > MAX_SPELLINGS {
            return Err(format!("has more spellings than the limit of {MAX_SPELLINGS}"));
        }
        for (head, _) in self.heads("name") {
            if !head.starts_with(['-', '/', '+']) {
                return Err("must start with `-`, `/` or `+`".into());
            }
            if head.starts_with("- ") || head.starts_with("-- ") {
                return Err("spells `-` or `--`, which are never flags".into());
            }
            if head.contains("  ") {
                return Err("has a space that starts no argument".into());
            }
        }
        Ok(())
    }

    pub fn has_brackets(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Negation(_)))
    }

    pub fn has_name(&self) -> bool {
        self.parts.iter().any(Part::has_name)
    }

    /// The head of each spelling for `name`, first alternatives first, and whether it is negated.
    pub(crate) fn heads(&self, name: &str) -> Vec<(String, bool)> {
        let mut heads = vec![(String::new(), false)];
        for part in &self.parts {
            let (alternatives, mut longer) = (part.alternatives(name), Vec::new());
            if let [(text, _)] = &alternatives[..] {
                heads.iter_mut().for_each(|(head, _)| head.push_str(text));
                continue;
            }
            for (head, was_negated) in &heads {
                for (text, is_negated) in &alternatives {
                    longer.push((format!("{head}{text}"), *was_negated || *is_negated));
                }
            }
            heads = longer;
        }
        if self.hole.is_none() {
            for (head, _) in &mut heads {
                head.push(' ');
            }
        }
        heads
    }

    /// The text before the hole as help shows it, with first alternatives and any brackets.
    pub fn usage(&self, name: &str) -> String {
        let shown = |part: &Part| match part {
            Part::Negation(texts) => format!("[{}]", texts[0]),
            _ => part.alternatives(name).swap_remove(0).0,
        };
        self.parts.iter().map(shown).collect()
    }
}

impl Part {
    fn has_name(&self) -> bool {
        match self {
            Self::Name(_) => true,
            Self::Choice(alternatives) => alternatives.iter().flatten().any(Self::has_name),
            Self::Text(_) | Self::Negation(_) => false,
        }
    }

    /// Each text that it stands for, and whether that negates.
    fn alternatives(&self, name: &str) -> Vec<(String, bool)> {
        let text = match self {
            Self::Text(text) => text.clone(),
            Self::Name(Case::AsWritten) => name.into(),
            Self::Name(Case::Snake) => snake_case(name),
            Self::Name(Case::Kebab) => snake_case(name).replace('_', "-"),
            Self::Choice(alternatives) => {
                let only = |part: &Self| part.alternatives(name).swap_remove(0).0;
                let joined = |parts: &Vec<Self>| (parts.iter().map(only).collect(), false);
                return alternatives.iter().map(joined).collect();
            }
            Self::Negation(texts) => {
                let negated = texts.iter().map(|text| (text.clone(), true));
                return [(String::new(), false)].into_iter().chain(negated).collect();
            }
        };
        vec![(text, false)]
    }
}

const PUNCTUATION: [char; 7] = ['(', '|', ')', '[', ']', '{', '}'];
const NAME_MARKS: [(&str, Case); 3] =
    [("{name}", Case::AsWritten), ("{kebab-name}", Case::Kebab), ("{snake_name}", Case::Snake)];

/// Takes text and names from the start of `rest`.
fn plain_parts(rest: &mut &str) -> Vec<Part> {
    let mut parts = Vec::new();
    loop {
        let (text, after) = rest.split_at(rest.find(PUNCTUATION).unwrap_or(rest.len()));
        parts.push(Part::Text(text.into()));
        *rest = after;
        let Some(&(mark, case)) = NAME_MARKS.iter().find(|(mark, _)| rest.starts_with(mark)) else {
            return parts;
        };
        parts.push(Part::Name(case));
        *rest = &rest[mark.len()..];
    }
}

fn choice(rest: &mut &str) -> Result<Part, String> {
    let mut alternatives = Vec::new();
    loop {
        *rest = &rest[1..];
        alternatives.push(plain_parts(rest));
        match rest.chars().next() {
            Some('|') => {}
            Some(')') => break,
            Some(c) => {
                return Err(format!("has a `{c}` in parentheses, which hold text and names"));
            }
            None => return Err("has no closing `)`".into()),
        }
    }
    *rest = &rest[1..];
    Ok(Part::Choice(alternatives))
}

fn negation(rest: &mut &str) -> Result<Part, String> {
    let (inside, after) = rest[1..].split_once(']').ok_or("has no closing `]`")?;
    let is_plain =
        |text: &str| !text.is_empty() && !text.contains(PUNCTUATION) && !text.contains(' ');
    if !inside.split('|').all(is_plain) {
        return Err("has something other than plain text in brackets".into());
    }
    *rest = after;
    Ok(Part::Negation(inside.split('|').map(String::from).collect()))
}

fn hole(rest: &str) -> Result<Hole, String> {
    let (inside, after) = rest[1..].split_once('}').ok_or("has no closing `}`")?;
    let label = inside.strip_suffix(',').unwrap_or(inside);
    let is_label = label.starts_with(char::is_uppercase) && !label.contains(PUNCTUATION);
    if inside != "bool" && !label.is_empty() && !is_label {
        return Err(format!(
            "has the unknown mark {}; a name is `{{name}}`, `{{kebab-name}}` or `{{snake_name}}`, and a label starts with a capital",
            Quoted(&rest[..inside.len() + 2])
        ));
    }
    if !after.is_empty() {
        return Err("has more after its hole, which must come last".into());
    }
    let splits = label != inside;
    Ok(Hole { label: is_label.then(|| label.into()), splits, is_bool: inside == "bool" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heads(pattern: &str) -> Vec<String> {
        let heads = Pattern::parse(pattern).unwrap().heads("UnrollLimit");
        heads.into_iter().map(|(head, _)| head).collect()
    }

    #[test]
    fn first_alternatives_come_first() {
        let all = ["-C unroll_limit=", "-C x=", "-Cunroll_limit=", "-Cx="];
        assert_eq!(heads("-C( |)({snake_name}|x)={N}"), all);
    }

    #[test]
    fn a_head_without_a_hole_ends_its_argument() {
        assert_eq!(heads("-f[no-]{kebab-name}"), ["-funroll-limit ", "-fno-unroll-limit "]);
    }

    #[test]
    fn each_malformed_pattern_is_refused() {
        let malformed = [
            "", "x", "(-|)x", "-", "--", "-- {}", "-a ", "-a  b", "-a\tb", "-(a", "-a)", "-a|b",
            "-((a))", "-({})", "-[a", "-[]a", "-[a][b]", "-[a b]", "-{", "-{x}", "-{}a",
            "-{bool,}",
        ];
        for pattern in malformed {
            assert!(Pattern::parse(pattern).is_err(), "{pattern:?}");
        }
    }

    #[test]
    fn a_huge_product_is_refused_before_it_is_expanded() {
        assert!(Pattern::parse(&format!("-x{}", "(a|b)".repeat(200))).is_err());
    }
}
