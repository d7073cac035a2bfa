package config

// The stated limits of a campaign file. docs/campaign-file.md lists them too.
const (
	maxCount       = 1_000_000_000_000     // a stock or a quota
	maxAmountMinor = 1_000_000_000_000_000 // a budget, a min or a max
	maxRate        = 1_000_000
	maxTries       = 1_000_000
	maxDatedRounds = 100_000
)
