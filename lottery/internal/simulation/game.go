package simulation

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// game is one run: the ledger's state, the crowd and the clock.
type game struct {
	revision *config.Revision
	campaign *config.Campaign
	options  Options
	dice     *rand.Rand
	fix      rules.Fix

	prizes    map[string]*prize
	fields    []*field
	standings []rules.Standing  // by player
	drops     []rules.DropState // reused by every draw

	round       config.Round
	roundNumber int32
	now         time.Duration // since the round's start
	agenda      agenda
	steps       int64

	report   *Report
	refusals map[rules.Code]float64
}

// Run plays the revision from its start, with all its stock, to its end.
func Run(ctx context.Context, revision *config.Revision, options Options) (*Report, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	rounds := revision.Campaign.RoundsOf(nil)
	if err := checkSize(revision, options, len(rounds)); err != nil {
		return nil, err
	}
	g := newGame(revision, options)
	if err := g.checkRolls(); err != nil {
		return nil, err
	}
	for _, f := range g.fields {
		g.laySites(f)
	}
	for _, round := range rounds {
		g.openRound(round)
		if err := g.playRound(ctx); err != nil {
			return nil, err
		}
	}
	return g.finish(), nil
}

func newGame(revision *config.Revision, options Options) *game {
	g := &game{
		revision: revision, campaign: revision.Campaign, options: options,
		dice: rand.New(rand.NewPCG(options.Seed, 0)), fix: rules.Fix{AccuracyMeters: new(0.0)},
		prizes: map[string]*prize{}, standings: make([]rules.Standing, options.Players),
		report: &Report{Refusals: map[string]int64{}}, refusals: map[rules.Code]float64{},
	}
	g.layPrizes()
	g.layFields()
	g.settlePlayers()
	return g
}

func (g *game) openRound(round config.Round) {
	round.Start, round.End = round.Start.In(g.campaign.Zone), round.End.In(g.campaign.Zone)
	g.round, g.roundNumber, g.now = round, g.roundNumber+1, 0
	changed := false
	for _, f := range g.fields {
		from, wasOpen := round.Start, f.open
		if f.task.Start.After(from) {
			from = f.task.Start
		}
		f.round, f.open = g.campaign.OpenRound(f.task, from)
		f.open, f.playing = f.open && from.Before(round.End), 0
		f.closes = f.round.End.Sub(round.Start)
		changed = changed || f.open != wasOpen
		if f.open {
			for _, s := range f.sites {
				g.openSite(s)
			}
		}
	}
	if changed {
		g.shareDraws()
	}
}

func (g *game) playRound(ctx context.Context) error {
	const stepsBetweenChecks = 1 << 12
	for ; len(g.agenda) > 0; g.steps++ {
		if g.steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			break
		}
		if g.steps == maxSteps {
			return fmt.Errorf("too large to simulate: %d steps reached only the round of %s; %s", maxSteps, g.round.Start.Format(time.DateTime), smallerCrowd)
		}
		g.step(g.agenda.pop())
	}
	return ctx.Err()
}

func (g *game) step(e event) {
	g.now = e.at
	switch {
	case e.kind == waking:
		g.join(e.line, e.sleeper)
	case e.line.site.soldOut:
	case e.kind == arrival:
		g.arrive(e.line)
	case e.at == e.line.next: // else the draw was brought forward
		g.draw(e.line)
	}
}

func (g *game) finish() *Report {
	r := g.report
	r.Draws = r.Wins + r.Misses
	for code, count := range g.refusals {
		r.Refusals[string(code)] = int64(math.Round(count))
		r.Draws += r.Refusals[string(code)]
	}
	return r
}
