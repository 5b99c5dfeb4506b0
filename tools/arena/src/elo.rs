//! A match's score as a difference in Elo.

const DEVIATIONS_FOR_95_PERCENT: f64 = 1.959_964;

/// A share of the points, with its 95% interval.
pub struct Estimate {
    pub low: f64,
    pub score: f64,
    pub high: f64,
}

impl Estimate {
    /// The games of one opening are not independent, so each sample is the mean score of such a round.
    pub fn from_rounds(rounds: &[f64]) -> Self {
        let count = rounds.len() as f64;
        let score = rounds.iter().sum::<f64>() / count;
        if rounds.windows(2).all(|pair| pair[0] == pair[1]) {
            // There is no spread to go by, but this share of rounds could end otherwise and not have been seen.
            let unseen = 1.0 - 0.025_f64.powf(1.0 / count);
            return Self { low: score * (1.0 - unseen), score, high: score + (1.0 - score) * unseen };
        }
        let variance = rounds.iter().map(|round| (round - score).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = DEVIATIONS_FOR_95_PERCENT * (variance / count).sqrt();
        Self { low: (score - margin).max(0.0), score, high: (score + margin).min(1.0) }
    }
}

/// The lead in rating that predicts this share of the points.
pub fn difference(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elo(pairs: [usize; 5]) -> [f64; 3] {
        let rounds: Vec<_> = (0..5).flat_map(|points| vec![points as f64 / 4.0; pairs[points]]).collect();
        let Estimate { low, score, high } = Estimate::from_rounds(&rounds);
        [low, score, high].map(|score| difference(score).round())
    }

    #[test]
    fn scores_become_the_usual_differences() {
        assert_eq!([0.5, 0.64, 0.75, 0.1].map(|score| difference(score).round()), [0.0, 100.0, 191.0, -382.0]);
    }

    #[test]
    fn the_interval_comes_from_the_spread_of_pairs() {
        // A mean of 0.6 and a variance of 6.5 / 99 give a margin of 0.0502.
        assert_eq!(elo([5, 10, 40, 30, 15]), [35.0, 70.0, 108.0]);
    }

    #[test]
    fn equal_rounds_still_leave_doubt() {
        // The exact binomial bound for 10 of 10 is 0.6915.
        assert_eq!(elo([0, 0, 0, 0, 10]), [140.0, f64::INFINITY, f64::INFINITY]);
        assert_eq!(elo([0, 0, 10, 0, 0]), [-111.0, 0.0, 111.0]);
    }
}
