//! URLs in users' text. Markdown takes a backslash in one as a part of the address.
//!
//! The macro runs this in every user's build, where linkify would add over 5% to a cold one.

/// The URL that `text` starts with, without the punctuation of the sentence around it.
pub(super) fn at_start(text: &str) -> Option<&str> {
    let starts_with =
        |start: &&str| text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    let start = ["https://", "http://", "ftp://", "www."].into_iter().find(starts_with)?;
    if !text[start.len()..].starts_with(char::is_alphanumeric) {
        return None;
    }
    let (mut parentheses, mut brackets) = (0, 0);
    let end = text.find(|c: char| {
        parentheses += i32::from(c == '(') - i32::from(c == ')');
        brackets += i32::from(c == '[') - i32::from(c == ']');
        let is_part = c.is_alphanumeric() || c.is_ascii_graphic() && !"<>\"`\\|".contains(c);
        !is_part || parentheses < 0 || brackets < 0
    });
    Some(text[..end.unwrap_or(text.len())].trim_end_matches(|c| "?!.,:;'*_~".contains(c)))
}

/// Writes `url` as it is, where no renderer would misread it, and otherwise as an explicit link.
pub(super) fn write(url: &str, following: &str, escaped: &mut String) {
    // A bare link runs on to the next space, over any backslash.
    let ends_clearly =
        following.chars().take_while(|c| *c != ' ').all(|c| "?!.,:;'\")".contains(c));
    if ends_clearly && !has_markup(url) {
        escaped.push_str(url);
    } else if url[..4].eq_ignore_ascii_case("www.") {
        // `![` would start an image.
        if escaped.ends_with('!') {
            escaped.insert(escaped.len() - 1, '\\');
        }
        escaped.push('[');
        for c in url.chars() {
            escaped.extend(c.is_ascii_punctuation().then_some('\\').into_iter().chain([c]));
        }
        escaped.extend(["](<http://", url, ">)"]);
    } else {
        escaped.extend(["<", url, ">"]);
    }
}

/// Whether a renderer that knows no bare links, such as rustdoc, could take a part as markup.
fn has_markup(url: &str) -> bool {
    let is_entity_possible = url.contains(';');
    url.char_indices().any(|(at, c)| {
        // Such a mark can only open emphasis, which nothing in the text closes.
        let is_before_word = url[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        match c {
            '_' => !is_before_word,
            '~' => !is_before_word || !url[..at].ends_with('/'),
            '&' => is_entity_possible,
            _ => "*[]$".contains(c),
        }
    })
}
