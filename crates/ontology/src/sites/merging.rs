//! Merging sites into one ontology, in which each site has one vote on what exists and where it belongs.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use signpost_language::lexicon;

use super::boilerplate::{Level, is_arrangement, is_boilerplate};
use super::concept::{bare_label, concept, conjuncts, is_ordinary, names_a_kind};
use super::{Item, Site};
use crate::curation::MOST_TOPICS;
use crate::{Draft, Field, Origin, Topic, label_key};

/// Among this many alike sites, what only one of them has is more likely its brand or campaign than a topic.
const MANY_SITES: usize = 4;
/// Sites are alike when this share of their labels is on more than one.
const ALIKE_PERCENT: usize = 20;
/// A longer list is a look-up, such as of countries, and not a preference.
const MOST_CHOICES: usize = 12;

/// One site's use of a label.
struct Mention<'a> {
    site: &'a str,
    label: String,
    concept: String,
    /// The mention that it stands below.
    parent: Option<usize>,
    fields: &'a [Field],
}

type Voters<'a> = IndexSet<&'a str>;
/// For each concept, the sites that put it below each parent, or with `None` at the top.
type Votes<'a> = IndexMap<&'a str, IndexMap<Option<&'a str>, Voters<'a>>>;

/// The topics of all the sites, best supported first. Each lists the sites that have it.
pub fn merge(sites: &[Site]) -> Draft {
    let mut mentions = Vec::new();
    for site in sites {
        collect(&site.name, &site.items, None, &mut Vec::new(), &mut mentions);
    }
    fold_lists(&mut mentions);
    let support = support(&mentions);
    let echoed = mentions.iter().filter(|mention| support[&mention.concept].len() > 1).count();
    let quorum = if sites.len() >= MANY_SITES && echoed * 100 >= mentions.len() * ALIKE_PERCENT { 2 } else { 1 };
    let is_shared = |mention: &Mention| support[&mention.concept].len() >= quorum;
    let mut votes = Votes::new();
    for mention in &mentions {
        let mut above =
            std::iter::successors(mention.parent, |at| mentions[*at].parent).map(|at| &mentions[at]).peekable();
        let is_top = above.peek().is_none();
        let parent = match is_shared(mention) {
            true => above.find(|parent| is_shared(parent)),
            false => above.next().filter(|parent| is_shared(parent) && names_a_kind(&mention.label, &parent.label)),
        };
        let parent = parent.map(|parent| parent.concept.as_str()).filter(|parent| *parent != mention.concept);
        if is_top || parent.is_some() {
            votes.entry(&mention.concept).or_default().entry(parent).or_default().insert(mention.site);
        }
    }
    votes.sort_by_cached_key(|concept, _| Reverse(support[*concept].len()));
    votes.truncate(MOST_TOPICS);
    assemble(&mentions, &votes, quorum)
}

/// Lists a menu's labels, looking through those that only arrange it. A form's short lists count as submenus.
fn collect<'a>(
    site: &'a str,
    items: &'a [Item],
    parent: Option<usize>,
    above: &mut Vec<String>,
    mentions: &mut Vec<Mention<'a>>,
) {
    for item in items.iter().filter(|item| !lexicon::is_offensive(&item.label)) {
        let label = bare_label(&item.label, above);
        let key = concept(&label);
        if is_arrangement(&item.label) || is_arrangement(&label) || key.is_empty() || above.contains(&key) {
            collect(site, &item.children, parent, above, mentions);
            continue;
        }
        let here = Some(mentions.len());
        mentions.push(Mention { site, label, concept: key.clone(), parent, fields: &item.fields });
        for choice in item.fields.iter().flat_map(preferences) {
            mentions.push(Mention { site, label: choice.clone(), concept: concept(choice), parent: here, fields: &[] });
        }
        above.push(key);
        collect(site, &item.children, here, above, mentions);
        above.pop();
    }
}

/// The choices of a short list that is mostly plain words.
fn preferences(field: &Field) -> Vec<&String> {
    let is_topic = |choice: &&String| {
        is_ordinary(choice)
            && !is_arrangement(choice)
            && !is_boilerplate(choice, None, Level::Nested)
            && !lexicon::is_offensive(choice)
    };
    let topics = field.choices.iter().filter(is_topic).collect_vec();
    if field.choices.len() <= MOST_CHOICES && topics.len() * 2 > field.choices.len() { topics } else { Vec::new() }
}

