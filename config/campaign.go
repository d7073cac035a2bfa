package config

import (
	"encoding/json"
	"slices"
	"time"
)

// Campaign is a checked campaign file with its defaults filled in.
// Only [Parse] makes one.
type Campaign struct {
	ID, Name string
	Zone     *time.Location
	// Start is inside the campaign and End is not.
	Start, End time.Time
	// Rounds are sorted by time of day. Without any, the campaign is one round.
	Rounds []Window
	// Days are those on which rounds begin.
	Days Days
	// Announce is when players may first see the campaign. Zero is at once.
	Announce time.Time
	// Audience, sorted, holds the groups of which a player must be in one. Without any, all may play.
	Audience []string
	// Test marks a trial, whose cash is never paid.
	Test bool
	// Guests lets in players without an account. They never win cash.
	Guests bool
	Page   Page
	// Currency is zero when the file names none.
	Currency          Currency
	ClaimRadiusMeters float64
	Limits            Limits
	// Params is a JSON object for clients, or nil.
	Params    json.RawMessage
	Merchants []Merchant
	Prizes    []Prize
	Tasks     []Task

	merchants        map[string]*Merchant
	prizes           map[string]*Prize
	tasks            map[string]*Task
	schedule         []datedRound
	schedulesByDays  map[Days][]datedRound
	positions        []taskPositions // one for each task
	redeemPositions  []position      // one for each coupon
	announcePosition position
	warnings         report // about how values were written, which Resolve passes on
}

// taskPositions remembers where a task was written, for the checks that come after Parse.
type taskPositions struct {
	task, set, weights position
	districts          map[string]position
}

// Limits apply to each player across a campaign. Zero is no limit.
type Limits struct {
	Wins, WinsPerDay  int64
	Cooldown          time.Duration
	MaxSpeedKmh       float64
	MaxAccuracyMeters float64
	// TriesPerDay counts rolls in a local day, won or missed. Grants do not count.
	TriesPerDay int64
}

// Merchant is a partner whose name is shown on prizes and tasks.
type Merchant struct {
	ID, Name, Logo string
}

// Kind says what a prize is.
type Kind string

// The kinds of prizes.
const (
	Cash   Kind = "cash"   // a random amount out of a budget
	Coupon Kind = "coupon" // a code that is redeemed once
	Item   Kind = "item"   // a thing of which a player holds a count
)

// Payout names the one party that pays a cash award.
type Payout string

// The ways to pay cash.
const (
	PayoutManual  Payout = "manual"
	PayoutWebhook Payout = "webhook"
	PayoutWeChat  Payout = "wechat"
	// PayoutNone is on the cash awards of a test campaign. No file may name it.
	PayoutNone Payout = "none"
)

// Prize is something that a player can win.
type Prize struct {
	ID, Name        string
	Kind            Kind
	Merchant, Image string
	// Instructions tell a winner how to get or use it.
	Instructions string
	// Endpoint names one of the server's webhook endpoints; if empty, the default one.
	Endpoint string
	// Params is a JSON object for clients, or nil.
	Params json.RawMessage

	// These apply to each player. Zero is no limit.
	PerUser, PerUserPerDay int64
	Cooldown               time.Duration
	// Rate applies across all pools of the prize.
	Rate Rate

	// These are set for cash alone.
	MinMinor, MaxMinor int64
	Payout             Payout
	CollectWithin      time.Duration
	// StepMinor, unless it is zero, divides every amount and budget.
	StepMinor int64

	// These are set for coupons alone. A zero Expires is never.
	Expires       time.Time
	ImportedCodes bool
	// ValidFor, unless it is zero, ends a coupon that long after its win, if Expires is not sooner.
	ValidFor time.Duration
	// RedeemAt, unless it is empty, is the set of the stores that take the coupon.
	RedeemAt string
}

// Task lays prizes at the POIs of one set. Its Set is empty if its claim has no points.
type Task struct {
	ID, Name, Set, Merchant string
	Claim                   Claim
	// ClaimRadiusMeters is zero unless the task has its own. See [Campaign.ClaimRadiusOf].
	ClaimRadiusMeters float64
	// Requires must be held, and Costs is also spent by each roll. Both are sorted by item.
	Requires, Costs []ItemCount
	// Audience and Days narrow the campaign's.
	Audience []string
	Days     Days
	// Start and End are the campaign's when the file gives none.
	Start, End time.Time
	// Districts, sorted, narrow the set. Without any, all of it counts.
	Districts []string
	// PerDistrict, PerPOI and PerRound give each district, place or round its own pools.
	PerDistrict, PerPOI, PerRound bool
	// Weights multiply the pools of the districts or places that they name.
	// WeighByPoints takes each district's number of points instead. See [Revision.Weight].
	Weights       map[string]int64
	WeighByPoints bool
	// Tries is how often a player may draw at one point in one round. Zero is no limit.
	Tries int64
	Drops []Drop
}

// Drop is one prize in one task. Its stock and budget are those of each pool, before any weight.
type Drop struct {
	Prize string
	// Chance is zero for the fallback, which takes what the others leave.
	Chance             Chance
	Fallback           bool
	Stock, BudgetMinor int64
	// EvenPace spreads the stock over the open time. It excludes Pace.
	EvenPace bool
	Pace     Rate
}

// Task finds a task by its id.
func (c *Campaign) Task(id string) (*Task, bool) {
	task, ok := c.tasks[id]
	return task, ok
}

// Prize finds a prize by its id.
func (c *Campaign) Prize(id string) (*Prize, bool) {
	prize, ok := c.prizes[id]
	return prize, ok
}

// PayoutOf returns who pays a prize's awards, which for a test campaign's cash is nobody.
// Every way of paying goes by it, and so does a webhook's receiver that knows nothing of tests.
func (c *Campaign) PayoutOf(prize *Prize) Payout {
	if c.Test && prize.Kind == Cash {
		return PayoutNone
	}
	return prize.Payout
}

// Merchant finds a merchant by its id.
func (c *Campaign) Merchant(id string) (*Merchant, bool) {
	merchant, ok := c.merchants[id]
	return merchant, ok
}

// Drop finds the task's drop of a prize.
func (t *Task) Drop(prize string) (*Drop, bool) {
	for i := range t.Drops {
		if t.Drops[i].Prize == prize {
			return &t.Drops[i], true
		}
	}
	return nil, false
}

// Sets returns the sorted ids of the sets that the tasks use.
func (c *Campaign) Sets() []string {
	sets := make([]string, len(c.Tasks))
	for i := range c.Tasks {
		sets[i] = c.Tasks[i].Set
	}
	slices.Sort(sets)
	return slices.DeleteFunc(slices.Compact(sets), func(set string) bool { return set == "" })
}
