package campaigns

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/chart"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/config"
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
	granted, forMembers := crowdQuestions(p.File)
	grants, grantsFit := crowdNumber(v, f, "grants", granted, "1", 1000)
	members, membersFit := crowdNumber(v, f, "members", forMembers, "50", 100)
	if !asked || !grantsFit || !membersFit {
		return v.Render("draft-simulation", p)
	}
	result, err := v.Drafts.Simulate(v.Ctx, v.Actor, campaigns.Crowd{
		Ref: p.ref(), Players: int(f.WholeNumber("players")), Points: int(f.WholeNumber("points")),
		ArrivalSeconds: f.WholeNumber("arrival"), DrawEverySeconds: f.WholeNumber("every"),
		GrantsPerDay: grants, MembersPercent: members,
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

// crowdQuestions reports whether grants and groups matter to a draft, so that a simple one is not asked about them.
func crowdQuestions(file string) (granted, forMembers bool) {
	c, err := config.Parse([]byte(file))
	if err != nil {
		return false, false // the page shows its faults
	}
	for i := range c.Tasks {
		if task := &c.Tasks[i]; task.Claim == config.ClaimGrant {
			granted = true
		} else if !c.Admits(task, "") {
			forMembers = true
		}
	}
	return granted, forMembers
}

// crowdNumber reads a field that takes fractions. The form has the field only if it matters.
func crowdNumber(v *page.Visit, f *page.Form, name string, matters bool, usual string, most int) (_ *float64, fits bool) {
	if !matters {
		f.Values.Del(name)
		return nil, true
	}
	f.Values.Set(name, cmp.Or(f.Get(name), usual))
	n, err := strconv.ParseFloat(strings.TrimRight(f.Get(name), " %"), 64)
	if fits = err == nil && n >= 0 && n <= float64(most); !fits {
		f.Errors[name] = v.T("Write a number from 0 to %d, such as 2 or 0.5.", most)
	}
	return &n, fits
}

// Drawn leaves out the refusals, as the dashboard does.
func (s simulationPart) Drawn() int64 { return s.Report.Wins + s.Report.Misses }

// Refused counts the tries that were not rolled.
func (s simulationPart) Refused() int64 { return s.Report.Draws - s.Drawn() }

type simulatedRefusal struct {
	Code, Reason string
	Count        int64
}

// Refusals words those that made-up players can meet, the commonest first.
func (s simulationPart) Refusals() (list []simulatedRefusal) {
	v := s.Terms.v
	reasons := map[string]string{
		"sold_out": v.T("Nothing left to win"), "held_back": v.T("Held back to keep the pace"), "cooling_down": v.T("Too soon after a win"),
		"limit_reached": v.T("At a limit on wins or tries"), "already_tried": v.T("A grant beyond the task's tries"),
		"missing_items": v.T("A grant to a player who lacks its items"),
	}
	for _, code := range slices.Sorted(maps.Keys(s.Report.Refusals)) {
		list = append(list, simulatedRefusal{code, cmp.Or(reasons[code], code), s.Report.Refusals[code]})
	}
	slices.SortStableFunc(list, func(a, b simulatedRefusal) int { return cmp.Compare(b.Count, a.Count) })
	return list
}

// TaskName returns that of a task that was played.
func (s simulationPart) TaskName(id string) string {
	task, _ := s.Terms.Task(id)
	return task.Name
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