fn support<'a>(mentions: &[Mention<'a>]) -> IndexMap<String, Voters<'a>> {
    let mut support: IndexMap<_, Voters> = IndexMap::new();
    for mention in mentions {
        support.entry(mention.concept.clone()).or_default().insert(mention.site);
    }
    support
}

/// Counts one site's "Handbags & Accessories" as the "Handbags" that several others have.
fn fold_lists(mentions: &mut [Mention]) {
    let support = support(mentions);
    let sites = |concept: &str| support.get(concept).map_or(0, IndexSet::len);
    for mention in mentions.iter_mut().filter(|mention| mention.concept.contains('+') && sites(&mention.concept) == 1) {
        if let Some(first) = conjuncts(&mention.label).into_iter().next().filter(|first| sites(&concept(first)) > 1) {
            (mention.concept, mention.label) = (concept(&first), String::new());
        }
    }
}

fn assemble(mentions: &[Mention], votes: &Votes, quorum: usize) -> Draft {
    let by_concept = mentions.iter().into_group_map_by(|mention| mention.concept.as_str());
    let mut draft = Draft::default();
    let ids: IndexMap<&str, String> =
        votes.keys().map(|concept| (*concept, draft.add(topic(&by_concept[concept])).id.clone())).collect();
    let (mut links, mut reached) = (Vec::new(), IndexSet::new());
    for (child, places) in votes {
        let at_top = places.get(&None).map_or(0, IndexSet::len);
        let parents =
            places.iter().filter_map(|(parent, voters)| Some((Reverse(voters.len()), ids.get_index_of((*parent)?)?)));
        let parents = parents.sorted().collect_vec();
        let most = parents.first().map_or(0, |(Reverse(votes), _)| *votes);
        if at_top >= most.max(quorum) {
            reached.insert(ids[child].clone());
            continue;
        }
        // Beside its best parent a topic keeps those that several sites agree on. Among few sites every vote counts.
        let agreed = parents
            .iter()
            .enumerate()
            .filter(|(rank, (Reverse(votes), _))| *rank == 0 || (*votes >= quorum && *votes * 3 >= most));
        links.extend(agreed.map(|(_, (votes, parent))| (*votes, ids[*parent].clone(), ids[child].clone())));
    }
    links.sort_by_key(|(votes, ..)| *votes);
    draft.links = links.into_iter().map(|(_, parent, child)| (parent, child)).collect();
    // A topic that loses its only parent to a cycle moves to the top.
    let broken = draft.break_cycles();
    reached.extend(broken.into_iter().map(|(_, child)| child));
    keep_reachable(&mut draft, reached);
    draft
}

fn keep_reachable(draft: &mut Draft, mut reached: IndexSet<String>) {
    let children = draft.links.iter().cloned().into_group_map();
    let mut next = 0;
    while let Some(below) = reached.get_index(next).map(|id| children.get(id)) {
        reached.extend(below.into_iter().flatten().cloned());
        next += 1;
    }
    draft.topics.retain(|id, _| reached.contains(id));
    draft.links.retain(|(parent, _)| reached.contains(parent));
}

/// The topic under the wording that most sites use.
fn topic(mentions: &[&Mention]) -> Topic {
    let labelled = mentions.iter().filter(|mention| !mention.label.is_empty());
    let counts = labelled
        .clone()
        .unique_by(|mention| (mention.site, mention.label.to_lowercase()))
        .counts_by(|mention| mention.label.to_lowercase());
    let is_shouted = |label: &str| !label.contains(char::is_lowercase);
    let wordings = labelled
        .map(|mention| &mention.label)
        .sorted_by_key(|label| (Reverse(counts[&label.to_lowercase()]), is_shouted(label)));
    let mut wordings = wordings.unique_by(|label| label_key(label)).cloned();
    let mut topic = Topic::new(&wordings.next().unwrap_or_default(), Origin::Site);
    topic.synonyms = wordings.collect();
    topic.sources = mentions.iter().map(|mention| mention.site).unique().map(str::to_owned).collect();
    for field in mentions.iter().flat_map(|mention| mention.fields) {
        topic.add_field(field);
    }
    topic
}
