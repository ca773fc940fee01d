//! The editable format: a goal, then one topic a line, indented below its parent.
//!
//! ```text
//! goal: find a place to stay
//!
//! Hotels | also: Inns; Motels | field: Room = Single; Double
//!   Budget hotels | ask: Is a low price what matters most?
//! ```

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::formats::{Position, Unreadable};

use super::rows;
use crate::curation::{GoalOntology, MOST_TOPICS, extend_distinct};
use crate::{Field, Ontology, Origin, Topic};

const MOST_LEVELS: usize = 32;
const LONGEST_TEXT: usize = 256;
const MOST_VALUES: usize = 1_000;
const TAB_WIDTH: usize = 4;

/// Reads the editable format.
pub fn read_text(text: &str) -> Result<GoalOntology, Unreadable> {
    let mut reader = Reader::default();
    for (line, content) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        reader.read(line, content).map_err(|fault| Unreadable::at(Position::Line(line), fault))?;
    }
    let Reader { mut ontology, link_lines, .. } = reader;
    let fail = |line, fault: &str| Err(Unreadable::at(Position::Line(line), fault));
    if ontology.draft.topics.is_empty() {
        return fail(1, "the file lists no topics");
    }
    if let Some(link) = ontology.draft.break_cycles().first() {
        return fail(link_lines[link], &format!("{:?} ends up below itself", ontology.draft.topics[&link.1].label));
    }
    if rows(&Ontology::new(ontology.draft.clone())).any(|row| row.depth >= MOST_LEVELS) {
        return fail(1, &format!("topics are nested more than {MOST_LEVELS} deep"));
    }
    Ok(ontology)
}

#[derive(Default)]
struct Reader {
    ontology: GoalOntology,
    /// The indentation and id of each topic that the next line could be below.
    above: Vec<(usize, String)>,
    link_lines: FxHashMap<(String, String), usize>,
}

impl Reader {
    fn read(&mut self, line: usize, content: &str) -> Result<(), String> {
        let body = content.trim();
        if body.is_empty() || body.starts_with('#') {
            return Ok(());
        }
        if let Some(control) = body.chars().find(|letter| letter.is_control() && *letter != '\t') {
            return Err(format!("the line holds the control character {control:?}"));
        }
        let ontology = &mut self.ontology;
        match keyed(body).as_ref().map(|(key, value)| (key.as_str(), *value)) {
            Some(("goal", _)) if !ontology.goal.is_empty() => return Err("a file holds one goal only".to_owned()),
            Some(("goal", goal)) => ontology.goal = unescaped(goal)?,
            Some(("also", phrasings)) if ontology.draft.topics.is_empty() => {
                add_all(&mut ontology.phrasings, phrasings)?
            }
            _ if ontology.goal.is_empty() => {
                return Err("the file must start with a line such as `goal: buy clothes`".to_owned());
            }
            _ => {
                let margin = content.chars().take_while(|letter| letter.is_whitespace());
                return self.read_topic(
                    line,
                    margin.map(|space| if space == '\t' { TAB_WIDTH } else { 1 }).sum(),
                    body,
                );
            }
        }
        Ok(())
    }

    fn read_topic(&mut self, line: usize, indent: usize, body: &str) -> Result<(), String> {
        let mut parts = split(body.strip_prefix("- ").or(body.strip_prefix("* ")).unwrap_or(body), '|');
        let label = unescaped(parts.next().unwrap_or_default())?;
        let topic = Topic { label: label.clone(), ..Topic::new(&label, Origin::Site) };
        if topic.id.is_empty() {
            return Err("a topic's label needs a letter or a digit".to_owned());
        }
        let topic = self.ontology.draft.add(topic);
        parts.try_for_each(|part| read_detail(topic, part))?;
        let id = topic.id.clone();
        while self.above.pop_if(|(above, _)| *above >= indent).is_some() {}
        if let Some((_, parent)) = self.above.last() {
            self.ontology.draft.link(parent, &id);
            self.link_lines.entry((parent.clone(), id.clone())).or_insert(line);
        }
        self.above.push((indent, id));
        match self.ontology.draft.topics.len() > MOST_TOPICS || self.link_lines.len() > 3 * MOST_TOPICS {
            true => Err(format!("an ontology holds at most {MOST_TOPICS} topics, on three times as many lines")),
            false => Ok(()),
        }
    }
}

