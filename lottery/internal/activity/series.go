package activity

import (
	"context"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

const maxSteps = 200

// Series is the draws of a time, in even steps.
type Series struct {
	StepSeconds int64            `json:"step_seconds"`
	Steps       []Step           `json:"steps" doc:"Oldest first. The last may still be under way."`
	Refusals    map[string]int64 `json:"refusals" doc:"Of all steps, by code."`
}

// Step counts the draws from its time until the next one's.
type Step struct {
	At         time.Time `json:"at"`
	Draws      int64     `json:"draws" doc:"Wins and misses. Refusals and replays are not among them."`
	Wins       int64     `json:"wins"`
	Refused    int64     `json:"refused"`
	SpentMinor int64     `json:"spent"`
}

// Read returns the steps that hold from and until, and those between.
func Read(ctx context.Context, db *sqldb.DB, campaign string, from, until, now time.Time) (Series, error) {
	step, span := stepFor(until.Sub(from))
	if now.Sub(from) > minutesKept {
		step, span = max(step, time.Hour), time.Hour
	}
	from = from.UTC().Truncate(step)
	s := Series{int64(step.Seconds()), make([]Step, max(0, until.Sub(from))/step+1), map[string]int64{}}
	for i := range s.Steps {
		s.Steps[i].At = from.Add(time.Duration(i) * step)
	}
	return s, sqldb.Each(ctx, db, func(r row) error {
		s.add(&s.Steps[(r.StartsAt-from.UnixMilli())/step.Milliseconds()], r)
		return nil
	}, "SELECT starts_at, outcome, draws, spent FROM activity WHERE campaign = ? AND span_ms = ? AND starts_at BETWEEN ? AND ?",
		campaign, span.Milliseconds(), from.UnixMilli(), until.UnixMilli())
}

// stepFor also says from which rows such steps are made.
func stepFor(length time.Duration) (step, span time.Duration) {
	for _, minutes := range []time.Duration{1, 5, 15, 30} {
		if step = minutes * time.Minute; length < step*maxSteps {
			return step, time.Minute
		}
	}
	return (length/time.Hour/maxSteps + 1) * time.Hour, time.Hour
}

func (s *Series) add(step *Step, r row) {
	switch r.Outcome {
	case Won:
		step.Draws, step.Wins, step.SpentMinor = step.Draws+r.Draws, step.Wins+r.Draws, step.SpentMinor+r.SpentMinor
	case Missed:
		step.Draws += r.Draws
	default:
		step.Refused += r.Draws
		s.Refusals[r.Outcome] += r.Draws
	}
}
