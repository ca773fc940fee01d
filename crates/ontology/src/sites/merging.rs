//! Merging sites into one ontology, in which each site has one vote on what exists and where it belongs.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use signpost_language::lexicon;

use super::boilerplate::is_arrangement;
use super::concept::{bare_label, concept, conjuncts, is_ordinary};
use super::{Item, Site};
use crate::curation::MOST_TOPICS;
use crate::{Draft, Field, Origin, Topic, label_key};

/// From this many sites on, what only one of them has is more likely its brand or campaign than a topic.
const MANY_SITES: usize = 4;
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

/// The topics of all the sites, best supported first. Each lists the sites that have it.
pub fn merge(sites: &[Site]) -> Draft {
    let mut mentions = Vec::new();
    for site in sites {
        collect(&site.name, &site.items, None, &mut Vec::new(), &mut mentions);
    }
    fold_lists(&mut mentions);
    let support = support(&mentions);
    let demanding = sites.len() >= MANY_SITES;
    let is_kept = |mention: &Mention| {
        !demanding || support[&mention.concept].len() > 1 || (mention.parent.is_some() && is_ordinary(&mention.label))
    };
    let kept: Vec<bool> = mentions.iter().map(is_kept).collect();
    let mut votes: IndexMap<&str, IndexMap<Option<&str>, Voters>> = IndexMap::new();
    for (mention, _) in mentions.iter().zip(&kept).filter(|(_, kept)| **kept) {
        let parent = std::iter::successors(mention.parent, |at| mentions[*at].parent).find(|at| kept[*at]);
        let parent = parent.map(|at| mentions[at].concept.as_str());
        let is_shared = |concept: &str| support[concept].len() > 1;
        // A lone topic needs a shared parent, and a topic below a dropped heading is no vote for the top level.
        let counts = !demanding
            || parent.map_or(mention.parent.is_none(), |parent| is_shared(parent) || is_shared(&mention.concept));
        if counts && parent != Some(&mention.concept) {
            votes.entry(&mention.concept).or_default().entry(parent).or_default().insert(mention.site);
        }
    }
    votes.sort_by_cached_key(|concept, _| Reverse(support[*concept].len()));
    votes.truncate(MOST_TOPICS);
    assemble(&mentions, &votes)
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
        let lists = item.fields.iter().map(|field| &field.choices).filter(|choices| choices.len() <= MOST_CHOICES);
        for choice in lists
            .filter(|choices| choices.iter().filter(|choice| is_ordinary(choice)).count() * 2 > choices.len())
            .flatten()
        {
            let mention = Mention { site, label: choice.clone(), concept: concept(choice), parent: here, fields: &[] };
            mentions
                .extend(Some(mention).filter(|mention| is_ordinary(&mention.label) && !is_arrangement(&mention.label)));
        }
        above.push(key);
        collect(site, &item.children, here, above, mentions);
        above.pop();
    }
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

fn assemble(mentions: &[Mention], votes: &IndexMap<&str, IndexMap<Option<&str>, Voters>>) -> Draft {
    let by_concept = mentions.iter().into_group_map_by(|mention| mention.concept.as_str());
    let mut draft = Draft::default();
    let ids: IndexMap<&str, String> =
        votes.keys().map(|concept| (*concept, draft.add(topic(&by_concept[concept])).id.clone())).collect();
    let mut links = Vec::new();
    for (child, parents) in votes {
        let at_top = parents.get(&None).map_or(0, IndexSet::len);
        let parents = parents.iter().filter_map(|(parent, voters)| Some((ids.get((*parent)?)?, voters.len())));
        let most = parents.clone().map(|(_, votes)| votes).max().unwrap_or(0);
        // A topic stays on top unless more sites nest it. Beside its best parent it keeps those that sites agree on.
        let agreed =
            parents.filter(|(_, votes)| most > at_top && (*votes == most || (*votes > 1 && *votes * 3 >= most)));
        links.extend(agreed.map(|(parent, votes)| (votes, parent.clone(), ids[child].clone())));
    }
    links.sort_by_key(|(votes, ..)| Reverse(*votes));
    draft.links = links.into_iter().map(|(_, parent, child)| (parent, child)).collect();
    draft.break_cycles();
    draft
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
