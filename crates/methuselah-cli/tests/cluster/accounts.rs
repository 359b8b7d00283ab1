//! Hunts under quotas and permissions.

use crate::common::stdout;
use crate::hunt::Hunt;
use crate::server::Server;

/// The subjects that docs/cluster.md says a hunt must be allowed to publish to.
const SUBJECTS: [&str; 4] = [
    "methuselah.test.>",
    "$JS.API.STREAM.INFO.*",
    "$JS.API.STREAM.CREATE.*",
    "$JS.API.STREAM.MSG.GET.*",
];

#[test]
fn the_manual_lists_the_subjects_that_these_tests_allow() {
    let manual = include_str!("../../../../docs/cluster.md");
    for subject in SUBJECTS {
        let listed = format!("- `{}`", subject.replace(".test.", ".NAME."));
        assert!(manual.contains(&listed), "the manual lacks {listed}");
    }
}

fn with_account(quotas: &str, subjects: &[&str]) -> Hunt {
    let permissions = format!("{{ publish: {subjects:?}, subscribe: [\"_INBOX.>\"] }}");
    let user = format!("{{ user: island, permissions: {permissions} }}");
    let account = format!("{{ jetstream: {{ {quotas} }}, users: [{user}] }}");
    let configuration = format!("accounts {{ hunters: {account} }}\nno_auth_user: island");
    Hunt::on(Server::start(&configuration))
}

#[test]
#[ignore = "needs nats-server"]
fn three_islands_share_a_small_account() {
    let quotas = "max_file: 12MB, max_streams: 3, max_consumers: 1, max_bytes_required: true";
    let hunt = with_account(quotas, &SUBJECTS);
    let _islands = [
        hunt.start_weak("--out first"),
        hunt.start_weak("--out second"),
        hunt.start_weak("--out third --from rabbits.rle"),
    ];
    hunt.wait_for_rabbits_in("first");
    hunt.wait_for_rabbits_in("second");
    assert_eq!(hunt.survey()["finds"][0]["lifespan"], 17331);
}

#[test]
#[ignore = "needs nats-server"]
fn islands_that_begin_a_hunt_at_once_all_join_it() {
    for _ in 0..5 {
        let hunt = with_account("max_file: 12MB, max_streams: 3", &SUBJECTS);
        let start = |_| hunt.desk.command(&hunt.brief_visit()).spawn().unwrap();
        let islands: Vec<_> = (0..6).map(start).collect();
        for island in islands {
            stdout(island.wait_with_output().unwrap());
        }
        assert_eq!(hunt.survey()["islands"].as_array().unwrap().len(), 6);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn each_refusal_names_its_own_cause() {
    for (quotas, subjects, cause) in [
        ("max_file: 2MB", &SUBJECTS[..], "storage quota"),
        ("max_streams: 2", &SUBJECTS[..], "three streams"),
        (
            "max_streams: 3",
            &SUBJECTS[1..],
            "methuselah.test.problem.first",
        ),
        ("max_streams: 3", &SUBJECTS[..3], "$JS.API.STREAM.MSG.GET"),
    ] {
        let hunt = with_account(quotas, subjects);
        hunt.desk.refuses(&hunt.brief_visit(), 1, cause);
    }

    let hunt = with_account("max_streams: 3", &SUBJECTS[..1]);
    let survey = format!("hunt {}", hunt.url());
    hunt.desk.refuses(&survey, 1, "Permissions Violation");

    let hunt = Hunt::new();
    let with_replicas = format!("{}?replicas=3", hunt.brief_visit());
    hunt.desk
        .refuses(&with_replicas, 1, "replicas need a cluster");
}
