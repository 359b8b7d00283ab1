//! What the Life community already knows. It lives outside the library, where no search can reach it.

use methuselah::{Measurement, Rule, Universe};

/// The names are those of Stephen Silver's Life Lexicon.
const OBJECTS: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xp2_7", "blinker"),
    ("xs6_696", "beehive"),
    ("xq4_153", "glider"),
    ("xs7_2596", "loaf"),
    ("xs5_253", "boat"),
    ("xs6_356", "ship"),
    ("xs4_252", "tub"),
    ("xs8_6996", "pond"),
    ("xs7_25ac", "long boat"),
    ("xp2_7e", "toad"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs6_25a4", "barge"),
    ("xp2_318c", "beacon"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs8_69ic", "mango"),
    ("xs7_178c", "eater 1"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xs8_25ak8", "long barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xs14_69bqic", "paperclip"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs8_35ac", "long ship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xs14_g88b96z123", "big S"),
    ("xs6_bd", "snake"),
    ("xs8_3pm", "shillelagh"),
    ("xs9_31ego", "integral sign"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs11_g8o652z11", "ship tie boat"),
    ("xs9_4aar", "hat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs10_35ako", "long long ship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xs8_312ko", "canoe"),
    ("xs8_178k8", "tub with tail"),
    ("xs9_25ako", "long long boat"),
    ("xs12_raar", "table on table"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_j1u0696z11", "beehive and dock"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xs17_2ege1ege2", "twinhat"),
    ("xs14_6970796", "cis-mirrored R-bee"),
    ("xs10_32qr", "block on table"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs10_3542ac", "long integral"),
    ("xs9_g0g853z11", "long canoe"),
    ("xs11_g0s453z11", "elevener"),
    ("xs14_39e0e93", "bookends"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs11_ggm952z1", "trans-loaf with tail"),
    ("xp2_31ago", "bipole"),
    ("xs14_j1u066z11", "block and dock"),
    ("xp8_g3jgz1ut", "blocker"),
    ("xp3_4hh186z07", "caterer"),
    ("xp2_318c0f9", "cis-beacon on table"),
    ("xp2_2a54", "clock"),
    ("xq16_gcbgzvgg826frc", "Coe ship"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
    ("xp8_gk2gb3z11", "figure-8"),
    ("xs14_69bo8a6", "fourteener"),
    ("xs12_4alla4", "honeycomb"),
    ("xs8_32qk", "hook with tail"),
    ("xp3_695qc8zx33", "jam"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xs10_g8ka52z01", "long long barge"),
    ("xs9_312453", "long shillelagh"),
    ("xs7_3lo", "long snake"),
    ("xs10_69ar", "loop"),
    ("xp4_ssj3744zw3", "mazing"),
    ("xp4_37bkic", "mold"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xq12_fh1i0i1hfzw8sms8zxfjf", "Schick engine"),
    ("xs14_1no3tg", "sidewalk"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_31egge13", "test tube baby"),
    ("xp2_wbq23z32", "trans-beacon on table"),
    ("xp2_g0k053z11", "tripole"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xq7_7dfxg88gxfd7zw123u2222u321", "weekender"),
];

/// From this lifespan on, a fingerprint covers 512 generations.
const LONG_LIFE: u64 = 640;
const SHORT_LIFE_SLACK: u64 = 12;

/// The fingerprints and lifespans of methuselahs and diehards in LifeWiki's and Golly's collections.
const ENDINGS: &[(u64, u64, &str)] = &[
    (0xff09_6d55_1912_d66f, 1_103, "the R-pentomino"),
    (0x4950_f176_5a84_3b44, 148, "the B-heptomino"),
    (0x39ce_cb55_f313_ad20, 103, "century"),
    (0x7fa1_f5cb_8c02_660f, 130, "die hard"),
    (0xdd91_eed8_b2b7_b3ef, 243, "thunderbird"),
    (0x7bb8_c1a7_ab93_13da, 184, "gliders by the dozen"),
    (0x6eec_980f_dc29_d3e1, 106, "block and glider"),
    (0xb96b_b52c_139a_0707, 3_933, "multum in parvo"),
    (0xbb26_b73c_6dc6_31e3, 3_911, "the switch engine"),
    (0x475e_134c_7758_bc70, 5_206, "acorn"),
    (0x96e9_92e3_e45d_5862, 17_331, "rabbits"),
    (0x74a1_01ce_b955_38ec, 23_314, "Blom"),
    (0xc1d8_ac42_d6f2_f3bf, 26_458, "Justyna"),
    (0xf7c7_a466_121a_5397, 28_786, "Iwona"),
    (0xedf3_b049_b04d_252e, 29_055, "Lidka"),
    (0xabf0_d0ee_c526_a93d, 30_046, "Eve"),
    (0x95e6_9e18_da1d_d578, 30_872, "Ed"),
    (0x842c_b326_742f_1db4, 31_192, "Edna"),
    (0x7298_09cd_8ba2_8786, 35_426, "Fred"),
    (0x5a68_2d5c_9480_cc2a, 39_693, "Wilma"),
    (0x3c62_0789_1d11_d1ed, 7_468, "7468M"),
    (0xfaed_213f_599f_50cd, 14_911, "14911M"),
    (0xd7ac_2b20_e55a_7fe5, 24_827, "24827M"),
    (0x5fdc_b5c3_d5d7_4eb2, 32_829, "32829M"),
    (0xcd7b_06cc_34e8_f794, 35_201, "35201M"),
    (0x5aca_6bec_50a7_f306, 40_514, "40514M"),
    (0x5e5d_b471_ec64_95bb, 42_100, "42100M"),
    (0x4daf_f838_b7ef_99fb, 42_883, "42883M"),
    (0x2d9a_26e1_cefe_2dcb, 47_575, "47575M"),
    (0x9e0a_11be_00e2_16ad, 49_768, "49768M"),
    (0x7d2c_1094_e54d_f6ec, 50_093, "50093M"),
    (0x0b54_a65e_0bea_b026, 52_513, "52513M"),
    (0x2440_20e2_9ac8_c877, 173, "the pi-heptomino"),
    (0x829c_98d3_d1c1_83f6, 6_929, "Jaydot"),
    (0x200d_a038_81b1_8484, 23_334, "23334M"),
    (0xf11a_e83c_654e_4b55, 1_192, "the 1,192-generation diehard"),
    (0x700f_4d36_9c74_768d, 1_398, "the 1,398-generation diehard"),
    (0x5724_d4e0_8664_fe9f, 2_500, "the 2,500-generation diehard"),
    (0xee8f_7b85_697a_3e0f, 30_273, "the 30,273-generation diehard"),
];

/// Lifespans to measure a winner against, with what each came from. They hold only for Life on the plane.
pub fn yardsticks(rule: Rule, universe: Universe, is_diehard: bool) -> &'static [(&'static str, u64, &'static str)] {
    match (rule, universe, is_diehard) {
        (Rule::LIFE, Universe::Plane, false) => &[
            ("R-pentomino", 1103, "5 cells"),
            ("Acorn", 5206, "7 cells"),
            ("Best published", 52_514, "16×16, a predecessor of the best soup"),
        ],
        (Rule::LIFE, Universe::Plane, true) => &[
            ("Die hard", 130, "7 cells"),
            ("A diehard soup", 1398, "16×16; the best are in the 1,400s"),
            ("Best published diehard", 30_273, "32×32, engineered"),
        ],
        _ => &[],
    }
}

pub fn object_name(apgcode: &str) -> Option<&'static str> {
    OBJECTS.iter().find(|object| object.0 == apgcode).map(|object| object.1)
}

/// The known pattern that has the same ending. A short ending is common to unrelated patterns, so it names one only if
/// the whole life is about as long.
pub fn relative(life: &Measurement, rule: Rule) -> Option<&'static str> {
    let (fingerprint, lifespan) = (life.fingerprint().filter(|_| rule == Rule::LIFE)?, life.lifespan()?);
    ENDINGS.iter().find(|known| is_same_ending((known.0, known.1), (fingerprint, lifespan))).map(|ending| ending.2)
}

/// Each is a fingerprint and a lifespan.
pub fn is_same_ending(known: (u64, u64), other: (u64, u64)) -> bool {
    known.0 == other.0 && (known.1 >= LONG_LIFE || known.1.abs_diff(other.1) <= SHORT_LIFE_SLACK)
}
