package simulation

import (
	"math"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
)

const seriesSteps = 200

// prize is the state that all pools of a prize share, and its part of the report.
type prize struct {
	*config.Prize
	supply    rules.Supply
	standings []rules.Standing // by player
	report    *Prize
}

func (g *game) layPrizes() {
	c := g.campaign
	seconds := int64(math.Ceil(c.End.Sub(c.Start).Seconds()))
	step := (seconds + seriesSteps - 1) / seriesSteps
	g.report.SeriesStart, g.report.StepSeconds = c.Start.In(c.Zone), step
	g.report.Prizes = make([]Prize, len(c.Prizes))
	for i := range c.Prizes {
		p := &prize{Prize: &c.Prizes[i], standings: make([]rules.Standing, g.options.Players), report: &g.report.Prizes[i]}
		*p.report = Prize{Prize: p.ID, Kind: p.Kind, Rounds: []Round{}, Series: make([]Step, (seconds+step-1)/step)}
		p.supply.CodesAdded = math.MaxInt64
		if codes, known := g.options.Codes[p.ID]; known {
			p.supply.CodesAdded = codes
		}
		g.prizes[p.ID] = p
	}
}

// offer adds what one pool still holds to the round's stock.
func (p *prize) offer(round config.Round, left int64) {
	if n := len(p.report.Rounds); n == 0 || !p.report.Rounds[n-1].Start.Equal(round.Start) {
		p.report.Rounds = append(p.report.Rounds, Round{Start: round.Start, End: round.End})
	}
	r := p.round()
	r.Stock += left
	if p.ImportedCodes {
		r.Stock = min(r.Stock, p.supply.CodesLeft())
	}
	if left > 0 && r.Stock > 0 {
		r.Pools++
	}
}

func (p *prize) round() *Round { return &p.report.Rounds[len(p.report.Rounds)-1] }

func (p *prize) countWin(amountMinor int64, at time.Duration, step int64, poolEmpty bool) {
	round := p.round()
	p.report.Wins++
	p.report.SpentMinor += amountMinor
	p.report.Series[step].Wins++
	p.report.Series[step].SpentMinor += amountMinor
	round.Wins++
	round.SpentMinor += amountMinor
	if poolEmpty {
		round.PoolsSoldOut++
	}
	if round.Wins == round.Stock { // pools run dry with their codes, too
		round.PoolsSoldOut, round.SoldOutSeconds = round.Pools, secondsOf(at)
	}
	if round.PoolsSoldOut > 0 && round.FirstSoldOutSeconds == nil {
		round.FirstSoldOutSeconds = secondsOf(at)
	}
}

func secondsOf(d time.Duration) *float64 { return new(float64(d.Milliseconds()) / 1000) }
