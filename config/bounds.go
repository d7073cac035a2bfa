package config

import "github.com/redrain/redrain/config/internal/document"

// MaxFileBytes is the size of the largest campaign file.
const MaxFileBytes = document.MaxBytes

// The other stated limits. docs/organiser/campaign-file.md lists them too.
const (
	maxCount       = 1_000_000_000_000         // a stock or a quota
	maxAmountMinor = 1_000_000_000_000_000     // a budget, a min or a max
	maxTotal       = 1_000_000_000_000_000_000 // stock, or minor units, over all pools
	maxPools       = 10_000_000
	maxRate        = 1_000_000
	maxTries       = 1_000_000
	maxDatedRounds = 100_000
	maxMeasure     = 20_000_000 // metres, or km/h
	maxDuration    = 3650 * day
	maxNameRunes   = 200
	maxLinkBytes   = 2048
	maxIDBytes     = 128 // a district's
	maxProblems    = 100

	// Any two times in these years are less than the longest time.Duration apart.
	firstYear, lastYear = 1971, 2199
)
