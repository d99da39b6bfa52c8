//! Where a value of a policy was written.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::error::Error;
use crate::text::{Place, Source};
use crate::yaml;

/// A route of keys and indices into a policy file. Its position is worked out only if someone asks.
#[derive(Clone, Debug)]
pub struct Origin(Arc<Step>);

#[derive(Debug)]
struct Step {
    source: Arc<Source>,
    above: Option<(Origin, String)>,
    place: OnceLock<Place>,
}

#[derive(Clone, Debug)]
pub struct Sourced<T> {
    pub value: T,
    /// `None` for a default.
    pub origin: Option<Origin>,
}

impl Origin {
    pub fn file(source: Arc<Source>) -> Self {
        Self(Arc::new(Step { source, above: None, place: OnceLock::new() }))
    }

    pub fn at(place: Place) -> Self {
        Self(Arc::new(Step { source: place.source.clone(), above: None, place: place.into() }))
    }

    pub fn then(&self, step: impl ToString) -> Self {
        Self(Arc::new(Step {
            source: self.0.source.clone(),
            above: Some((self.clone(), step.to_string())),
            place: OnceLock::new(),
        }))
    }

    /// Each item of the list that stands here, with its origin.
    pub fn of_each<'a, T>(&self, items: &'a [T]) -> impl Iterator<Item = (&'a T, Self)> + use<'a, T> {
        let list = self.clone();
        items.iter().enumerate().map(move |(index, item)| (item, list.then(index)))
    }

    pub fn holding<T>(&self, value: T) -> Sourced<T> {
        Sourced { value, origin: Some(self.clone()) }
    }

    pub fn path(&self) -> &str {
        &self.0.source.path
    }

    pub fn place(&self) -> Place {
        let find = || {
            let steps = std::iter::successors(self.0.above.as_ref(), |(above, _)| above.0.above.as_ref());
            let mut route: Vec<_> = steps.map(|(_, step)| step.clone()).collect();
            route.reverse();
            if route.is_empty() { self.0.source.top() } else { yaml::find(&self.0.source, &route) }
        };
        self.0.place.get_or_init(find).clone()
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.place())
    }
}

/// `path:line`
impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place().fmt(formatter)
    }
}
