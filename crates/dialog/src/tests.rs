//! The belief is a distribution that answers reweigh and never cut, and questions split it.

use itertools::Itertools;
use proptest::prelude::{ProptestConfig, prop, prop_assert, prop_assert_eq, proptest};
use signpost_catalog::{Catalog, Filter, Groups, Scope, Service, Slot};
use signpost_ontology::{Draft, Fit, Member, Ontology, Origin, Topic};

use super::*;

const SERVICES: Slot = 32;
const LABELS: [&str; 6] = ["sauna", "garden", "piano", "bicycle", "balcony", "roof"];

struct World {
    ontology: Ontology,
    scope: Scope,
}

impl World {
    /// The first five topics each hold the services with one bit set. All but one service have a roof.
    fn new(origin: Origin) -> Self {
        let mut draft = Draft::default();
        for (bit, label) in LABELS.into_iter().enumerate() {
            let slots = (0..SERVICES).filter(|slot| slot >> bit & 1 == 1 || label == "roof" && *slot != 0);
            let topic = draft.add(Topic { goals: vec!["stay".to_owned()], ..Topic::new(label, origin) });
            topic.add_members(slots.map(|slot| Member { slot, fit: Fit::Stated }));
        }
        let catalog = Catalog::of((0..SERVICES).map(|slot| Service { id: slot.to_string(), ..Service::default() }));
        Self { ontology: Ontology::new(draft), scope: catalog.scope(&Groups::All, &Filter::default()) }
    }

    fn prior(&self, relevances: impl IntoIterator<Item = f32>, goal: &str) -> Prior {
        let candidate = |(slot, relevance)| Candidate { slot, relevance, evidence: 0.0, described: 100 };
        Prior::new(
            (0..).zip(relevances).map(candidate).collect(),
            0.5,
            &self.ontology,
            &named_topics(&self.ontology, goal),
        )
    }

    fn belief(&self, prior: &Prior, answers: &Answers) -> Belief {
        Belief::new(prior, answers, &self.ontology, &self.scope)
    }

    fn questions(&self, prior: &Prior, answers: &Answers, goals: &[String], strategy: Strategy) -> Vec<Necessary> {
        let asking = Asking {
            ontology: &self.ontology,
            answers,
            scope: &self.scope,
            goals,
            constrained: &|_| false,
            shown: 5,
            strategy,
        };
        self.belief(prior, answers).questions(&asking)
    }
}

#[test]
fn five_answers_single_out_any_of_thirty_one_services() {
    let world = World::new(Origin::Catalog);
    let prior = world.prior([0.0; SERVICES as usize], "roof");
    for wanted in 1..SERVICES {
        let mut answers = Answers::default();
        for _ in 0..5 {
            let topic = world.questions(&prior, &answers, &[], Strategy::InformationGain)[0].topic;
            let fits = world.ontology.topic(topic).fit(wanted).is_some();
            answers.reply(&world.ontology, topic, if fits { Reply::Yes } else { Reply::No });
        }
        assert_eq!(world.belief(&prior, &answers).services().next().unwrap().0, wanted);
    }
}

#[test]
fn a_goal_that_names_a_topic_spreads_the_belief_over_its_services() {
    let world = World::new(Origin::Catalog);
    let falling = || (0..SERVICES).map(|slot| -(slot as f32));
    let last = |goal| {
        world
            .belief(&world.prior(falling(), goal), &Answers::default())
            .services()
            .find(|(slot, _)| *slot == 31)
            .unwrap()
            .1
    };
    assert!(last("I need something with a sauna") > 0.04);
    assert!(last("quiet lakeside retreat offering breakfast, parking and a sauna") < 0.005);
}

#[test]
fn an_accepted_topic_brings_in_services_that_search_missed() {
    let (world, mut answers) = (World::new(Origin::Catalog), Answers::default());
    let prior = world.prior([0.0; 4], "");
    answers.reply(&world.ontology, world.ontology.find("balcony").unwrap(), Reply::Yes);
    assert!(world.belief(&prior, &answers).services().next().unwrap().0 >= 16);
}

#[test]
fn a_topic_that_was_passed_over_counts_for_less_than_a_no_and_can_be_asked_again() {
    let world = World::new(Origin::Catalog);
    let (prior, sauna) = (world.prior([0.0; SERVICES as usize], ""), world.ontology.find("sauna").unwrap());
    let after = |reply| {
        let mut answers = Answers::default();
        answers.reply(&world.ontology, sauna, reply);
        (
            world.belief(&prior, &answers).facts_about(&world.ontology, sauna).mass,
            answers.settles(&world.ontology, sauna),
        )
    };
    let ((refused, _), (passed_over, is_settled)) = (after(Reply::No), after(Reply::PassedOver));
    assert!(2.0 * refused < passed_over && passed_over < 0.5 && !is_settled);
}

#[test]
fn a_topic_that_only_sites_know_is_asked_only_for_their_goal() {
    let world = World::new(Origin::Site);
    let prior = world.prior([0.0; SERVICES as usize], "");
    let count = |goals: &[String]| world.questions(&prior, &Answers::default(), goals, Strategy::InformationGain).len();
    assert_eq!((count(&[]), count(&["stay".to_owned()])), (0, MOST_QUESTIONS));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_answers_leave_a_distribution_and_fresh_questions(
        relevances in prop::collection::vec(-200.0_f32..200.0, SERVICES as usize),
        replies in prop::collection::vec((0_u32..6, prop::sample::select(vec![Reply::Yes, Reply::Volunteered, Reply::No, Reply::Skip])), 0..8),
        rejected in prop::collection::btree_set(0..SERVICES, 0..8),
    ) {
        let (world, mut answers) = (World::new(Origin::Catalog), Answers::default());
        replies.iter().for_each(|(topic, reply)| answers.reply(&world.ontology, *topic, *reply));
        answers.reject(rejected.iter().copied());
        let prior = world.prior(relevances, "");
        let chances = world.belief(&prior, &answers).services().collect_vec();
        prop_assert_eq!(chances.len() + rejected.len(), SERVICES as usize);
        prop_assert!(chances.iter().all(|(slot, chance)| *chance > 0.0 && !rejected.contains(slot)));
        prop_assert!((chances.iter().map(|(_, chance)| chance).sum::<f32>() - 1.0).abs() < 1e-3);
        let questions = world.questions(&prior, &answers, &[], Strategy::InformationGain);
        prop_assert!(questions.is_sorted_by(|before, after| before.gain > after.gain));
        prop_assert!(questions.iter().all(|question| replies.iter().all(|(topic, _)| *topic != question.topic)));
    }
}
