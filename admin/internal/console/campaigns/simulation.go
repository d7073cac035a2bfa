package campaigns

import (
	"html/template"
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/chart"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/lottery"
)

// chartedPrizes is as many as the chart has colours.
const chartedPrizes = 6

type simulationPart struct {
	campaigns.DraftSimulation
	Terms campaignTerms
	Chart template.HTML
}

func showSimulation(v *page.Visit, p *draftPage) error {
	f := p.Form
	p.Tab = "simulation"
	asked := f.Values.Has("players")
	for name, usual := range map[string]string{"players": "10000", "arrival": "60", "every": "30", "points": "10"} {
		if f.Get(name) == "" {
			f.Values.Set(name, usual)
		} else if f.WholeNumber(name) < 1 {
			f.Errors[name], asked = v.T("Write a whole number above 0."), false
		}
	}
	if !asked {
		return v.Render("draft-simulation", p)
	}
	result, err := v.Drafts.Simulate(v.Ctx, v.Actor, campaigns.Crowd{
		Ref: p.ref(), Players: int(f.WholeNumber("players")), Points: int(f.WholeNumber("points")),
		ArrivalSeconds: f.WholeNumber("arrival"), DrawEverySeconds: f.WholeNumber("every"),
	})
	if err == nil {
		p.Simulation = &simulationPart{DraftSimulation: result, Terms: campaignTerms{Campaign: result.Terms, v: v}}
		p.Simulation.Chart, err = simulationChart(v, result).HTML()
	}
	if err := noteRefusal(v, err, f); err != nil {
		return err
	}
	return v.Render("draft-simulation", p)
}

// simulationChart adds up the wins of the prizes that were won most.
func simulationChart(v *page.Visit, s campaigns.DraftSimulation) chart.Chart {
	c := chart.Chart{Title: v.T("Prizes won so far"), Zone: s.Terms.Zone}
	prizes := slices.SortedStableFunc(slices.Values(s.Report.Prizes), func(a, b lottery.SimulatedPrize) int { return int(b.Wins - a.Wins) })
	for _, played := range prizes[:min(len(prizes), chartedPrizes)] {
		sums := []float64{0}
		for i, step := range played.Series {
			sums = append(sums, sums[i]+float64(step.Wins))
		}
		prize, _ := s.Terms.Prize(played.Prize)
		c.Series = append(c.Series, chart.Series{Name: prize.Name, Values: sums})
	}
	for i := range c.Series[0].Values {
		c.Times = append(c.Times, s.Report.SeriesStart.Add(time.Duration(int64(i)*s.Report.StepSeconds)*time.Second))
	}
	return c
}

// SoldOut words in how many rounds a prize ran out, and how soon.
func (s simulationPart) SoldOut(prize lottery.SimulatedPrize) string {
	var after []float64
	for _, round := range prize.Rounds {
		if round.Stock > 0 && round.SoldOutSeconds != nil {
			after = append(after, *round.SoldOutSeconds)
		}
	}
	if len(after) == 0 {
		return s.Terms.v.T("Never")
	}
	return s.Terms.v.T("In %d of %d rounds, at the soonest after %.1f minutes", len(after), len(prize.Rounds), slices.Min(after)/time.Minute.Seconds())
}
