package simulation

import (
	"time"

	"github.com/redrain/redrain/config"
)

// Report is what a made-up crowd took. Money is in minor units.
type Report struct {
	// Draws is the sum of Wins, Misses and Refusals.
	Draws      int64 `json:"draws"`
	Wins       int64 `json:"wins"`
	Misses     int64 `json:"misses"`
	SpentMinor int64 `json:"spent"`
	// Refusals are by code. Those for held_back and sold_out are estimates.
	Refusals map[string]int64 `json:"refusals"`
	// Winners counts the players who won anything.
	Winners int64 `json:"winners"`
	// Districts counts those that got players.
	Districts int `json:"districts"`
	// Prizes follows the order of the campaign's.
	Prizes []Prize `json:"prizes"`
	// Each prize's series starts at SeriesStart and moves on by StepSeconds.
	SeriesStart time.Time `json:"series_start"`
	StepSeconds int64     `json:"step_seconds"`
}

// Prize is how one prize fared, over all its tasks and districts.
type Prize struct {
	Prize       string      `json:"prize"`
	Kind        config.Kind `json:"kind"`
	Stock       int64       `json:"stock"`
	BudgetMinor int64       `json:"budget"`
	Wins        int64       `json:"wins"`
	SpentMinor  int64       `json:"spent"`
	// Rounds holds those in which one of its tasks is open.
	Rounds []Round `json:"rounds"`
	Series []Step  `json:"series"`
}

// Round is how one prize fared in one round.
type Round struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// Stock is what could be won when the round opened, and Pools how many held it.
	Stock        int64 `json:"stock"`
	Pools        int64 `json:"pools"`
	Wins         int64 `json:"wins"`
	SpentMinor   int64 `json:"spent"`
	PoolsSoldOut int64 `json:"pools_sold_out"`
	// The seconds from Start until the first pool was empty, and until all
	// stock was gone. Nil is never.
	FirstSoldOutSeconds *float64 `json:"first_sold_out_seconds"`
	SoldOutSeconds      *float64 `json:"sold_out_seconds"`
}

// Step is what went in one step of a time series.
type Step struct {
	Wins       int64 `json:"wins"`
	SpentMinor int64 `json:"spent"`
}
