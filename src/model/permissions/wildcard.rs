//! The wildcards of command, name and domain rules.

/// `*` is any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = parts.next().and_then(|first| text.strip_prefix(first)) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    let rest = parts.try_fold(rest, |rest, part| rest.find(part).map(|at| &rest[at + part.len()..]));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// The words before a closing `:*`, or before a closing ` *` that is the only wildcard. Such a rule matches them bare too.
pub fn prefix(pattern: &str) -> Option<&str> {
    pattern.strip_suffix(":*").or_else(|| pattern.strip_suffix(" *").filter(|prefix| !prefix.contains('*')))
}

pub fn command_matches(pattern: &str, command: &str) -> bool {
    match prefix(pattern) {
        Some(prefix) => command.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')),
        None => matches(pattern, command),
    }
}

pub fn domain_matches(specifier: &str, address: &str) -> bool {
    let tidy = |host: &str| host.trim_end_matches('.').to_ascii_lowercase();
    let authority =
        address.split_once("://").map_or(address, |(_, rest)| rest).split(['/', '?', '#']).next().unwrap_or_default();
    let host = tidy(authority.rsplit('@').next().unwrap_or_default().split(':').next().unwrap_or_default());
    let Some(pattern) = specifier.strip_prefix("domain:").map(tidy) else { return false };
    let (labels, has_subdomains) = pattern.strip_prefix("*.").map_or((&pattern[..], false), |rest| (rest, true));
    let (wanted, found) = (labels.split('.').count(), host.split('.').count());
    let fits = labels.rsplit('.').zip(host.rsplit('.')).all(|(pattern, label)| matches(pattern, label));
    pattern == "*" || (fits && if has_subdomains { found > wanted } else { found == wanted })
}
