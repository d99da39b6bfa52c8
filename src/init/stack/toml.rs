//! The few plain values that `init` takes from a TOML manifest. What is written any other way is left unread.

fn table_name(line: &str) -> Option<&str> {
    line.trim().strip_prefix('[')?.split(']').next().map(str::trim)
}

/// Whether there is a table `name`, or one below it.
pub fn has_table(text: &str, name: &str) -> bool {
    let is_within = |own: &str| own.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    text.lines().filter_map(table_name).any(is_within)
}

/// The keys and unparsed values of the first line of each entry in `table`.
pub fn entries<'a>(text: &'a str, table: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let body = text.lines().skip_while(move |line| table_name(line) != Some(table)).skip(1);
    let own = body.take_while(|line| !line.starts_with('[')).filter(|line| !line.trim_start().starts_with('#'));
    own.filter_map(|line| line.split_once('=')).map(|(key, value)| (key.trim().trim_matches('"'), value.trim()))
}

/// The one-line string at `key` in the first of `tables` that has it.
pub fn string(text: &str, tables: &[&str], key: &str) -> Option<String> {
    let (_, value) = tables.iter().flat_map(|table| entries(text, table)).find(|(own, _)| *own == key)?;
    let string = match value.strip_prefix('\'') {
        Some(literal) => literal.split('\'').next()?.to_owned(),
        // A basic string is a JSON string, near enough.
        None => serde_json::Deserializer::from_str(value).into_iter().next()?.ok()?,
    };
    Some(string).filter(|string| !string.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_read_from_its_own_table_only() {
        let text =
            "[lib]\nname = 'inner'\n[package] # main\nname = \"a \\\"b\\\"\" # note\nabout = \"\"\"\nlong\n\"\"\"\n";
        assert_eq!(string(text, &["package"], "name").as_deref(), Some("a \"b\""));
        assert_eq!(string(text, &["lib"], "name").as_deref(), Some("inner"));
        assert_eq!([string(text, &["package"], "about"), string(text, &["lib"], "about")], [None, None]);
    }
}