fn read_detail(topic: &mut Topic, detail: &str) -> Result<(), String> {
    match keyed(detail).as_ref().map(|(key, value)| (key.as_str(), *value)) {
        Some(("also", synonyms)) => add_all(&mut topic.synonyms, synonyms)?,
        Some(("sites", sources)) => add_all(&mut topic.sources, sources)?,
        Some(("ask", question)) => topic.question = unescaped(question)?,
        Some(("field", field)) if topic.fields.len() < MOST_VALUES => {
            let caption = split(field, '=').next().unwrap_or_default();
            let (choices, caption) = (field.get(caption.len() + 1..).unwrap_or_default(), unescaped(caption)?);
            let at = topic.fields.iter().position(|field| field.caption == caption).unwrap_or_else(|| {
                topic.fields.push(Field { caption, choices: Vec::new() });
                topic.fields.len() - 1
            });
            add_all(&mut topic.fields[at].choices, choices)?;
        }
        Some(("field", _)) => return Err(format!("a topic holds at most {MOST_VALUES} fields")),
        _ if detail.trim().is_empty() => {}
        _ => return Err("after `|` comes one of `also:`, `ask:`, `field:` and `sites:`".to_owned()),
    }
    Ok(())
}

/// The lower-case word before a colon, and the rest.
fn keyed(text: &str) -> Option<(String, &str)> {
    text.split_once(':').map(|(key, value)| (key.trim().to_lowercase(), value))
}

fn add_all(list: &mut Vec<String>, values: &str) -> Result<(), String> {
    let values: Vec<_> = split(values, ';').filter(|value| !value.trim().is_empty()).map(unescaped).try_collect()?;
    if list.len() + values.len() > MOST_VALUES {
        return Err(format!("a list holds at most {MOST_VALUES} values"));
    }
    extend_distinct(list, &values);
    Ok(())
}

/// Splits at each `separator` that no backslash precedes.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut escaped = false;
    text.split(move |letter| {
        let splits = letter == separator && !escaped;
        escaped = letter == '\\' && !escaped;
        splits
    })
}

fn unescaped(text: &str) -> Result<String, String> {
    let mut letters = text.chars();
    let plain: String = std::iter::from_fn(|| {
        letters.next().and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) })
    })
    .collect();
    match plain.split_whitespace().join(" ") {
        plain if plain.is_empty() => Err("a goal, label, question or caption is missing".to_owned()),
        plain if plain.chars().count() > LONGEST_TEXT => {
            Err(format!("a text is over the limit of {LONGEST_TEXT} characters"))
        }
        plain => Ok(plain),
    }
}

fn escaped(text: &str) -> String {
    let special = |at: usize, letter: char| "\\|;=:".contains(letter) || (at == 0 && "#-*".contains(letter));
    let letters =
        text.char_indices().map(|(at, letter)| (special(at, letter), if letter.is_control() { ' ' } else { letter }));
    letters.flat_map(|(special, letter)| special.then_some('\\').into_iter().chain([letter])).collect()
}

pub(super) fn write(ontology: &GoalOntology, graph: &Ontology) -> String {
    let list = |values: &[String]| values.iter().map(|value| escaped(value)).join("; ");
    let listed = |key: &str, values: &[String]| (!values.is_empty()).then(|| format!("{key}: {}", list(values)));
    let heading =
        [Some(format!("goal: {}", escaped(&ontology.goal))), listed("also", &ontology.phrasings), Some(String::new())];
    let lines = rows(graph).map(|row| {
        let topic = graph.topic(row.topic);
        let mut parts = vec![escaped(&topic.label)];
        if row.first {
            parts.extend(listed("also", &topic.synonyms));
            parts.extend(topic.own_question().map(|question| format!("ask: {}", escaped(question))));
            parts.extend(topic.fields.iter().map(|field| match field.choices.as_slice() {
                [] => format!("field: {}", escaped(&field.caption)),
                choices => format!("field: {} = {}", escaped(&field.caption), list(choices)),
            }));
            parts.extend(listed("sites", &topic.sources));
        }
        format!("{}{}", "  ".repeat(row.depth), parts.join(" | "))
    });
    heading.into_iter().flatten().chain(lines).map(|line| line + "\n").collect()
}
