//! The few plain values that `init` takes from a TOML manifest. One that does not parse has none.

use ::toml::{Table, Value};

fn table(text: &str, name: &str) -> Option<Table> {
    name.split('.').try_fold(text.parse::<Table>().ok()?, |mut table, key| table.remove(key)?.try_into().ok())
}

/// Whether there is a table `name`, or one below it.
pub fn has_table(text: &str, name: &str) -> bool {
    table(text, name).is_some()
}

pub fn keys(text: &str, name: &str) -> Vec<String> {
    table(text, name).into_iter().flatten().map(|(key, _)| key).collect()
}

/// The string at `key` in the first of `tables` that has one.
pub fn string(text: &str, tables: &[&str], key: &str) -> Option<String> {
    let string = |name: &&str| table(text, name)?.get(key).and_then(Value::as_str).map(|it| it.trim().to_owned());
    tables.iter().find_map(string).filter(|string| !string.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_read_from_its_own_table_only() {
        let text = "[lib]\nname = 'inner'\n[package]\nabout = \"\"\"\nlong\n\"\"\"\n";
        assert_eq!(string(text, &["package", "lib"], "name").as_deref(), Some("inner"));
        assert_eq!([string(text, &["package"], "about"), string(text, &["lib"], "about")], [Some("long".into()), None]);
    }
}
