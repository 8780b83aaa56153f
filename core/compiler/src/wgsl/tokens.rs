//! Just enough of WGSL's tokens for what is done before naga reads the text.

/// Each word, number and sign, with its offset. An operator of two signs is two tokens.
pub(super) fn tokens(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = source;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_blank);
            let Some(length) = comment_length(rest) else { break };
            rest = &rest[length..];
        }
        let (start, first) = (source.len() - rest.len(), rest.chars().next()?);
        let goes_on = |c| is_in_word(c) || (c == '.' && first.is_ascii_digit());
        let length = if is_in_word(first) { rest.find(|c| !goes_on(c)) } else { Some(1) };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some((start, token))
    })
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => {
            let is_line_end = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
            Some(text.find(is_line_end).unwrap_or(text.len()))
        }
        [b'/', b'*', ..] => {
            let (mut at, mut depth) = (2, 1);
            while depth > 0 && at < text.len() {
                (at, depth) = match text.as_bytes()[at..] {
                    [b'/', b'*', ..] => (at + 2, depth + 1),
                    [b'*', b'/', ..] => (at + 2, depth - 1),
                    _ => (at + 1, depth),
                };
            }
            Some(at)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_and_blanks_part_tokens() {
        let tokens = super::tokens("é_1.x/* /* ; */ é */1.5f\u{2028}// ;\r<<");
        let texts: Vec<_> = tokens.map(|(_, text)| text).collect();
        assert_eq!(texts, ["é_1", ".", "x", "1.5f", "<", "<"]);
    }
}
