//! The report of `policy show`: each effective value with its origin.

use std::fmt::Write;

use serde::Serialize;

use super::{JSON_VERSION, Look, Tone};
use crate::policy::{Options, Origin, PRESETS, Policy};
use crate::text::Masked;

#[derive(Serialize)]
struct Row {
    key: Masked,
    value: Masked,
    origin: Masked,
}

fn rows(policy: &Policy) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |key: String, value: String, origin: Option<&Origin>| {
        let origin = origin.map_or_else(|| PRESETS[0].0.to_owned(), Origin::to_string);
        rows.push(Row { key: Masked::line(&key), value: Masked::line(&value), origin: Masked::line(&origin) });
    };
    add("fail-on".into(), policy.fail_on.value.name().into(), policy.fail_on.origin.as_ref());
    for entry in &policy.reading_entries {
        add(entry.key.clone(), entry.value.clone(), Some(&entry.origin));
    }
    for (id, configured) in &policy.rules {
        let setting = &configured.setting;
        add(id.to_string(), setting.level.value.to_string(), setting.level.origin.as_ref());
        for option in configured.rule.options() {
            let set = setting.options.get(&option.name);
            let origin = set.map_or(configured.defined_at.as_ref(), |set| set.origin.as_ref());
            add(format!("{id} {}", option.name), set.map_or(&option.default, |set| &set.value).to_string(), origin);
        }
        for (paths, adjustment) in &configured.overrides {
            let within = format!("in {}", paths.patterns().join(", "));
            if let Some(level) = &adjustment.level {
                add(id.to_string(), format!("{} {within}", level.value), level.origin.as_ref());
            }
            for (name, option) in Options::iter(&adjustment.options) {
                add(format!("{id} {name}"), format!("{} {within}", option.value), option.origin.as_ref());
            }
        }
        if let Some(lock) = &configured.lock {
            add(id.to_string(), "locked".into(), Some(&lock.origin));
        }
    }
    for waiver in &policy.waivers {
        let limits = [
            ("in", waiver.path.clone()),
            ("for", waiver.subject.clone()),
            ("until", waiver.expires.map(|date| date.to_string())),
        ];
        let limits: String =
            limits.into_iter().filter_map(|(word, limit)| Some(format!(" {word} {}", limit?))).collect();
        add(waiver.rule.clone(), format!("waived{limits}: {}", waiver.reason), Some(&waiver.origin.then("rule")));
    }
    for attempt in &policy.attempts {
        add(attempt.rule.to_string(), format!("no effect: this {}", attempt.what), Some(&attempt.origin));
    }
    rows
}

fn layers(policy: &Policy) -> Vec<Masked> {
    std::iter::once(PRESETS[0].0)
        .chain(policy.layers.iter().map(|layer| layer.path.as_str()))
        .map(Masked::line)
        .collect()
}

pub fn json(policy: &Policy) -> Masked {
    super::json(&serde_json::json!({"version": JSON_VERSION, "layers": layers(policy), "values": rows(policy)}))
}

pub fn human(policy: &Policy, look: Look) -> Masked {
    let rows = rows(policy);
    let width = rows.iter().map(|row| row.key.chars().count()).max().unwrap_or(0);
    let layers: Vec<_> = layers(policy).into_iter().map(Masked::into_string).collect();
    let mut page = format!("{}\n\n", look.wrap(&look.paint(Tone::Strong, "Layers: "), &layers.join(" → ")));
    for Row { key, value, origin } in rows {
        let tone = if &*origin == PRESETS[0].0 { Tone::Faint } else { Tone::Hint };
        let _ = writeln!(page, "{key:width$}  {value:8}  {}", look.paint(tone, origin));
    }
    Masked::document(page)
}
