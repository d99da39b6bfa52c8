//! id: acme/approved-hosts
//! level: error
//! summary: The agent may fetch only from approved hosts.
//! options: {hosts: [docs.python.org, developer.mozilla.org, "*.acme.example"]}
//! tighter: {hosts: lower}
//!
//! A page that the agent fetches can give it instructions. Ask the security team to add a host.
fn check(harness, options) {
    for rule in harness.permissions.allow {
        if rule.tool != "WebFetch" {
            continue;
        }
        let host = if rule.specifier == () { "*" } else { rule.specifier.sub_string("domain:".len()) };
        if !options.hosts.some(|approved| glob_matches(host, approved)) {
            report(rule, `${rule} is not on the list of approved hosts`, `Delete it, or use one of ${options.hosts}.`);
        }
    }
}
