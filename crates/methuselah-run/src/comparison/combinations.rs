//! The options that vary, and the combinations of their values.

use crate::usage;
use anyhow::Result;

const MOST_COMBINATIONS: usize = 200;

/// The name of an option and the names of its values, as a front end gives them.
pub type Varied = (String, Vec<String>);

/// Splits a list at its commas. A formula keeps the commas that are inside its brackets.
pub fn split_values(list: &str) -> Vec<String> {
    let mut values = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (place, character) in list.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth <= 0 => {
                values.push(list[start..place].trim().into());
                start = place + 1;
            }
            _ => {}
        }
    }
    values.push(list[start..].trim().into());
    values
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    (1..items.len()).any(|place| items[..place].contains(&items[place]))
}

fn check(varied: &[Varied]) -> Result<()> {
    let lacks_values = |(_, values): &Varied| values.len() < 2 || has_repeats(values);
    if varied.is_empty() || varied.iter().any(lacks_values) {
        return usage(
            "--vary needs an option and two or more different values, such as --vary mutation=0.005,0.02",
        );
    }
    let options: Vec<&str> = varied.iter().map(|(option, _)| option.as_str()).collect();
    if options.contains(&"seed") {
        return usage(
            "the seed cannot be varied, because every value must run on the same seeds; use \
             --repeats to set the number of seeds",
        );
    }
    if has_repeats(&options) {
        return usage("an option is varied twice; give all its values to one --vary");
    }
    let sizes = varied.iter().map(|(_, values)| values.len());
    let count = sizes.fold(1, usize::saturating_mul);
    if count > MOST_COMBINATIONS {
        return usage(format!(
            "these values make {count} combinations, and the limit is {MOST_COMBINATIONS}; vary fewer values"
        ));
    }
    Ok(())
}

/// Lists every combination, as the place of one value of each option. The last option changes
/// fastest.
pub fn combinations(varied: &[Varied]) -> Result<Vec<Vec<usize>>> {
    check(varied)?;
    let mut combinations = vec![Vec::new()];
    for (_, values) in varied {
        let mut longer = Vec::new();
        for start in &combinations {
            for place in 0..values.len() {
                longer.push([start.as_slice(), &[place]].concat());
            }
        }
        combinations = longer;
    }
    Ok(combinations)
}

/// One value of one option.
#[derive(Clone, PartialEq)]
pub(super) struct Choice {
    pub option: String,
    pub value: String,
}

impl Choice {
    /// Whether this is a number for `--crossover`, which many courses would read as the crossover rate.
    pub fn is_crossover_chance(&self) -> bool {
        self.option == "crossover" && self.value.parse::<f64>().is_ok()
    }

    /// Such as "mutation 0.02".
    pub fn title(&self) -> String {
        let Self { option, value } = self;
        if self.is_crossover_chance() {
            format!("{option} {value} per cell")
        } else {
            format!("{option} {value}")
        }
    }
}

/// One value of each varied option, in the order in which the options were given.
#[derive(Clone)]
pub(super) struct Combination {
    pub choices: Vec<Choice>,
}

impl Combination {
    /// Lists them in the order of [`combinations`].
    pub fn all(varied: &[Varied]) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for places in combinations(varied)? {
            let choices = varied.iter().zip(places);
            let choices = choices.map(|((option, values), place)| Choice {
                option: option.clone(),
                value: values[place].clone(),
            });
            all.push(Self {
                choices: choices.collect(),
            });
        }
        Ok(all)
    }

    pub fn options(&self) -> Vec<&str> {
        self.choices.iter().map(|choice| &*choice.option).collect()
    }

    pub fn values(&self) -> Vec<&str> {
        self.choices.iter().map(|choice| &*choice.value).collect()
    }

    /// The value of an option, if that option varies.
    pub fn value_of(&self, option: &str) -> Option<&str> {
        let choice = self.choices.iter().find(|choice| choice.option == option)?;
        Some(&choice.value)
    }

    /// Such as "mutation 0.02, elite 2".
    pub fn title(&self) -> String {
        let titles: Vec<String> = self.choices.iter().map(Choice::title).collect();
        titles.join(", ")
    }
}

/// Two values of one option.
pub(super) struct Contrast<'a> {
    pub option: &'a str,
    pub first: &'a str,
    pub second: &'a str,
    /// The places of each two combinations that differ in these values and in nothing else.
    pub pairs: Vec<[usize; 2]>,
}

/// Lists every two values of every option. The combinations are in the order of [`combinations`].
pub(super) fn contrasts<'a>(combinations: &[&'a Combination]) -> Vec<Contrast<'a>> {
    let mut contrasts: Vec<Contrast> = Vec::new();
    for (later, second) in combinations.iter().enumerate() {
        for (earlier, first) in combinations[..later].iter().enumerate() {
            let choices = first.choices.iter().zip(&second.choices);
            let differing: Vec<_> = choices.filter(|(one, other)| one != other).collect();
            let [(first, second)] = differing[..] else {
                continue;
            };
            let listed = contrasts.iter_mut().find(|contrast| {
                contrast.option == first.option
                    && contrast.first == first.value
                    && contrast.second == second.value
            });
            match listed {
                Some(contrast) => contrast.pairs.push([earlier, later]),
                None => contrasts.push(Contrast {
                    option: &first.option,
                    first: &first.value,
                    second: &second.value,
                    pairs: vec![[earlier, later]],
                }),
            }
        }
    }
    contrasts
}
