//! The checks that every service passes on its way into the catalog, whatever its format.

use std::borrow::Cow;

use crate::credentials::names_secret;
use crate::{Attribute, Schema, Service, without_credentials};

const LONGEST_ID: usize = 512;
const LONGEST_LABEL: usize = 2_000;
const LONGEST_DESCRIPTION: usize = 20_000;
/// How many of a specification's tags or folders become its tags.
pub(super) const MOST_TAGS: usize = 50;
pub(super) const MOST_OPERATIONS: usize = 50_000;
/// For a service's categories, tags and attributes, each.
const MOST_LABELS: usize = 500;

/// Makes a service fit to store and says what it took out, or says why the service cannot be stored.
pub(super) fn service(service: &mut Service) -> Result<Vec<String>, String> {
    check(service)?;
    let mut cleaner = Cleaner::default();
    cleaner.label(&mut service.name);
    cleaner.prose(&mut service.description);
    let Service { url, provider, kind, endpoint, auth, version, .. } = service;
    [url, provider, kind, endpoint, auth, version].into_iter().for_each(|label| cleaner.optional(label));
    for labels in [&mut service.categories, &mut service.tags] {
        labels.iter_mut().for_each(|label| cleaner.label(label));
        labels.retain(|label| !label.is_empty());
    }
    service.attributes.retain(|name, value| {
        let Attribute::Text(text) = value else { return true };
        cleaner.prose(text);
        cleaner.found_credential |= names_secret(name);
        !names_secret(name)
    });
    for operation in &mut service.operations {
        cleaner.label(&mut operation.name);
        cleaner.prose(&mut operation.description);
        cleaner.optional(&mut operation.path);
        for parameter in operation.inputs.iter_mut().chain(&mut operation.outputs) {
            cleaner.label(&mut parameter.name);
            cleaner.prose(&mut parameter.description);
        }
    }
    if service.name.is_empty() {
        return Err("it has no name".to_owned());
    }
    let notes = [
        (cleaner.found_credential, "what looks like a credential was left out"),
        (cleaner.cut, "overlong text was cut"),
    ];
    Ok(notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| format!("{:?}: {note}", service.name)).collect())
}

fn check(service: &Service) -> Result<(), String> {
    let inputs = service.operations.iter().flat_map(|operation| operation.inputs.iter().chain(&operation.outputs));
    let labels = service.categories.len().max(service.tags.len()).max(service.attributes.len());
    Err(match &service.id {
        id if id.trim().is_empty() && !service.name.trim().is_empty() => "its id is empty".to_owned(),
        id if id.contains(char::is_control) => "its id holds a control character".to_owned(),
        id if id.chars().count() > LONGEST_ID => format!("its id is over the limit of {LONGEST_ID} characters"),
        _ if service.operations.len() > MOST_OPERATIONS => {
            format!("it is over the limit of {MOST_OPERATIONS} operations")
        }
        _ if labels > MOST_LABELS => format!("it is over the limit of {MOST_LABELS} categories, tags or attributes"),
        _ if !inputs.filter_map(|input| input.schema.as_ref()).all(Schema::is_object) => {
            "a `schema` is not an object".to_owned()
        }
        _ => return Ok(()),
    })
}

#[derive(Default)]
struct Cleaner {
    found_credential: bool,
    cut: bool,
}

impl Cleaner {
    fn optional(&mut self, label: &mut Option<String>) {
        label.iter_mut().for_each(|label| self.label(label));
        label.take_if(|label| label.is_empty());
    }

    fn label(&mut self, text: &mut String) {
        self.clean(text, LONGEST_LABEL, char::is_control);
    }

    fn prose(&mut self, text: &mut String) {
        if text.contains('\r') {
            *text = text.replace("\r\n", "\n");
        }
        self.clean(text, LONGEST_DESCRIPTION, |letter| letter.is_control() && letter != '\n');
    }

    fn clean(&mut self, text: &mut String, longest: usize, unwanted: fn(char) -> bool) {
        if text.contains(unwanted) || text.trim().len() < text.len() {
            *text = text.replace(unwanted, " ").trim().to_owned();
        }
        if let Cow::Owned(safe) = without_credentials(text) {
            self.found_credential |= safe != *text;
            *text = safe;
        }
        if text.len() > longest
            && let Some((end, _)) = text.char_indices().nth(longest)
        {
            text.truncate(end);
            self.cut = true;
        }
    }
}
