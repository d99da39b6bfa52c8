//! The two kinds of model value that a script holds. Both are shared, so passing one copies nothing.

use std::any::Any;
use std::sync::Arc;

use rhai::{Dynamic, INT};
use serde_json::Value;

use crate::finding::Location;
use crate::model::json::{self, Json};
use crate::text::{Masked, did_you_mean, listed};

/// A property of a [`View`]: its name, what it is, and how to get it.
pub type Property<T> = (&'static str, &'static str, fn(&Arc<T>) -> Dynamic);

/// A part of the model as scripts see it. `model` and the manual are made from the same table.
pub trait View: Sized + Send + Sync + 'static {
    const NAME: &'static str;
    const PROPERTIES: &'static [Property<Self>];
    /// Properties that only repeat others, and that `model` leaves out.
    const REPEATED: &'static [&'static str] = &[];

    /// Where a finding about it stands.
    fn location(&self) -> Location;

    /// What a finding about it has as its subject.
    fn subject(&self) -> Option<Arc<str>> {
        None
    }

    /// The string that it compares and prints as.
    fn text(&self) -> Option<&str> {
        None
    }

    /// What `get(key)` looks into.
    fn json(&self) -> Option<&Json> {
        None
    }
}

/// A [`View`] of any type.
pub trait AnyView: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn property_names(&self, with_repeated: bool) -> Vec<&'static str>;
    fn property(self: Arc<Self>, name: &str) -> Option<Dynamic>;
    fn location(&self) -> Location;
    fn subject(&self) -> Option<Arc<str>>;
    fn text(&self) -> Option<&str>;
    fn json(&self) -> Option<&Json>;
}

impl<T: View> AnyView for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn property_names(&self, with_repeated: bool) -> Vec<&'static str> {
        T::PROPERTIES
            .iter()
            .map(|(name, ..)| *name)
            .filter(|name| with_repeated || !T::REPEATED.contains(name))
            .collect()
    }

    fn property(self: Arc<Self>, name: &str) -> Option<Dynamic> {
        T::PROPERTIES.iter().find(|(own, ..)| *own == name).map(|(.., get)| get(&self))
    }

    fn location(&self) -> Location {
        View::location(self)
    }

    fn subject(&self) -> Option<Arc<str>> {
        View::subject(self)
    }

    fn text(&self) -> Option<&str> {
        View::text(self)
    }

    fn json(&self) -> Option<&Json> {
        View::json(self)
    }
}

#[derive(Clone)]
pub struct Object(pub Arc<dyn AnyView>);

impl Object {
    pub fn property(&self, name: &str) -> Result<Dynamic, String> {
        self.0.clone().property(name).ok_or_else(|| {
            let known = self.0.property_names(true);
            let help =
                did_you_mean(name, known.iter().copied()).unwrap_or_else(|| format!("It has: {}.", listed(&known, 30)));
            let own_keys =
                self.0.json().map(|_| format!(" A key of its JSON is `.get(\"{name}\")`.")).unwrap_or_default();
            format!("`{name}` is no property of {}. {help}{own_keys}", self.0.name())
        })
    }

    pub fn text(&self) -> String {
        let described =
            || format!("{} {}", self.0.name(), self.0.subject().as_deref().unwrap_or(self.0.location().path()));
        self.0.text().map_or_else(described, str::to_owned)
    }
}

/// A read-only list whose items are made as they are asked for.
#[derive(Clone)]
pub struct List {
    pub length: usize,
    item: Arc<dyn Fn(usize) -> Dynamic + Send + Sync>,
}

impl List {
    pub fn get(&self, index: usize) -> Dynamic {
        (self.item)(index)
    }
}

impl IntoIterator for List {
    type Item = Dynamic;
    type IntoIter = Box<dyn Iterator<Item = Dynamic>>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new((0..self.length).map(move |index| self.get(index)))
    }
}

pub fn object(view: impl View) -> Dynamic {
    shared(&Arc::new(view))
}

pub fn shared<T: View>(view: &Arc<T>) -> Dynamic {
    Dynamic::from(Object(view.clone()))
}

/// A list of `length` items that `item` makes from `owner`.
pub fn list<T: Send + Sync + 'static>(owner: &Arc<T>, length: usize, item: fn(&Arc<T>, usize) -> Dynamic) -> Dynamic {
    let owner = owner.clone();
    Dynamic::from(List { length, item: Arc::new(move |index| item(&owner, index)) })
}

/// A list of few items, made at once.
pub fn collected(items: impl IntoIterator<Item = Dynamic>) -> Dynamic {
    let items = Arc::new(items.into_iter().collect::<Vec<_>>());
    list(&items, items.len(), |items, index| items[index].clone())
}

pub fn string(text: &str) -> Dynamic {
    text.into()
}

pub fn number(count: usize) -> Dynamic {
    (count as INT).into()
}

/// `()` for `None`.
pub fn optional(value: Option<impl Into<Dynamic>>) -> Dynamic {
    value.map_or(Dynamic::UNIT, Into::into)
}

pub fn from_json(json: &Json) -> Dynamic {
    match &json.value {
        json::Value::Null => Dynamic::UNIT,
        json::Value::Bool(flag) => (*flag).into(),
        json::Value::Number(digits) => digits.parse::<INT>().map_or_else(|_| optional(json.as_number()), Dynamic::from),
        json::Value::String(text) => string(text),
        json::Value::Array(items) => Dynamic::from_array(items.iter().map(from_json).collect()),
        json::Value::Object(members) => {
            Dynamic::from_map(members.iter().map(|it| ((*it.key).into(), from_json(&it.value))).collect())
        }
    }
}

pub fn from_serde(value: &Value) -> Dynamic {
    rhai::serde::to_dynamic(value).unwrap_or_default()
}

/// Writes a value as masked JSON, item by item.
pub struct AsJson(pub Dynamic);

impl serde::Serialize for AsJson {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(object) = self.0.read_lock::<Object>() {
            let names = object.0.property_names(false).into_iter();
            serializer.collect_map(names.map(|name| (name, Self(object.property(name).unwrap_or_default()))))
        } else if let Some(list) = self.0.read_lock::<List>() {
            serializer.collect_seq(list.clone().into_iter().map(Self))
        } else if let Ok(text) = self.0.as_immutable_string_ref() {
            Masked::block(&text).serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}
